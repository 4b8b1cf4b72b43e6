"""Tests of significance that several methods share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from famhouse.methods.arrays import Floats

# The level for which Tarone's rule chooses the tests.
LEVEL = 0.05


def fisher_greater(chosen_with: NDArray[Any], chosen: int, others_with: NDArray[Any], others: int) -> Floats:
    """Fisher's one-sided exact test that each feature is commoner among the chosen units than among the others.

    If K of N units have a feature, and k of the n chosen ones, p = P(X >= k) for X ~ Hypergeometric(N, K, n).
    """
    # Most features share their counts with many others. SciPy's hypergeom takes longer to import than this to run.
    hits, totals = np.asarray(chosen_with), np.add(chosen_with, others_with)
    chances, order = np.ones(len(hits)), np.argsort(totals)
    for same in np.split(order, np.flatnonzero(np.diff(totals[order])) + 1) if len(order) else ():
        total = int(totals[same[0]])
        possible = np.arange(max(0, total - others), min(chosen, total) + 1)
        logs = _log_choose(chosen, possible) + _log_choose(others, total - possible)
        tails = np.exp(logs - logs.max())[::-1].cumsum()[::-1]
        chances[same] = tails[hits[same] - possible[0]] / tails[0]
    return chances


def _log_choose(count: int, taken: NDArray[Any]) -> Floats:
    """ln C(count, taken), less a constant."""
    return np.asarray(-special.gammaln(taken + 1) - special.gammaln(count - taken + 1))


def mid_ranks(values: Floats) -> Floats:
    """Ranks from 1. Equal values share the mean of theirs."""
    ordered = np.sort(values)
    return np.asarray((np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right") + 1) / 2)


def rank_sum_test(sums: Floats, counts: NDArray[Any], ranks: Floats) -> Floats:
    """Mann and Whitney's two-sided test of each group of `counts` units whose `ranks` add up to `sums`.

    It is the normal approximation, corrected for ties and for continuity.
    """
    variances = counts * (len(ranks) - counts) * ranks.var() / (len(ranks) - 1)
    distances = np.maximum(np.abs(sums - counts * ranks.mean()) - 0.5, 0)
    return np.asarray(2 * special.ndtr(-distances / np.sqrt(np.maximum(variances, 1e-30))))


def benjamini_hochberg(p_values: Floats) -> Floats:
    """The q-values of some tests. SciPy's function takes longer to import than most reports to run."""
    order, q_values = np.argsort(-p_values, kind="stable"), np.empty(len(p_values))
    q_values[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return q_values


def tarone_q_values(p_values: Floats, least_possible: Floats) -> Floats:
    """Benjamini and Hochberg's q-values, over the tests that could be significant. Those of the others are 1.

    A test whose margins allow no p-value under LEVEL / K is left out, K being the least number for which at most K
    tests remain (Tarone 1990; Gilbert 2005). The choice does not look at the outcomes, so it keeps the rate.
    """
    numbers, q_values = np.arange(1, len(p_values) + 2), np.ones(len(p_values))
    remaining = np.searchsorted(np.sort(least_possible), LEVEL / numbers, "right")
    kept = least_possible <= LEVEL / numbers[(remaining <= numbers).argmax()]
    q_values[kept] = benjamini_hochberg(p_values[kept])
    return q_values
