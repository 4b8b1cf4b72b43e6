"""The default method's judgement of whether a best hit is an orthologue."""

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.profiles.best_hits import BestHits

# The bounds on a genome's scatter: from the alleles of one species, to bacteria of different phyla.
LEAST_SCATTER, MOST_SCATTER = 0.015, 0.15
# The multiples of the scatter over which certainty falls by a factor of e. A rival meets the very same subject,
# so its lead says more than does a low score.
RIVAL_SCALE, SHORTFALL_SCALE = 1.5, 4.0
# From this certainty up, a hit counts as present.
PRESENT_FROM = 0.25


def certainties(
    best: BestHits, is_significant: NDArray[np.bool_], factors: NDArray[np.float32], scatter: NDArray[np.float64]
) -> NDArray[np.float32]:
    """From 0 to 1 for each significant best hit: exp(-lead / (1.5 sigma) - shortfall / (4 sigma)).

    A hit is doubted for two reasons. Another focus protein may fit the subject better: lead = ln(that protein's
    score / this one's). Or its score may be low for this protein: shortfall = ln(typical / normalised score) where
    that is positive, the typical score being the geometric mean of the hits that the first test trusts. Both are
    measured in the genome's `scatter` sigma, so a paralogue that scores 5% less is told apart among strains, and
    not between phyla, where orthologues differ by more.
    """
    cells = best.cells
    sigma = np.clip(scatter, LEAST_SCATTER, MOST_SCATTER).astype(np.float32)[cells.places]
    trust = is_significant * np.exp(np.log(best.reciprocity) / (RIVAL_SCALE * sigma))
    raw = np.log(best.bitscores)
    normalised = raw + np.log(factors)[cells.places]
    typical = (cells.sums(trust * normalised) / np.maximum(cells.sums(trust), 1e-30)).astype(np.float32)
    # A close genome's factor is small, and would make a slowly evolving protein's identical copy seem a poor hit.
    shortfall = np.maximum(typical[cells.items] - np.maximum(raw, normalised), 0)
    certainty: NDArray[np.float32] = trust * np.exp(-shortfall / (SHORTFALL_SCALE * sigma))
    return certainty
