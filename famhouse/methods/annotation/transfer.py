"""Passes products, gene symbols, EC numbers and KOs from annotated homologues to a genome's proteins.

A term's confidence is a logistic function of `votes.FEATURES`. The coefficients are fixed, so a protein's result
depends only on its own hits and on their other matches in its genome. `benchmarks/fit_annotation.py` fits them.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from famhouse.methods.annotation import names
from famhouse.methods.annotation.votes import Hits, candidates, common_phrases
from famhouse.methods.arrays import Floats

COEFFICIENTS = Path(__file__).with_name("coefficients.json")
# How many hits vote for a term, and for a general name.
MAX_HITS, GENERAL_HITS = 50, 20
# A general name's phrase must cover this much of the protein to name a family.
WHOLE = 0.6
# A general name claims only homology. Its confidence is that a curator's name has its very words, and may be lower.
MIN_GENERAL = 0.2

SCHEMA = pa.schema(
    {"protein": pa.int64(), "kind": pa.string(), "term": pa.string(), "confidence": pa.float64(), "source": pa.int64()}
    | {"identity": pa.float64(), "coverage": pa.float64(), "is_general": pa.bool_()}
)


class Proposals(NamedTuple):
    """Terms for proteins, each with its best hit, and the features by which the named model judges it."""

    model: str
    hits: Hits
    terms: NDArray[np.object_]
    features: Floats

    def confidence(self, is_genome: bool) -> Floats:
        *weights, intercept = _coefficients()[self.model if is_genome else f"{self.model}, alone"]
        return np.asarray(expit(self.features @ weights + intercept))


@cache
def _coefficients() -> dict[str, list[float]]:
    return dict(json.loads(COEFFICIENTS.read_text(encoding="utf-8")))


def ec_levels(number: str) -> list[str]:
    """An EC number and those above it: 6.1.1.4, 6.1.1.-, 6.1.-.- and 6.-.-.-."""
    parts = [part for part in number.removeprefix("EC:").split(".")[:4] if part != "-"]
    return [".".join(parts[:depth] + ["-"] * (4 - depth)) for depth in range(len(parts), 0, -1)]


def proposals(hits: Hits, sources: pa.Table) -> Iterator[Proposals]:
    """What `hits` suggest. `sources` has the columns product, gene, ec and ko, of which the last two are lists.

    A null says nothing of a source, whereas an empty list says that it has no such term.
    """
    numbers, groups = (pc.binary_join(sources[kind].cast(pa.list_(pa.string())), " ") for kind in ("ec", "ko"))
    yield _specific("product", hits, sources["product"], lambda name: [names.cleaned(name)], names.key_of)
    yield _general(hits, sources["product"])
    yield _specific("gene", hits, sources["gene"], lambda gene: [gene], str.lower)
    yield _specific("ko", hits, groups, str.split, str)
    ec = _specific("ec", hits, numbers, lambda its: [x for number in its.split() for x in ec_levels(number)], str)
    is_partial = np.array(["-" in term for term in ec.terms], bool)
    for model, rows in [("ec", ~is_partial), ("partial ec", is_partial)]:
        yield Proposals(model, ec.hits.take(np.flatnonzero(rows)), ec.terms[rows], ec.features[rows])


class _Terms(NamedTuple):
    """Each protein's best hits among the sources that have a value, and the terms of those.

    `matrix` has a row for each source and a column for each of `keys`. Its entries are places in `spellings`.
    """

    hits: Hits
    matrix: csr_array
    keys: list[str]
    spellings: NDArray[np.object_]

    @classmethod
    def of(
        cls, hits: Hits, count: int, values: Any, terms_of: Callable[[str], Iterable[str]], key_of: Callable[[str], str]
    ) -> "_Terms":
        hits = hits.best(count, values.is_valid().to_numpy(zero_copy_only=False))
        is_met = np.bincount(hits.source, minlength=len(values)) > 0
        met = values.filter(is_met).cast(pa.string()).combine_chunks().dictionary_encode()
        spelt = [{key_of(term): term for term in terms_of(value)} for value in met.dictionary.to_pylist()]
        keys = sorted({key for its in spelt for key in its})
        numbers = dict(zip(keys, range(len(keys)), strict=True))
        columns = np.array([numbers[key] for its in spelt for key in its], np.int32)
        # The last row is empty, for the sources that were not met.
        starts = np.cumsum([0, *map(len, spelt), 0])
        by_value = csr_array((np.arange(len(columns)), columns, starts), (len(spelt) + 1, len(keys) + 1))
        rows = np.full(len(values), len(spelt))
        rows[is_met] = met.indices.to_numpy()
        return cls(hits, by_value[rows], keys, np.array([term for its in spelt for term in its.values()], object))


def _specific(
    model: str, hits: Hits, values: Any, terms_of: Callable[[str], Iterable[str]], key_of: Callable[[str], str]
) -> Proposals:
    """Terms with one key count together, and are spelt as the best hit spells them."""
    terms = _Terms.of(hits, MAX_HITS, values, terms_of, key_of)
    found = candidates(terms.hits, terms.matrix)
    return Proposals(model, terms.hits.take(found.hit), terms.spellings[found.term], found.features)


def _general(hits: Hits, products: Any) -> Proposals:
    """For each protein, the phrase that its hits' names have in common."""
    terms = _Terms.of(hits, GENERAL_HITS, products, names.phrases, str.lower)
    found = common_phrases(terms.hits, terms.matrix, np.array([key.count(" ") + 1 for key in terms.keys], int))
    best = terms.hits.take(found.hit)
    general = map(names.general_name, terms.spellings[found.term], (best.coverage >= WHOLE).tolist())
    return Proposals("general", best, np.array([*general], object), found.features)


def annotate(hits: Hits, sources: pa.Table, min_confidence: float, *, is_genome: bool = True) -> pa.Table:
    """Each protein's likeliest product and gene, and every likely EC number and KO, as rows of SCHEMA.

    Where a product or an EC number is too unsure, a general name or a partial number is given in its place. Unless the
    proteins are a whole genome, reciprocity says nothing, and they are judged by models that do without it.
    """
    tables, settled = [], set[tuple[int, str]]()
    for found in proposals(hits if is_genome else hits.alone(), sources):
        kind = {"general": "product", "partial ec": "ec"}.get(found.model, found.model)
        confidence = found.confidence(is_genome).round(3)
        (likely,) = np.nonzero(confidence >= (MIN_GENERAL if found.model == "general" else min_confidence))
        terms, proteins, rows = found.terms[likely].tolist(), found.hits.protein[likely].tolist(), []
        # The deepest of a protein's EC numbers come first, and settle those above them.
        depths = [term.count(".-") for term in terms]
        for *_, term, protein, row in sorted(
            zip(depths, (-confidence[likely]).tolist(), terms, proteins, likely.tolist(), strict=True)
        ):
            slots = ec_levels(term) if kind == "ec" else [term if kind == "ko" else kind]
            if (protein, slots[0]) not in settled:
                settled.update([(protein, slot) for slot in slots])
                rows.append(row)
        given = found.hits.take(kept := np.array(rows, np.int64))
        columns = [given.protein, pa.repeat(kind, len(kept)), found.terms[kept], confidence[kept], given.source]
        is_general = pa.repeat(kind != found.model, len(kept))
        tables.append(pa.table([*columns, given.identity, given.coverage, is_general], schema=SCHEMA))
    return pa.concat_tables(tables)
