"""A tree of the genomes from their profiles, and phylogenetically independent contrasts on it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from famhouse.methods.arrays import Flags, Floats
from famhouse.methods.profiles.matrix import ProfileMatrix

# Past this many items x genomes x genomes, an even sample of the items gives the distances. It bounds the time.
MAX_PRODUCTS = 6_000_000_000


def profile_distances(profiles: ProfileMatrix) -> Floats:
    """The Bray-Curtis distance between each two genomes, with each item's scores spread over five levels.

    Spreading lets the small differences between strains' core proteins count as much as gene content does.
    With levels, the sums of minima are products of 0/1 matrices, which are quick and exact.
    """
    scores = profiles.scores() if profiles.focus else profiles.cells.table(profiles.presence).astype(np.float32)
    scores = scores[:: 1 + scores.size * scores.shape[1] // MAX_PRODUCTS]
    scores = scores - scores.min(axis=1, keepdims=True)
    highest, shared = scores.max(axis=1, keepdims=True), np.zeros((len(profiles.genomes),) * 2)
    for step in (1 / 8, 3 / 8, 5 / 8, 7 / 8) if profiles.focus else (1 / 2,):
        reaches = (scores > step * highest).astype(np.float32)
        shared += reaches.T @ reaches
    totals = np.add.outer(shared.diagonal(), shared.diagonal())
    distances: Floats = (totals - 2 * shared) / np.maximum(totals, 1)
    return distances


@dataclass(frozen=True)
class Contrasts:
    """Felsenstein's independent contrasts on the genomes' UPGMA tree.

    `merges` is SciPy's linkage matrix. `signal` is Pagel's lambda: the share of a character's variance that
    arises along the tree, the rest arising in each genome by itself. Raw similarity would not do in place of a
    tree: genomes that share a trait share its genes, which would be put down to ancestry.
    """

    merges: Floats
    signal: float

    @classmethod
    def fit(cls, distances: Floats, has_trait: Flags) -> "Contrasts":
        """The contrasts with the lambda that fits the trait best, by restricted maximum likelihood."""
        merges, signals = linkage(squareform(distances), "average"), np.linspace(0, 0.99, 100)
        contrasts, variances = _prune(merges, has_trait[:, None] * np.ones_like(signals), signals)
        deviances = np.log(variances).sum(axis=0) + len(merges) * np.log((contrasts**2).sum(axis=0))
        return cls(merges, float(signals[deviances.round(9).argmin()]))

    def of(self, characters: NDArray[Any]) -> NDArray[Any]:
        """A row for each node of the tree, from a row for each genome."""
        return _prune(self.merges, characters, self.signal)[0]

    def residuals(self, has_trait: Flags) -> Floats:
        """The generalised least-squares residuals V^-1 (y - mean), V being the covariance that the tree gives."""
        residuals: Floats = np.einsum("ng,n->g", self.of(np.eye(len(has_trait))), self.of(has_trait * 1.0))
        return residuals


def _prune(merges: Floats, characters: NDArray[Any], signal: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The contrast at each node, at variance 1, and the variance that it was divided by."""
    heights = [0.0] * len(characters) + (merges[:, 2] / (merges[-1, 2] or 1)).tolist()
    # For each subtree not yet joined: the estimate at its root, and that estimate's variance.
    roots = {tip: (values, 1 - signal) for tip, values in enumerate(characters)}
    contrasts, variances = np.empty_like(characters[1:]), []
    for row, children in enumerate(merges[:, :2].astype(int).tolist()):
        node = len(characters) + row
        (left, left_variance), (right, right_variance) = (
            (roots[child][0], roots.pop(child)[1] + signal * (heights[node] - heights[child])) for child in children
        )
        variances.append(variance := left_variance + right_variance)
        contrasts[row] = (left - right) / variance**0.5
        roots[node] = right + (left - right) * (right_variance / variance), left_variance * right_variance / variance
    return contrasts, np.array(variances)
