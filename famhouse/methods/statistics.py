"""Tests of significance that several methods share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import hypergeom

from famhouse.methods.arrays import Floats


def fisher_greater(chosen_with: NDArray[Any], chosen: int, others_with: NDArray[Any], others: int) -> Floats:
    """Fisher's one-sided exact test that each feature is commoner among the chosen units than among the others.

    If K of N units have a feature, and k of the n chosen ones, p = P(X >= k) for X ~ Hypergeometric(N, K, n).
    """
    # Most features share their counts with many others, and the tail of the distribution is slow to sum.
    (hits, misses), each = np.unique([chosen_with, others_with], axis=1, return_inverse=True)
    chances: Floats = hypergeom.sf(hits - 1, chosen + others, chosen, hits + misses).clip(0, 1)
    return chances[each]
