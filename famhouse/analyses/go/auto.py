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
from famhouse.analyses.go.matrices import among_best, has_entries
from famhouse.analyses.go.network import Network, fit_network, probability
from famhouse.analyses.go.ontology import Aspect

MOST_CASES = 150_000
# So many of the examples come again without their features, and so many without their lineage.
BARE_SHARE, FOREIGN_SHARE = 0.25, 0.5
# A lineage with fewer annotated sequences in an aspect has no frequencies in it.
LEAST_MEMBERS = 10
MOST_TERMS = 500


class Scored(NamedTuple):
    """Predictions, with the evidence of `Cases`."""

    rows: NDArray[np.intp]
    terms: NDArray[np.intp]
    scores: Floats
    frequency: Floats
    best: dict[str, NDArray[np.int32]]


@dataclass(frozen=True)
class Model:
    """The fitted method, for one aspect. `networks` are by whether something votes for the term."""

    knowledge: Knowledge
    networks: dict[bool, Network]

    def predict(self, clues: Clues, setting: Setting, least: float) -> Scored:
        """The terms of unannotated sequences that score `least` or more."""
        blocks = [self._score(clues[rows], rows.start, setting, least) for rows in self.knowledge.blocks(len(clues))]
        *columns, best = zip(*blocks, strict=True)
        rows, terms, scores, frequency = map(np.hstack, columns)
        return Scored(rows, terms, scores, frequency, {kind: np.hstack([b[kind] for b in best]) for kind in best[0]})

    def _score(self, clues: Clues, first_row: int, setting: Setting, least: float) -> Scored:
        aspect, cases = self.knowledge.aspect, self.knowledge.cases(clues, setting.lineage)
        log_odds = cases.guess.copy()
        for is_voted, network in self.networks.items():
            chosen = cases.is_voted == is_voted
            log_odds[chosen] += network(cases.features.compress(chosen, 1))
        dense = np.zeros((len(clues), len(aspect.terms)), np.float32)
        dense[cases.rows, cases.terms] = probability(log_odds)
        if setting.is_eukaryote is not None:
            dense[:, aspect.unfit[int(setting.is_eukaryote)]] = 0
        aspect.lift(dense)
        scores = dense[cases.rows, cases.terms]
        kept = np.flatnonzero(scores >= least)
        # A parent comes first among equals, so none is cut before its child.
        kept = kept[among_best(cases.rows[kept], scores[kept], MOST_TERMS)]
        best = {kind: sources[kept] for kind, sources in cases.best.items()}
        return Scored(cases.rows[kept] + first_row, cases.terms[kept], scores[kept], cases.frequency[kept], best)

    def matrices(self) -> dict[str, Floats]:
        """All that was fitted, by name."""
        named = {
            f"{'voted' if is_voted else 'unvoted'} network, layer {depth}": layer
            for is_voted, network in self.networks.items()
            for depth, layer in enumerate(network.layers, 1)
        }
        return {f"{self.knowledge.aspect.name} {name}": matrix for name, matrix in named.items()}


@dataclass(frozen=True)
class Learner:
    """All that fitting takes besides the terms. `lineages` marks the annotated sequences of each that is in use."""

    kinds: dict[str, Kind]
    clues: Clues
    is_example: NDArray[np.bool_]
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
        views = [view for view in self._views(is_known & self.is_example, list(backgrounds)) if len(view[0])]
        expected = sum(
            len(knowledge.cases(clues[:50], lineage, labels[rows[:50]]).rows) * max(1, len(rows) / 50)
            for rows, clues, lineage in views
        )
        one_in = max(1, math.ceil(expected / MOST_CASES))
        examples = [
            (rows[block], knowledge.cases(clues[block], lineage, labels[rows[block]], one_in))
            for rows, clues, lineage in views
            for block in knowledge.blocks(len(rows))
        ]
        return Model(knowledge, {voted: self._network(examples, voted) for voted in (False, True) if examples})

    def _views(
        self, examples: NDArray[np.bool_], lineages: list[str]
    ) -> Iterator[tuple[NDArray[np.intp], Clues, str | None]]:
        """The examples as (rows, clues, lineage), in each of the ways that a sequence may come."""
        random, strangers = np.random.default_rng(self.seed), examples.copy()
        for name in lineages:
            rows = np.flatnonzero(strangers & self.lineages[name])
            strangers[rows] = False
            yield rows, self.clues[rows], name
            if not self.kinds.keys().isdisjoint(FEATURE_KINDS):
                rows = rows[random.random(len(rows)) < BARE_SHARE]
                yield rows, self.clues[rows].without(FEATURE_KINDS, np.ones(len(rows), bool)), name
        rows = np.flatnonzero(strangers | examples & (random.random(len(examples)) < FOREIGN_SHARE))
        yield rows, self.clues[rows].without(FEATURE_KINDS, random.random(len(rows)) < 0.5), None

    def _network(self, examples: list[tuple[NDArray[np.intp], Cases]], is_voted: bool) -> Network:
        chosen = [
            (rows[cases.rows[kept]], cases.features.compress(kept, 1), cases.guess[kept], cases.truth[kept])
            for rows, cases in examples
            for kept in [cases.is_voted == is_voted]
        ]
        rows, features, guess, truth = map(np.hstack, zip(*chosen, strict=True))
        return fit_network(features, guess, truth, len(np.unique(rows)), self.seed)
