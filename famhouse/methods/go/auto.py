"""`auto`: a learned combination of all the evidence for each pair of a sequence and a term.

The annotated sequences are both the evidence and the training examples: each example's features are the
leave-one-out votes of the others. Its features and its lineage are also dropped at random, since a new genome has
neither. Two networks turn features into probabilities: one for the terms that something votes for, and one for
those that only the lineage's prior suggests.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.methods.arrays import Flags, Indices, Singles
from famhouse.methods.go.candidates import Candidates, TrainingSet
from famhouse.methods.go.composition import LineagePrior
from famhouse.methods.go.evidence import FEATURE_KINDS, Evidence, EvidenceKind
from famhouse.methods.go.matrices import among_best, has_entries, keep_rows, rows_of
from famhouse.methods.go.network import Network, fit_network, probability
from famhouse.methods.go.ontology import Aspect

MAX_CANDIDATES = 150_000
# The shares of the examples that are repeated without their features, and without their lineage.
BARE_SHARE, NO_LINEAGE_SHARE = 0.25, 0.5
# A lineage with fewer annotated sequences in an aspect has no frequencies in it.
MIN_MEMBERS = 10
MAX_TERMS = 500
# Examples are binned by the strength of their best hit. With HALF_TRUST in or beside a bin, its weight is a half.
BINS, HALF_TRUST = 8, 10
# The similarity of sequences that are about two thirds identical.
NEAR_IDENTICAL = 0.65
OPTIONAL_KINDS = (*FEATURE_KINDS, "family", "partner")


class Setting(NamedTuple):
    """All that a sequence's predictions depend on of the genome that it is in."""

    lineage: str | None = None
    is_eukaryote: bool | None = None


class Scored(NamedTuple):
    """Predictions, with the evidence of `Candidates`."""

    rows: Indices
    terms: Indices
    scores: Singles
    frequency: Singles
    best: dict[str, NDArray[np.int32]]


@dataclass(frozen=True)
class Correction:
    """A network that corrects the prior log odds, shrunk by n / (n + HALF_TRUST) in a bin that had n examples.

    A genome that has no close paralogues cannot teach what a close orthologue is worth, so there the prior stands.
    """

    network: Network
    trust: Singles

    @classmethod
    def fit(cls, examples: list[Candidates], is_voted: bool, seed: int) -> "Correction":
        chosen = [
            (c.rows[its], c.features.compress(its, 1), c.offset[its], c.truth[its], c.hit_strength[its])
            for c in examples
            for its in [c.is_voted == is_voted]
        ]
        rows, features, offset, truth, hit_strength = map(np.hstack, zip(*chosen, strict=True))
        seen = np.zeros((rows.max(initial=0) + 1, BINS + 1), bool)
        seen[rows, _bin(hit_strength)] = True
        proteins = seen.sum(0, dtype=np.float32)
        proteins[1:] = np.convolve(proteins[1:], [0.5, 1, 0.5], "same")
        return cls(fit_network(features, offset, truth, seen.any(1).sum(), seed), proteins / (proteins + HALF_TRUST))

    def __call__(self, features: Singles, hit_strength: Singles) -> Singles:
        return self.trust[_bin(hit_strength)] * self.network(features)


def _bin(hit_strength: Singles) -> Indices:
    """0 for no hit, and up to BINS for an identical one, whose strength as a source of one is 2/3."""
    return np.ceil(hit_strength * 1.5 * BINS).astype(np.intp).clip(max=BINS)


@dataclass(frozen=True)
class Model:
    """The fitted method, for one aspect. `corrections` are by whether something votes for the term."""

    training: TrainingSet
    corrections: dict[bool, Correction]

    def predict(self, evidence: Evidence, setting: Setting, minimum: float) -> Scored:
        """The terms of unannotated sequences that score `minimum` or more."""
        blocks = [
            self._score(evidence[rows], rows.start, setting, minimum) for rows in self.training.blocks(len(evidence))
        ]
        *columns, best = zip(*blocks, strict=True)
        rows, terms, scores, frequency = map(np.hstack, columns)
        return Scored(rows, terms, scores, frequency, {kind: np.hstack([b[kind] for b in best]) for kind in best[0]})

    def _score(self, evidence: Evidence, first_row: int, setting: Setting, minimum: float) -> Scored:
        aspect, candidates = self.training.aspect, self.training.candidates(evidence, setting.lineage)
        log_odds = candidates.offset.copy()
        for is_voted, correction in self.corrections.items():
            chosen = candidates.is_voted == is_voted
            log_odds[chosen] += correction(candidates.features.compress(chosen, 1), candidates.hit_strength[chosen])
        dense = np.zeros((len(evidence), len(aspect.terms)), np.float32)
        dense[candidates.rows, candidates.terms] = probability(log_odds)
        if setting.is_eukaryote is not None:
            # The rule goes by names, so what is seen in the genome's own lineage overrules it.
            prior = self.training.priors.get(setting.lineage or "")
            dense[:, aspect.unfit[int(setting.is_eukaryote)] & (prior.counts == 0 if prior else True)] = 0
        aspect.propagate(dense)
        scores = dense[candidates.rows, candidates.terms]
        kept = np.flatnonzero(scores >= minimum)
        # A parent comes first among equals, so none is cut before its child.
        kept = kept[among_best(candidates.rows[kept], scores[kept], MAX_TERMS)]
        best = {kind: sources[kept] for kind, sources in candidates.best.items()}
        return Scored(
            candidates.rows[kept] + first_row, candidates.terms[kept], scores[kept], candidates.frequency[kept], best
        )

    def matrices(self) -> dict[str, Singles]:
        """The corrections, by name. The rest of the model is worked out afresh from the annotations."""
        named: dict[str, Singles] = {}
        for is_voted, correction in self.corrections.items():
            name = f"{self.training.aspect.name}, {'voted' if is_voted else 'unvoted'} terms"
            named |= {f"{name}, layer {i}": layer for i, layer in enumerate(correction.network.layers, 1)}
            named[f"{name}, trust"] = correction.trust[None]
        return named


@dataclass(frozen=True)
class Learner:
    """All that fitting takes besides the terms. `lineages` marks the annotated sequences of each that is in use."""

    kinds: dict[str, EvidenceKind]
    evidence: Evidence
    is_searched: Flags
    lineages: dict[str, Flags]
    max_examples: int
    seed: int

    def fit(self, aspect: Aspect, labels: csr_array) -> Model:
        """Learn from `labels`, which has each sequence's terms with their ancestors."""
        is_known = has_entries(labels)
        members = {name: np.flatnonzero(its & is_known) for name, its in self.lineages.items()}
        priors = {
            name: LineagePrior.fit(self.evidence.descriptors[rows], labels[rows], self.seed)
            for name, rows in members.items()
            if len(rows) >= MIN_MEMBERS
        }
        training = TrainingSet.of(aspect, labels, self.kinds, self.evidence, priors)
        sets = [*self._example_sets(training, is_known)]
        # Among strains or orthologues every example has a near-identical homologue, which a query often lacks.
        distinct = self._nonredundant(is_known)
        if (distinct & self.is_searched).sum() < 0.8 * (is_known & self.is_searched).sum():
            thinned = TrainingSet.of(aspect, keep_rows(labels, distinct), self.kinds, self.evidence, priors)
            sets += self._example_sets(thinned, distinct)
        sets = [each for each in sets if len(each.rows)]
        expected = sum(len(each.candidates(labels, slice(50)).rows) * max(1, len(each.rows) / 50) for each in sets)
        one_in = max(1, math.ceil(expected / MAX_CANDIDATES))
        examples = [
            each.candidates(labels, block, one_in) for each in sets for block in training.blocks(len(each.rows))
        ]
        return Model(
            training, {voted: Correction.fit(examples, voted, self.seed) for voted in (False, True) if examples}
        )

    def _nonredundant(self, is_known: Flags) -> Flags:
        """The annotated sequences that are not very like an earlier one."""
        hits = self.evidence.links["hit"]
        queries, subjects, distinct = rows_of(hits), hits.indices, is_known.copy()
        distinct[
            np.maximum(queries, subjects)[(hits.data >= NEAR_IDENTICAL) & is_known[queries] & is_known[subjects]]
        ] = False
        return distinct

    def _example_sets(self, training: TrainingSet, is_known: Flags) -> Iterator["_Examples"]:
        """The examples as they are, and samples of them without features and without a lineage."""
        random, examples = np.random.default_rng(self.seed), is_known & self.is_searched
        no_lineage = examples.copy()
        for name in training.priors:
            rows = np.flatnonzero(no_lineage & self.lineages[name])
            no_lineage[rows], rows = False, rows[: self.max_examples]
            yield _Examples(training, rows, self.evidence[rows], name)
            if not self.kinds.keys().isdisjoint(OPTIONAL_KINDS):
                rows = rows[random.random(len(rows)) < BARE_SHARE]
                yield _Examples(
                    training, rows, self.evidence[rows].without(OPTIONAL_KINDS, np.ones(len(rows), bool)), name
                )
        rows = np.flatnonzero(no_lineage | examples & (random.random(len(examples)) < NO_LINEAGE_SHARE))[
            : self.max_examples
        ]
        evidence = self.evidence[rows]
        for kinds in (FEATURE_KINDS, ("family",), ("partner",)):
            evidence = evidence.without(kinds, random.random(len(rows)) < 0.5)
        yield _Examples(training, rows, evidence, None)


class _Examples(NamedTuple):
    """Some training examples, with the evidence and the lineage that they are given."""

    training: TrainingSet
    rows: Indices
    evidence: Evidence
    lineage: str | None

    def candidates(self, labels: csr_array, block: slice, one_in: int = 1) -> Candidates:
        candidates = self.training.candidates(self.evidence[block], self.lineage, labels[self.rows[block]], one_in)
        return candidates._replace(rows=self.rows[block][candidates.rows])
