"""APACE's step from a protein's normalised scores to present and absent. A score of 0 is no hit, and absent."""

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.profiles.profile import Matrix


def two_means(scores: Matrix) -> NDArray[np.bool_]:
    """Present in the upper group of the exact two-means split of a row's scores and a 0.

    The 0 lets a protein with an even score everywhere be present everywhere.
    """
    ranked = np.sort(scores, axis=1)[:, ::-1]
    above, sizes = ranked.cumsum(axis=1, dtype=np.float64), np.arange(1, scores.shape[1] + 1)
    explained = above**2 / sizes + (above[:, -1:] - above) ** 2 / sizes[::-1]
    return _down_to(scores, ranked, explained.argmax(axis=1))


def inflection(scores: Matrix) -> NDArray[np.bool_]:
    """The paper's cut: present down to the first rank t where the second differences at t, t+1 and t+2 average >= 0.

    That mean is (gap_t - gap_t+3) / 3. With no such rank, every hit is present.
    """
    ranked = np.sort(scores, axis=1)[:, ::-1]
    gaps = ranked[:, :-1] - ranked[:, 1:]
    is_bend = np.zeros(scores.shape, np.bool_)
    is_bend[:, :-4] = gaps[:, :-3] >= gaps[:, 3:]
    is_bend[:, -1] = True
    return _down_to(scores, ranked, is_bend.argmax(axis=1))


def _down_to(scores: Matrix, ranked: Matrix, ranks: NDArray[np.intp]) -> NDArray[np.bool_]:
    return (scores >= np.take_along_axis(ranked, ranks[:, None], axis=1)) & (scores > 0)


CUTS = {"two-means": two_means, "inflection": inflection}
