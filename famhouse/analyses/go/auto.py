"""`auto`: a learned combination of all the evidence for each pair of a sequence and a term.

The annotated sequences are both the evidence and the examples. Each is described by the votes of the others, as
it is and also as a stranger would come: with no features, or of no lineage. Two networks learn what that is worth,
one for the terms that something votes for, and one for those that only the lineage suggests.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.go.cases import Cases, Knowledge
from famhouse.analyses.go.clues import FEATURE_KINDS, Clues, Kind
from famhouse.analyses.go.composition import Background, Floats
from famhouse.analyses.go.lineages import Setting
from famhouse.analyses.go.matrices import among_best, has_entries, keep_rows, rows_of
from famhouse.analyses.go.network import Network, fit_network, probability
from famhouse.analyses.go.ontology import Aspect
from famhouse.analyses.go.reads_go import MOST_EXAMPLES

MOST_CASES = 150_000
# So many of the examples come again without their features, and so many without their lineage.
BARE_SHARE, FOREIGN_SHARE = 0.25, 0.5
# A lineage with fewer annotated sequences in an aspect has no frequencies in it.
LEAST_MEMBERS = 10
MOST_TERMS = 500
# With this many examples in or beside a band of closeness, a network counts by half in it.
BANDS, HALF_TRUST = 8, 10
# The similarity of sequences that are about two thirds identical.
TWIN = 0.65
OPTIONAL_KINDS = (*FEATURE_KINDS, "family", "partner")


class Scored(NamedTuple):
    """Predictions, with the evidence of `Cases`."""

    rows: NDArray[np.intp]
    terms: NDArray[np.intp]
    scores: Floats
    frequency: Floats
    best: dict[str, NDArray[np.int32]]


@dataclass(frozen=True)
class Correction:
    """A network, and how far it is trusted in each band of closeness: as far as it had examples there.

    A genome that has no close paralogues cannot teach what a close orthologue is worth, so the first guess stands.
    """

    network: Network
    trust: Floats

    @classmethod
    def fit(cls, examples: list[Cases], is_voted: bool, seed: int) -> "Correction":
        chosen = [
            (cases.rows[its], cases.features.compress(its, 1), cases.guess[its], cases.truth[its], cases.closeness[its])
            for cases in examples
            for its in [cases.is_voted == is_voted]
        ]
        rows, features, guess, truth, closeness = map(np.hstack, zip(*chosen, strict=True))
        seen = np.zeros((rows.max(initial=0) + 1, BANDS + 1), bool)
        seen[rows, _band(closeness)] = True
        proteins = seen.sum(0, dtype=np.float32)
        proteins[1:] = np.convolve(proteins[1:], [0.5, 1, 0.5], "same")
        return cls(fit_network(features, guess, truth, seen.any(1).sum(), seed), proteins / (proteins + HALF_TRUST))

    def __call__(self, features: Floats, closeness: Floats) -> Floats:
        return self.trust[_band(closeness)] * self.network(features)


def _band(closeness: Floats) -> NDArray[np.intp]:
    """0 for no hit, and up to BANDS for an identical one, whose strength as a source of one is 2/3."""
    return np.ceil(closeness * 1.5 * BANDS).astype(np.intp).clip(max=BANDS)


@dataclass(frozen=True)
class Model:
    """The fitted method, for one aspect. `corrections` are by whether something votes for the term."""

    knowledge: Knowledge
    corrections: dict[bool, Correction]

    def predict(self, clues: Clues, setting: Setting, least: float) -> Scored:
        """The terms of unannotated sequences that score `least` or more."""
        blocks = [self._score(clues[rows], rows.start, setting, least) for rows in self.knowledge.blocks(len(clues))]
        *columns, best = zip(*blocks, strict=True)
        rows, terms, scores, frequency = map(np.hstack, columns)
        return Scored(rows, terms, scores, frequency, {kind: np.hstack([b[kind] for b in best]) for kind in best[0]})

    def _score(self, clues: Clues, first_row: int, setting: Setting, least: float) -> Scored:
        aspect, cases = self.knowledge.aspect, self.knowledge.cases(clues, setting.lineage)
        log_odds = cases.guess.copy()
        for is_voted, correction in self.corrections.items():
            chosen = cases.is_voted == is_voted
            log_odds[chosen] += correction(cases.features.compress(chosen, 1), cases.closeness[chosen])
        dense = np.zeros((len(clues), len(aspect.terms)), np.float32)
        dense[cases.rows, cases.terms] = probability(log_odds)
        if setting.is_eukaryote is not None:
            # The rule goes by names, so what is seen in the genome's own lineage overrules it.
            background = self.knowledge.backgrounds.get(setting.lineage or "")
            dense[:, aspect.unfit[int(setting.is_eukaryote)] & (background.counts == 0 if background else True)] = 0
        aspect.lift(dense)
        scores = dense[cases.rows, cases.terms]
        kept = np.flatnonzero(scores >= least)
        # A parent comes first among equals, so none is cut before its child.
        kept = kept[among_best(cases.rows[kept], scores[kept], MOST_TERMS)]
        best = {kind: sources[kept] for kind, sources in cases.best.items()}
        return Scored(cases.rows[kept] + first_row, cases.terms[kept], scores[kept], cases.frequency[kept], best)

    def matrices(self) -> dict[str, Floats]:
        """The corrections, by name. The rest of the model is worked out afresh from the annotations."""
        named: dict[str, Floats] = {}
        for is_voted, correction in self.corrections.items():
            name = f"{self.knowledge.aspect.name}, {'voted' if is_voted else 'unvoted'} terms"
            named |= {f"{name}, layer {i}": layer for i, layer in enumerate(correction.network.layers, 1)}
            named[f"{name}, trust"] = correction.trust[None]
        return named


@dataclass(frozen=True)
class Learner:
    """All that fitting takes besides the terms. `lineages` marks the annotated sequences of each that is in use."""

    kinds: dict[str, Kind]
    clues: Clues
    is_searched: NDArray[np.bool_]
    lineages: dict[str, NDArray[np.bool_]]
    seed: int

    def fit(self, aspect: Aspect, labels: csr_array) -> Model:
        """Learn from `labels`, which has each sequence's terms with their ancestors."""
        is_known = has_entries(labels)
        members = {name: np.flatnonzero(its & is_known) for name, its in self.lineages.items()}
        backgrounds = {
            name: Background.fit(self.clues.traits[rows], labels[rows], self.seed)
            for name, rows in members.items()
            if len(rows) >= LEAST_MEMBERS
        }
        knowledge = Knowledge.of(aspect, labels, self.kinds, self.clues, backgrounds)
        views = [*self._views(knowledge, is_known)]
        # Among strains or orthologues every example has a near twin to copy from, which a query will often lack.
        distinct = self._without_twins(is_known)
        if (distinct & self.is_searched).sum() < 0.8 * (is_known & self.is_searched).sum():
            thinned = Knowledge.of(aspect, keep_rows(labels, distinct), self.kinds, self.clues, backgrounds)
            views += self._views(thinned, distinct)
        views = [view for view in views if len(view.rows)]
        expected = sum(len(view.cases(labels, slice(50)).rows) * max(1, len(view.rows) / 50) for view in views)
        one_in = max(1, math.ceil(expected / MOST_CASES))
        examples = [view.cases(labels, block, one_in) for view in views for block in knowledge.blocks(len(view.rows))]
        return Model(
            knowledge, {voted: Correction.fit(examples, voted, self.seed) for voted in (False, True) if examples}
        )

    def _without_twins(self, is_known: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The annotated sequences that are not very like an earlier one."""
        hits = self.clues.links["hit"]
        queries, subjects, distinct = rows_of(hits), hits.indices, is_known.copy()
        distinct[np.maximum(queries, subjects)[(hits.data >= TWIN) & is_known[queries] & is_known[subjects]]] = False
        return distinct

    def _views(self, knowledge: Knowledge, is_known: NDArray[np.bool_]) -> Iterator["_View"]:
        """The examples, in each of the ways that a sequence may come."""
        random, examples = np.random.default_rng(self.seed), is_known & self.is_searched
        strangers = examples.copy()
        for name in knowledge.backgrounds:
            rows = np.flatnonzero(strangers & self.lineages[name])
            strangers[rows], rows = False, rows[:MOST_EXAMPLES]
            yield _View(knowledge, rows, self.clues[rows], name)
            if not self.kinds.keys().isdisjoint(OPTIONAL_KINDS):
                rows = rows[random.random(len(rows)) < BARE_SHARE]
                yield _View(knowledge, rows, self.clues[rows].without(OPTIONAL_KINDS, np.ones(len(rows), bool)), name)
        rows = np.flatnonzero(strangers | examples & (random.random(len(examples)) < FOREIGN_SHARE))[:MOST_EXAMPLES]
        clues = self.clues[rows]
        for kinds in (FEATURE_KINDS, ("family",), ("partner",)):
            clues = clues.without(kinds, random.random(len(rows)) < 0.5)
        yield _View(knowledge, rows, clues, None)


class _View(NamedTuple):
    """Some examples, as they look with these clues and in this lineage."""

    knowledge: Knowledge
    rows: NDArray[np.intp]
    clues: Clues
    lineage: str | None

    def cases(self, labels: csr_array, block: slice, one_in: int = 1) -> Cases:
        cases = self.knowledge.cases(self.clues[block], self.lineage, labels[self.rows[block]], one_in)
        return cases._replace(rows=self.rows[block][cases.rows])
