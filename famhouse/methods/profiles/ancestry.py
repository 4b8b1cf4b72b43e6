"""A tree of the genomes from their profiles, and phylogenetically independent contrasts on it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from famhouse.methods.arrays import Floats
from famhouse.methods.profiles.matrix import ProfileMatrix
from famhouse.methods.trees import Tree

# Past this many items x genomes x genomes, an even sample of the items gives the distances. It bounds the time.
MAX_PRODUCTS = 20_000_000_000
# The values of Pagel's lambda that are tried. A lower limit than this made false discoveries among close strains.
SIGNALS = 1 - np.geomspace(1, 0.001, 100)
GENOMES_AT_ONCE = 1024


def profile_distances(profiles: ProfileMatrix) -> Floats:
    """The Bray-Curtis distance between each two genomes, with each item's scores spread over five levels.

    Spreading lets the small differences between strains' core proteins count as much as gene content does.
    With levels, the sums of minima are products of 0/1 matrices, which are quick and exact.
    """
    every = profiles.scores() if profiles.focus else profiles.cells.table(profiles.presence)
    every = every[every.min(axis=1) < every.max(axis=1)]
    scores = every[:: 1 + every.size * every.shape[1] // MAX_PRODUCTS].astype(np.float32)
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
    """Felsenstein's independent contrasts on a tree whose rows are the genomes, numbered from 0.

    `signal` is Pagel's lambda: the share of a character's variance that arises along the tree, the rest arising in
    each genome by itself. Raw similarity would not do in place of a tree: genomes that share a trait share its genes,
    which would be put down to ancestry.
    """

    tree: Tree
    signal: float

    @classmethod
    def fit(cls, tree: Tree, trait: NDArray[Any]) -> "Contrasts":
        """The contrasts with the lambda that fits the trait best, by restricted maximum likelihood."""
        contrasts, variances = _prune(tree, trait[:, None] * np.ones_like(SIGNALS), SIGNALS)
        deviances = np.log(variances).sum(axis=0) + len(contrasts) * np.log((contrasts**2).sum(axis=0))
        return cls(tree, float(SIGNALS[deviances.round(9).argmin()]))

    def of(self, characters: NDArray[Any]) -> NDArray[Any]:
        """A row for each join of two subtrees, from a row for each genome."""
        return _prune(self.tree, characters, self.signal)[0]

    def residuals(self, trait: NDArray[Any]) -> Floats:
        """The generalised least-squares residuals V^-1 (y - mean), V being the covariance that the tree gives."""
        count, own = len(trait), self.of(trait * 1.0)
        firsts = range(0, count, GENOMES_AT_ONCE)
        bases = (np.eye(count, min(GENOMES_AT_ONCE, count - first), -first) for first in firsts)
        return np.concatenate([np.einsum("ng,n->g", self.of(basis), own) for basis in bases])


def _prune(tree: Tree, characters: NDArray[Any], signal: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The contrast at each join, at variance 1, and the variance that it was divided by.

    Branches are scaled to a mean of 1 from root to tip. A node's children are joined one after another.
    """
    usable = tree.usable_lengths()
    lengths, rows = (usable / tree.over_ancestors(usable)[tree.is_tip].mean()).tolist(), tree.rows.tolist()
    # For each node with a child done: the estimate at the node, and that estimate's variance.
    begun: dict[int, tuple[Any, Any]] = {}
    contrasts, variances = np.empty_like(characters[1:]), list[Any]()
    for node in range(len(tree) - 1, 0, -1):
        value, own = (characters[rows[node]], 1 - signal) if rows[node] >= 0 else begun.pop(node)
        own = own + signal * lengths[node]
        if (parent := tree.parents[node]) in begun:
            sister, hers = begun[parent]
            difference, total = value - sister, own + hers
            contrasts[len(variances)] = difference / total**0.5
            variances.append(total)
            value, own = sister + difference * (hers / total), own * hers / total
        begun[parent] = value, own
    return contrasts, np.array(variances)
