"""One contrast: the patterns that set a foreground apart from a background, and their log-likelihood ratio.

This is the model of Neuwald (2014), "Evaluating, comparing, and interpreting protein domain hierarchies", with
the estimates of his program. A background residue matches a pattern with probability theta. A foreground
residue is forced to match with probability alpha, and is otherwise drawn like the background, so it matches with
p = alpha + (1 - alpha) theta. Under the null both match with one probability, phi. With weighted matches n, m and
mismatches n', m' in the foreground and the background, where a gap counts as a random residue,

    subLLR(j,h) = n ln(p/phi) + n' ln((1-p)/(1-phi)) + m ln(theta/phi) + m' ln((1-theta)/(1-phi))
                  + ln(P(A) / P(empty))
    subLLR(h)   = sum of subLLR(j,h) + mean(n + n') ln(pi/(1-pi))
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from famhouse.methods.arrays import Codes, Counts, Floats, Indices, Singles
from famhouse.methods.counts import HUNDREDTH
from famhouse.methods.hierarchies.likelihood import best_patterns, estimate_all, outcome_scores, preferences
from famhouse.methods.hierarchies.priors import ContrastPrior, ResidueSets, residue_sets

MATCH, MISMATCH, GAPPED = range(3)
FOREGROUND, BACKGROUND = range(2)


@dataclass(frozen=True, eq=False)
class Contrast:
    """A fitted contrast. Its arrays have a row per pattern, the strongest first."""

    prior: ContrastPrior
    # The root's contrast leaves the foreground's gaps out.
    is_root: bool
    # The weight of the foreground and the background together.
    weight: float
    columns: Indices
    # Places in `residue_sets(prior)`.
    patterns: Indices
    # Weights by pattern, side and outcome.
    tallies: Floats
    alpha: float
    # p, theta and phi.
    rates: Floats
    # subLLR(j,h).
    llrs: Floats

    @classmethod
    def of(
        cls, prior: ContrastPrior, is_root: bool, weight: float, columns: Indices, patterns: Indices, tallies: Floats
    ) -> "Contrast":
        """The contrast of given patterns."""
        alpha, rates, llrs = _estimate(prior, patterns, tallies[None], np.array([weight]))
        return cls(prior, is_root, weight, columns, patterns, tallies, float(alpha[0]), rates[0], llrs[0])

    @property
    def sets(self) -> ResidueSets:
        return residue_sets(self.prior)

    @cached_property
    def evidence(self) -> float:
        """The sum of subLLR(j,h)."""
        return float(self.llrs.sum())

    @cached_property
    def foreground_weight(self) -> float:
        """The mean of n + n' over the patterns; 0 if there is none."""
        return float(self.tallies[:, FOREGROUND].sum()) / max(len(self.columns), 1)

    @cached_property
    def outcomes(self) -> NDArray[np.uint8]:
        """MATCH, MISMATCH or GAPPED, by pattern and code."""
        return self.sets.outcomes[self.patterns]

    @cached_property
    def masks(self) -> Counts:
        """By pattern, a bit for each code that matches."""
        return self.sets.masks[self.patterns]

    @cached_property
    def scores(self) -> Singles:
        """What a unit of weight adds to the evidence while the rates stay fixed, by pattern, outcome and side."""
        return outcome_scores(self.sets.tables.chances[self.patterns], self.rates, self.is_root)

    def preferences(self, codes: Codes, rows: Indices) -> Singles:
        """By how many nats each row is likelier in the foreground than in the background."""
        return preferences(codes, rows, self.columns, self.outcomes, self.scores)

    def tally(self, counts: Counts) -> Floats:
        """The weight of several groups' counts, by group, pattern and outcome."""
        by_outcome = self.outcomes[:, :, None] == np.arange(3)
        return np.asarray(np.einsum("gjc,jco->gjo", counts[:, self.columns], by_outcome) * HUNDREDTH)

    def losses(self, removed: Floats, weights: Floats, foreground_odds: float) -> Floats:
        """What subLLR(h) loses as each of some groups leaves the foreground, all estimates being made anew.

        `removed` is by group, pattern and outcome; `weights` are the groups' weights.
        """
        if self.is_root:
            removed = removed * [1, 1, 0]
        tallies = np.repeat(self.tallies[None], len(removed), axis=0)
        tallies[:, :, FOREGROUND] -= removed
        _, _, llrs = _estimate(self.prior, self.patterns, tallies, np.maximum(self.weight - weights, 0))
        gone = removed.sum(axis=(1, 2)) / max(len(self.columns), 1)
        return np.asarray(self.evidence - llrs.sum(axis=1) + gone * foreground_odds)

    def without_patterns(self) -> "Contrast":
        return self.of(self.prior, self.is_root, self.weight, self.columns[:0], self.patterns[:0], self.tallies[:0])


def fit_contrast(
    foreground: Counts,
    background: Counts,
    prior: ContrastPrior,
    most: int,
    *,
    is_root: bool = False,
    rng: np.random.Generator | None = None,
) -> Contrast:
    """The contrast of the `most` best columns, each with its best residue set or, given `rng`, with a drawn one."""
    sets = residue_sets(prior).tables
    # The best of some scores plus Gumbel noise is a draw in proportion to their exponentials.
    noise = rng.gumbel(size=(len(foreground), int(np.diff(sets.starts).max()))) if rng else np.empty((0, 0))
    columns, patterns, tallies, weight = best_patterns(foreground, background, is_root, sets, most, noise)
    return Contrast.of(prior, is_root, weight, columns, patterns, tallies)


def _estimate(prior: ContrastPrior, patterns: Indices, tallies: Floats, weights: Floats) -> tuple[Floats, ...]:
    """Alpha, the rates and subLLR(j,h), for each of several versions of a contrast's tallies."""
    sets = residue_sets(prior).tables
    alphas, rates, llrs = np.empty(len(tallies)), np.empty((*tallies.shape[:2], 3)), np.empty(tallies.shape[:2])
    estimate_all(tallies, weights, sets.chances[patterns], prior.a0, prior.b0, alphas, rates, llrs)
    return alphas, rates, llrs + sets.odds[patterns]
