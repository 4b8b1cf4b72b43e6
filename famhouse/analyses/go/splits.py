"""Divides the annotated sequences into those to learn from and those to test on."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.go.corpus import Corpus
from famhouse.analyses.go.matrices import has_entries, keep_rows
from famhouse.errors import DataError
from famhouse.store.folder import Folder
from famhouse.store.releases import snapshot_at
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.go.evaluate_go import EvaluateGo


@dataclass(frozen=True)
class Split:
    """For each aspect: the terms to learn from, without their ancestors, and the sequences to test."""

    training: list[csr_array]
    tested: list[NDArray[np.intp]]


def earlier_terms(step: "EvaluateGo", session: Session) -> pa.Table:
    """The annotations (digest, term) of the release that `--since` names, by the terms now in use."""
    with Folder(session.root).open(session.resources, snapshot_at(session, str(step.since))) as then:
        session.register("go_then", then.arrow(step.known()))
    return session.arrow(
        "select digest, coalesce(now.term, go_then.term) as term "
        "from go_then left join store.current_terms as now on given_term = go_then.term"
    )


def splits(step: "EvaluateGo", corpus: Corpus, terms: list[csr_array], earlier: pa.Table | None) -> list[Split]:
    """`terms` are all that are known, and `earlier` those of the release to learn from, if there is one."""
    chosen = "select digest from store.proteins where list_contains($names, genome)"
    names = step.held_out or step.genomes
    is_query = corpus.rows(chosen, names=names) if names else corpus.is_query
    testable, random = is_query & corpus.is_annotated, np.random.default_rng(step.seed)

    def holding_out(held: NDArray[np.bool_]) -> Split:
        return Split(
            [keep_rows(its, ~held) for its in terms], [np.flatnonzero(held & has_entries(its)) for its in terms]
        )

    if earlier is not None:
        corpus.session.register("go_earlier", earlier)
        before = [keep_rows(its, corpus.is_annotated) for its in corpus.terms("go_earlier")]
        is_new = [testable & has_entries(now) & ~has_entries(then) for now, then in zip(terms, before, strict=True)]
        found = [Split(before, list(map(np.flatnonzero, is_new)))]
        lack = f"no protein has got its first terms in an aspect since {step.since}"
    elif step.held_out:
        found, lack = [holding_out(testable)], f"no protein of {', '.join(names)} has GO terms"
    else:
        if (count := int(testable.sum())) < step.folds:
            raise DataError(f"{step.folds} folds need as many annotated sequences, and there are {count}: see --folds")
        fold = np.full(corpus.size, -1)
        fold[testable] = random.permutation(count) % step.folds
        found, lack = [holding_out(fold == number) for number in range(step.folds)], ""
    if not any(map(len, found[0].tested)):
        raise DataError(f"there is nothing to test on: {lack}")
    if not any(its.nnz for its in found[0].training):
        raise DataError("there is nothing to learn from besides the proteins to test on")
    return [_shuffled(split, random) for split in found] if step.shuffle else found


def _shuffled(split: Split, random: np.random.Generator) -> Split:
    dealt = []
    for terms in split.training:
        order, known = np.arange(terms.shape[0]), has_entries(terms)
        order[known] = random.permutation(order[known])
        dealt.append(terms[order])
    return replace(split, training=dealt)
