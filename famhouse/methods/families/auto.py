"""`--method auto`: the features of each child of a node, from a domain's scores against all the references.

One is the prediction of a kernel ridge regression of the children's indicators Y on the references:
k (K + RIDGE I)^-1 Y. The constants here only scale features, and were set by hand; the weights are fitted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from famhouse.methods.arrays import Flags, Floats, Indices
from famhouse.methods.families.pair_scores import pair_odds
from famhouse.methods.families.superfamily import MASKED, Evidence, Fork, Superfamily, compressed
from famhouse.methods.residues import BACKGROUND, GAP, packed

# How many features a candidate has: those of `ChildFeatures._weigh`, and the two that every method has.
FEATURES = 12
# Scores against profiles are further from being a kernel, and need the larger ridge.
RIDGE, PROFILE_RIDGE = 0.3, 1.0
# The prior, worth one observation, of a reference's mean `compressed` score against the rest of its family.
PRIOR_FAMILY_SCORE = 1.5


@dataclass(frozen=True)
class SequenceFeatures:
    """Of each of some sequences: ln of its length, the square roots of its composition, and its score with itself."""

    log_lengths: Floats
    compositions: Floats
    own_scores: Floats

    @classmethod
    def of(cls, sequences: Sequence[str]) -> "SequenceFeatures":
        codes, ends = packed(sequences)
        lengths = np.diff(ends)
        cells = np.repeat(np.arange(len(sequences)) * GAP, lengths) + codes
        counts = np.bincount(cells, minlength=len(sequences) * GAP).reshape(-1, GAP)
        shares = (counts[:, :20] + 20 * BACKGROUND) / (lengths[:, None] + 20)
        own_scores = (counts * np.log(np.diag(pair_odds()))).sum(axis=1)
        return cls(np.log(lengths), np.sqrt(shares), np.maximum(own_scores, 1))


class ChildFeatures:
    """The references under a fork, and how they resemble each other."""

    def __init__(self, superfamily: Superfamily, fork: Fork) -> None:
        self.fork, self.traits = fork, SequenceFeatures.of(superfamily.sequences[fork.span])
        self.scores = superfamily.scores[fork.span, fork.span].astype(np.float64)
        self.mates = (fork.labels[:, None] == fork.labels) & ~np.eye(len(fork.labels), dtype=np.bool_)
        self.mate_scores = compressed(self.scores) * self.mates
        ridge = PROFILE_RIDGE if superfamily.odds else RIDGE
        self.gram = self._kernel(self.scores, self.traits) + ridge * np.eye(len(fork.labels))

    def _kernel(self, scores: Floats, queries: SequenceFeatures) -> Floats:
        own = (queries.own_scores[:, None] * self.traits.own_scores) ** 0.25
        similarity: Floats = np.sqrt(3 * np.logaddexp(0, scores / 3)) / own
        return similarity

    def evidence(self, scores: Floats, queries: Sequence[str]) -> Evidence:
        """For new domains, given their scores against the fork's references."""
        traits = SequenceFeatures.of(queries)
        votes = self._kernel(scores, traits) @ np.linalg.solve(
            self.gram, np.eye(len(self.fork.children))[self.fork.labels]
        )
        nothing = np.zeros(scores.shape, np.bool_)
        return self._weigh(scores, traits, nothing, votes, self.mate_scores.sum(axis=0), self.mates.sum(axis=0))

    def evidence_without(self, withheld: Indices, hidden: Flags) -> Evidence:
        """For references, each as if those that its row of `hidden` marks had never been in the library."""
        inverse = np.linalg.inv(self.gram)
        weights = np.empty(hidden.shape)
        for row, (query, gone) in enumerate(zip(withheld, hidden, strict=True)):
            # The regression on the rest follows from the inverse for all, by the formula for a block inverse.
            block = np.linalg.solve(inverse[np.ix_(gone, gone)], inverse[gone])
            weights[row] = -block[gone[:query].sum()]
        traits = SequenceFeatures(*(values[withheld] for values in vars(self.traits).values()))
        mate_totals = self.mate_scores.sum(axis=0) - self.mate_scores[withheld]
        mates = self.mates.sum(axis=0) - self.mates[withheld]
        return self._weigh(
            self.scores[withheld], traits, hidden, self.fork.total(weights * ~hidden), mate_totals, mates
        )

    def _weigh(
        self,
        scores: Floats,
        queries: SequenceFeatures,
        hidden: Flags,
        votes: Floats,
        mate_totals: Floats,
        mates: Indices,
    ) -> Evidence:
        fork, references, rows = self.fork, self.traits, np.arange(len(scores))[:, None]
        scores = np.where(hidden, MASKED, scores)
        strengths, closest, sizes = fork.best(scores), fork.closest(scores), fork.total(~hidden)

        def mean(values: Floats) -> Floats:
            return fork.total(values * ~hidden) / np.maximum(sizes, 1)

        runners_up = scores.copy()
        runners_up[rows, closest] = MASKED
        usual = np.broadcast_to((mate_totals + PRIOR_FAMILY_SCORE) / (mates + 1), scores.shape)
        normalised = scores / np.sqrt(queries.own_scores[:, None] * references.own_scores)
        length_gaps = np.sqrt(np.abs(queries.log_lengths[:, None] - references.log_lengths))
        composition_gaps = np.sqrt(np.maximum(2 - 2 * queries.compositions @ references.compositions.T, 0))
        # Good and Turing's estimate of the chance that the next member is of a new family.
        unseen = ((sizes == 1).sum(axis=1, keepdims=True) + 0.5) / (sizes.sum(axis=1, keepdims=True) + 1)
        features = {
            "second best score": compressed(np.where(sizes > 1, fork.best(runners_up), strengths)),
            "mean score": mean(compressed(scores)),
            "best normalised score": np.arcsinh(10 * fork.best(normalised)),
            "the closest reference's mean score in its family": usual[rows, closest],
            "kernel ridge regression": 3 * np.clip(votes, -0.5, 1.5),
            "log size": np.log(np.maximum(sizes, 1)),
            "nearest length": 3 * fork.best(np.where(hidden, -9, -length_gaps)),
            "mean distance in composition": 10 * mean(composition_gaps),
            "is a singleton": (sizes == 1).astype(np.float64),
            "log chance of a new family": np.broadcast_to(np.log(unseen), sizes.shape),
        }
        return Evidence.of(strengths, list(features.values()))
