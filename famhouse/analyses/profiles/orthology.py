"""The default method's judgement of whether a best hit is an orthologue."""

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.profiles.profile import Cells

# The bounds on a genome's scatter: from the alleles of one species, to bacteria of different phyla.
LEAST_SCATTER, MOST_SCATTER = 0.015, 0.15
# The multiples of the scatter over which certainty falls by a factor of e. A rival meets the very same subject,
# so its lead says more than does a low score.
RIVAL_SCALE, SHORTFALL_SCALE = 1.5, 4.0
# From this certainty up, a hit counts as present.
PRESENT_FROM = 0.25


def certainties(
    cells: Cells,
    scores: NDArray[np.float32],
    reciprocity: NDArray[np.float32],
    is_significant: NDArray[np.bool_],
    scatter: NDArray[np.float64],
) -> NDArray[np.float32]:
    """From 0 to 1 for each significant best hit: exp(-lead / (1.5 sigma) - shortfall / (4 sigma)).

    A hit is doubted for two reasons. Another focus protein may fit the subject better: lead = -ln `reciprocity`,
    the hit's share of that protein's score. Or its normalised score may be low for this protein: shortfall =
    ln(typical / score) where that is positive, the typical score being the geometric mean of the hits that the
    first test trusts. Both are measured in the genome's `scatter` sigma, so a paralogue that scores 5% less is
    told apart among strains, and not between phyla, where orthologues differ by more.
    """
    sigma = np.clip(scatter, LEAST_SCATTER, MOST_SCATTER).astype(np.float32)[cells.places]
    trust, logs = is_significant * np.exp(np.log(reciprocity) / (RIVAL_SCALE * sigma)), np.log(scores)
    typical = (cells.sums(trust * logs) / np.maximum(cells.sums(trust), 1e-30)).astype(np.float32)
    shortfall = np.maximum(typical[cells.items] - logs, 0)
    certainty: NDArray[np.float32] = trust * np.exp(-shortfall / (SHORTFALL_SCALE * sigma))
    return certainty
