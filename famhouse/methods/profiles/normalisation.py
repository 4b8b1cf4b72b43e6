"""Normalises bit scores for each genome's distance from the focus, by the scores of its most widely conserved proteins.

The idea is APACE's ("Detecting coevolution of functionally related proteins for automated protein annotation").
Tables here have a row per protein and a column per genome, and 0 where there is no hit. A missing hit stays
out of every average, or small genomes would seem distant.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from famhouse.errors import DataError
from famhouse.methods.arrays import Flags, Floats, Singles

# With fewer conserved proteins than this, the next most widespread are taken too. Both bounds were set by hand.
MIN_CONSERVED = 20
MAX_ROUNDS = 20


@dataclass(frozen=True)
class Normalisation:
    """The conserved set W* as a mask over proteins, and the factor r of each genome."""

    is_conserved: Flags
    factors: Floats


def by_medians(bitscores: Singles, genomes_hit: NDArray[Any], epsilon: int) -> Normalisation:
    """W* has hits in all but `epsilon` genomes; r_j = 1 / median over W* of (s_ij / the protein's median score)."""
    widest = np.sort(genomes_hit)[-MIN_CONSERVED:]
    is_conserved = genomes_hit >= max(1, min(bitscores.shape[1] - epsilon, widest[0]))
    return Normalisation(is_conserved, 1 / _medians(_relative(bitscores[is_conserved]).T, 1))


def by_cuts(bitscores: Singles, cut: Callable[[Singles], Flags], epsilon: int, rounds: int) -> Normalisation:
    """The paper's way: W* is what `cut` finds in all but `epsilon` genomes, and r_j = C / mean over W* of s_ij.

    The two are worked out in turn from r = 1, until a W* comes round again. The mean is over all of W*'s hits,
    also those under the cut, so r depends on W* alone and cannot run away while W* stands still.
    """
    factors, seen, least = np.ones(bitscores.shape[1]), set(), max(1, bitscores.shape[1] - epsilon)
    for _ in range(rounds):
        is_conserved = cut(bitscores * factors.astype(np.float32)).sum(axis=1) >= least
        if not is_conserved.any():
            raise DataError(
                f"the conserved set W* is empty: the cut finds no protein in {least} of {bitscores.shape[1]} genomes. "
                "The inflection cut stops at the first few ranks of most real profiles. Use --cut two-means without "
                "--iterate, or raise --epsilon."
            )
        means = _means(bitscores[is_conserved], bitscores[is_conserved] > 0)
        factors = np.nan_to_num(np.nanmedian(means) / means, nan=1)
        if is_conserved.tobytes() in seen:
            break
        seen.add(is_conserved.tobytes())
    return Normalisation(is_conserved, factors)


def distances(conserved: Singles, self_scores: NDArray[Any]) -> Floats:
    """-ln(mean score / mean self score) over the conserved proteins that each genome has; NaN if it has none."""
    has_hit = conserved > 0
    return np.maximum(np.log(_means(self_scores[:, None], has_hit) / _means(conserved, has_hit)), 0)


def log_score_sd(conserved: Singles) -> Floats:
    """Each genome's robust standard deviation (1.4826 MAD) of the conserved proteins' normalised log scores."""
    relative = _relative(conserved)
    deviations = np.abs(np.log(np.where(relative > 0, relative, 1)))
    return 1.4826 * _medians(np.where(relative > 0, deviations + 1e-9, 0).T, np.inf)


def _relative(scores: Singles) -> NDArray[Any]:
    return scores / _medians(scores, 1)[:, None]


def _medians(rows: NDArray[Any], of_none: float) -> Floats:
    """The median of each row's positive values."""
    counts = (rows > 0).sum(axis=1)
    if not rows.size:
        return np.full(len(rows), of_none, np.float64)
    ranked, each = np.sort(rows, axis=1)[:, ::-1], np.arange(len(rows))
    middles = (ranked[each, (counts - 1) // 2].astype(np.float64) + ranked[each, counts // 2]) / 2
    return np.where(counts > 0, middles, of_none)


def _means(values: NDArray[Any], chosen: Flags) -> Floats:
    counts = chosen.sum(axis=0)
    means: Floats = (values * chosen).sum(axis=0, dtype=np.float64) / np.where(counts, counts, np.nan)
    return means
