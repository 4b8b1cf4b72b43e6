"""`auto`: a learned combination of all the evidence for each pair of a sequence and a term.

The annotated sequences are both the evidence and the training examples: each example's features are the
leave-one-out votes of the others. Its features and its lineage are also dropped at random, since a new genome has
neither. A logistic regression turns the features into a probability. A term that nothing votes for gets none.
Each lineage has its own regression, so a genome's scores do not depend on which other genomes there are.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from famhouse.methods.arrays import Flags, Floats, Indices, Singles
from famhouse.methods.go.candidates import Candidates, TrainingSet
from famhouse.methods.go.composition import LineagePrior
from famhouse.methods.go.evidence import FEATURE_KINDS, Evidence, EvidenceKind
from famhouse.methods.go.ontology import Aspect
from famhouse.methods.go.regression import Regression
from famhouse.methods.matrices import among_best, has_entries

MAX_CANDIDATES = 100_000
# The members of a structural family differ in function, as RecA does from ATP synthase. So a family with no other
# evidence never makes a term likely.
BY_FOLD_ALONE = 0.25
# The shares of the examples that are repeated without their features, and without their lineage.
BARE_SHARE, NO_LINEAGE_SHARE = 0.25, 0.5
# A lineage with fewer annotated sequences in an aspect has no frequencies in it.
MIN_MEMBERS = 10
MAX_TERMS = 500
# Examples are binned by the strength of their best hit. With HALF_TRUST in or beside a bin, its weight is a half.
BINS, HALF_TRUST = 8, 10
# The similarity of sequences that are about half identical.
CLOSE = 0.5
OPTIONAL_KINDS = (*FEATURE_KINDS, "family", "partner")


class Setting(NamedTuple):
    """All that a sequence's predictions depend on of the genome that it is in."""

    lineage: str | None = None
    is_eukaryote: bool | None = None
    # What it neither is nor has, among `Aspect.needs`.
    lacks: tuple[str, ...] = ()


class Scored(NamedTuple):
    """Predictions, with the evidence of `Candidates`."""

    rows: Indices
    terms: Indices
    scores: Singles
    frequency: Singles
    best: dict[str, NDArray[np.int32]]


@dataclass(frozen=True)
class Correction:
    """Moves the prior log odds towards the regression's, by n / (n + HALF_TRUST) in a bin that had n examples.

    A genome that has no close paralogues cannot teach what a close orthologue is worth, so there the prior stands.
    """

    regression: Regression
    trust: Singles

    @classmethod
    def fit(cls, examples: list[Candidates]) -> "Correction | None":
        """None unless some examples are right and some wrong."""
        columns = [(each.rows, each.features, each.truth, each.hit_strength) for each in examples]
        if not 0 < sum(each.truth.sum() for each in examples) < sum(len(each.truth) for each in examples):
            return None
        rows, features, truth, hit_strength = map(np.hstack, zip(*columns, strict=True))
        seen = np.zeros((rows.max() + 1, BINS + 1), bool)
        seen[rows, _bin(hit_strength)] = True
        proteins = seen.sum(0, dtype=np.float32)
        proteins[1:] = np.convolve(proteins[1:], [0.5, 1, 0.5], "same")
        return cls(Regression.fit(features, truth, seen.any(1).sum()), proteins / (proteins + HALF_TRUST))

    @classmethod
    def of(cls, matrices: dict[str, Singles]) -> "Correction":
        regression = {name: matrix for name, matrix in matrices.items() if name != "trust"}
        return cls(Regression(**regression), matrices["trust"][0])

    def matrices(self) -> dict[str, Singles]:
        return {"trust": self.trust[None], **vars(self.regression)}

    def __call__(self, candidates: Candidates) -> Singles:
        return self.trust[_bin(candidates.hit_strength)] * (self.regression(candidates.features) - candidates.prior)


def _bin(hit_strength: Singles) -> Indices:
    """0 for no hit, and up to BINS for an identical one, whose strength as a source of one is 2/3."""
    return np.ceil(hit_strength * 1.5 * BINS).astype(np.intp).clip(max=BINS)


@dataclass(frozen=True)
class Model:
    """The fitted method, for one aspect and one lineage, or for the genomes that have none."""

    training: TrainingSet
    correction: Correction | None

    def predict(self, evidence: Evidence, setting: Setting, minimum: float) -> Scored:
        """The terms of unannotated sequences that score `minimum` or more."""
        blocks = [
            self._score(evidence[rows], rows.start, setting, minimum) for rows in self.training.blocks(len(evidence))
        ]
        *columns, best = zip(*blocks, strict=True)
        rows, terms, scores, frequency = map(np.hstack, columns)
        return Scored(rows, terms, scores, frequency, {kind: np.hstack([b[kind] for b in best]) for kind in best[0]})

    def _score(self, evidence: Evidence, first_row: int, setting: Setting, minimum: float) -> Scored:
        aspect, candidates = self.training.aspect, self.training.candidates(evidence)
        likely = expit(candidates.prior + (self.correction(candidates) if self.correction else 0))
        dense = np.zeros((len(evidence), len(aspect.terms)), np.float32)
        dense[candidates.rows, candidates.terms] = np.where(
            candidates.is_by_fold_alone, likely.clip(max=BY_FOLD_ALONE), likely
        )
        lineage = self.training.lineage
        for need in aspect.needs.keys() & set(setting.lacks):
            terms = aspect.needs[need]
            # These two go by the terms' names, so what is seen in the genome's own lineage overrules them.
            dense[:, terms[lineage.counts[terms] == 0] if lineage and need.endswith("karyote") else terms] = 0
        aspect.propagate(dense)
        scores = dense[candidates.rows, candidates.terms]
        kept = np.flatnonzero(scores >= minimum)
        # A parent comes first among equals, so none is cut before its child.
        kept = kept[among_best(candidates.rows[kept], scores[kept], MAX_TERMS)]
        best = {kind: sources[kept] for kind, sources in candidates.best.items()}
        return Scored(
            candidates.rows[kept] + first_row, candidates.terms[kept], scores[kept], candidates.frequency[kept], best
        )


@dataclass(frozen=True)
class Learner:
    """All that fitting takes besides the terms. `lineages` marks the annotated sequences of each that is in use.

    The examples are the annotated sequences that are `sampled`, and those of the model's lineage that are `searched`.
    """

    kinds: dict[str, EvidenceKind]
    evidence: Evidence
    is_sampled: Flags
    is_searched: Flags
    lineages: dict[str, Flags]
    max_examples: int
    seed: int

    def fit(
        self,
        aspect: Aspect,
        labels: csr_array,
        lineages: Iterable[str | None],
        given: dict[str | None, Correction | None],
    ) -> dict[str | None, Model]:
        """A model for each of some lineages, with its correction from `given` if it is there.

        `labels` has each sequence's terms with their ancestors.
        """
        training, is_known = TrainingSet.of(aspect, labels, self.kinds, self.evidence), has_entries(labels)
        models: dict[str | None, Model] = {}
        without_lineage = cache(lambda: self._fit(training, labels, np.zeros_like(is_known)))
        for name in lineages:
            if name and len(rows := np.flatnonzero(self.lineages[name] & is_known)) >= MIN_MEMBERS:
                prior = LineagePrior.fit(self.evidence.descriptors[rows], labels[rows], self.seed)
                own = replace(training, lineage=prior)
                models[name] = Model(own, given[name] if name in given else self._fit(own, labels, self.lineages[name]))
            else:
                models[name] = Model(training, given[name] if name in given else without_lineage())
        return models

    def _fit(self, training: TrainingSet, labels: csr_array, in_lineage: Flags) -> Correction | None:
        is_known, links = has_entries(labels), self.evidence.links
        eligible = is_known & (self.is_sampled | self.is_searched & in_lineage)
        # A reference holds some families a thousand times over, and a genome each about once.
        close = (links["hit"] > CLOSE) @ is_known.astype(np.int32)
        examples = eligible & (self._chances(5) * (close + 1) < 2)
        givens = [self.evidence]
        # Among strains or orthologues every example has a close homologue, which a query often lacks.
        if np.count_nonzero(close[eligible]) > 0.2 * np.count_nonzero(eligible):
            givens.append(replace(self.evidence, links=links | {"hit": links["remote"]}))
        sets = [each for given in givens for each in self._example_sets(training, examples, in_lineage, given)]
        sets = [each for each in sets if len(each.rows)]
        expected = sum(len(each.candidates(labels, slice(50)).rows) * max(1, len(each.rows) / 50) for each in sets)
        # A power of two, so that it seldom changes with the data.
        one_in = 2 ** math.ceil(math.log2(max(1, expected / MAX_CANDIDATES)))
        drawn = [each.candidates(labels, block, one_in) for each in sets for block in training.blocks(len(each.rows))]
        return Correction.fit(drawn)

    def _chances(self, draw: int) -> Floats:
        """A number from 0 to 1 for each sequence, that does not depend on which others there are."""
        multiplier = np.random.default_rng([self.seed, draw]).integers(1 << 64, dtype=np.uint64) | np.uint64(1)
        return self.evidence.digests.astype(np.uint64) * multiplier / 2.0**64

    def _example_sets(
        self, training: TrainingSet, examples: Flags, in_lineage: Flags, given: Evidence
    ) -> Iterator["_Examples"]:
        """The examples as they are, and samples of them without features and without a lineage."""
        chance, rows = self._chances, np.flatnonzero(examples & in_lineage)[: self.max_examples]
        yield _Examples(training, rows, given[rows])
        if not self.kinds.keys().isdisjoint(OPTIONAL_KINDS):
            rows = rows[chance(0)[rows] < BARE_SHARE]
            yield _Examples(training, rows, given[rows].without(OPTIONAL_KINDS, np.ones(len(rows), bool)))
        rows = np.flatnonzero(examples & (~in_lineage | (chance(1) < NO_LINEAGE_SHARE)))[: self.max_examples]
        evidence = given[rows]
        for draw, kinds in enumerate([FEATURE_KINDS, ("family",), ("partner",)], 2):
            evidence = evidence.without(kinds, chance(draw)[rows] < 0.5)
        yield _Examples(replace(training, lineage=None), rows, evidence)


class _Examples(NamedTuple):
    """Some training examples, with the evidence that they are given."""

    training: TrainingSet
    rows: Indices
    evidence: Evidence

    def candidates(self, labels: csr_array, block: slice, one_in: int = 1) -> Candidates:
        candidates = self.training.candidates(self.evidence[block], labels[self.rows[block]], one_in)
        return candidates._replace(rows=self.rows[block][candidates.rows])
