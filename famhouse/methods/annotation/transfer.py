"""Passes products, gene symbols, EC numbers and KOs from annotated homologues to a genome's proteins.

A term's confidence is a logistic function of `votes.FEATURES`. The coefficients are fixed, so a protein's result
depends only on its own hits and on their other matches in its genome. `benchmarks/fit_annotation.py` fits them.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy.special import expit

from famhouse.methods.annotation import names
from famhouse.methods.annotation.votes import Hits, candidates
from famhouse.methods.arrays import Floats, Indices
from famhouse.methods.matrices import sparse

COEFFICIENTS = Path(__file__).with_name("coefficients.json")
# A general name is judged by so many hits, and its phrase must cover this much of the protein to name a family.
GENERAL_HITS, WHOLE = 20, 0.6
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
    terms: list[str]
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
    products, genes, numbers, groups = (sources[kind].to_pylist() for kind in ("product", "gene", "ec", "ko"))
    named = _knowing(hits, products)
    yield _specific("product", named, products, lambda name: [names.cleaned(name)], names.key_of)
    yield _general(named, products)
    yield _specific("gene", _knowing(hits, genes), genes, lambda gene: [gene], str.lower)
    yield _specific("ko", _knowing(hits, groups), groups, list, str)
    ec = _specific("ec", _knowing(hits, numbers), numbers, lambda its: [x for n in its for x in ec_levels(n)], str)
    is_partial = np.array(["-" in term for term in ec.terms], bool)
    for model, rows in [("ec", ~is_partial), ("partial ec", is_partial)]:
        chosen = np.flatnonzero(rows)
        yield Proposals(model, ec.hits.take(chosen), [ec.terms[row] for row in chosen], ec.features[chosen])


def _knowing(hits: Hits, values: list[Any]) -> Hits:
    """Each protein's best hits among the sources that have a value."""
    return hits.take(np.flatnonzero(np.array([value is not None for value in values], bool)[hits.source])).best()


def _specific(
    model: str, hits: Hits, values: list[Any], terms_of: Callable[[Any], Iterable[str]], key_of: Callable[[str], str]
) -> Proposals:
    """Terms with one key count together, and are spelt as the best hit spells them."""
    numbers: dict[str, int] = {}
    key_of = cache(key_of)
    spelt = {
        (source, numbers.setdefault(key_of(term), len(numbers))): term
        for source in np.unique(hits.source).tolist()
        for term in terms_of(values[source])
    }
    sources, terms = np.array([*spelt], int).reshape(-1, 2).T
    found = candidates(hits, sparse(sources, terms, (len(values), len(numbers) + 1)))
    best = hits.take(found.hit)
    return Proposals(
        model,
        best,
        [spelt[pair] for pair in zip(best.source.tolist(), found.term.tolist(), strict=True)],
        found.features,
    )


def _general(hits: Hits, products: list[Any]) -> Proposals:
    """For each protein, the phrase that its hits' names have in common."""
    phrases, weights, sources = cache(names.phrases), (hits.relative_bits() ** 2).tolist(), hits.source.tolist()
    rows, terms, described = [], [], []
    for first, stop in pairwise([*np.unique(hits.protein, return_index=True)[1].tolist(), len(sources)]):
        stop = min(stop, first + GENERAL_HITS)
        if found := names.common_phrase([phrases(products[each]) for each in sources[first:stop]], weights[first:stop]):
            phrase, holder, share = found
            rows.append(first + holder)
            terms.append(names.general_name(phrase, hits.coverage[first + holder] >= WHOLE))
            described.append((share, share**2, np.log(stop - first), phrase.count(" ")))
    best = hits.take(np.array(rows, np.int64))
    own = [best.identity, best.coverage, best.source_coverage, np.log(best.bits)]
    return Proposals("general", best, terms, np.column_stack([np.reshape(described, (-1, 4)), *own]))


def annotate(hits: Hits, sources: pa.Table, min_confidence: float, *, is_genome: bool = True) -> pa.Table:
    """Each protein's likeliest product and gene, and every likely EC number and KO, as rows of SCHEMA.

    Where a product or an EC number is too unsure, a general name or a partial number is given in its place. Unless the
    proteins are a whole genome, reciprocity says nothing, and they are judged by models that do without it.
    """
    rows: list[tuple[Any, ...]] = []
    settled: set[tuple[int, str]] = set()
    for found in proposals(hits if is_genome else hits.alone(), sources):
        confidence, kind = (
            found.confidence(is_genome).round(3),
            {"general": "product", "partial ec": "ec"}.get(found.model, found.model),
        )
        kept: Indices = np.flatnonzero(confidence >= (MIN_GENERAL if found.model == "general" else min_confidence))
        # The deepest of a protein's EC numbers come first, and settle those above them.
        for row in sorted(kept, key=lambda row: (found.terms[row].count(".-"), -confidence[row], found.terms[row])):
            protein, term = int(found.hits.protein[row]), found.terms[row]
            slots = ec_levels(term) if kind == "ec" else [term if kind == "ko" else kind]
            if (protein, slots[0]) not in settled:
                settled.update((protein, slot) for slot in slots)
                evidence = found.hits.source[row], found.hits.identity[row], found.hits.coverage[row]
                rows.append((protein, kind, term, confidence[row], *evidence, kind != found.model))
    return pa.table(list(zip(*rows, strict=True)), schema=SCHEMA) if rows else SCHEMA.empty_table()
