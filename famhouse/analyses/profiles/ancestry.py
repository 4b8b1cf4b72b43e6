"""How the genomes are related, judged from the profiles themselves, and what that does to a trait."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from famhouse.analyses.profiles.profile import Matrix, Profiles, standardised

Vector = NDArray[np.float64]


def profile_distances(profiles: Profiles) -> NDArray[np.float64]:
    """The Bray-Curtis distance between each two genomes, with each item's scores spread over five levels.

    Spreading lets the small differences between strains' core proteins count as much as gene content does.
    With levels, the sums of minima are products of 0/1 matrices, which are quick and exact.
    """
    scores = profiles.scores() if profiles.focus else profiles.cells.table(profiles.presence).astype(np.float32)
    scores -= scores.min(axis=1, keepdims=True)
    highest, shared = scores.max(axis=1, keepdims=True), np.zeros((len(profiles.genomes),) * 2)
    for step in (1 / 8, 3 / 8, 5 / 8, 7 / 8) if profiles.focus else (1 / 2,):
        reaches = (scores > step * highest).astype(np.float32)
        shared += reaches.T @ reaches
    totals = np.add.outer(shared.diagonal(), shared.diagonal())
    distances: NDArray[np.float64] = (totals - 2 * shared) / np.maximum(totals, 1)
    return distances


def shared_history(distances: NDArray[np.float64]) -> NDArray[np.float64]:
    """The length of branch that each two genomes share on their UPGMA tree.

    Raw similarity would not do: genomes that share a trait share its genes, which would be put down to ancestry.
    A tree keeps only the likeness that is nested.
    """
    heights = squareform(cophenet(linkage(squareform(distances, checks=False), "average")))
    shared: NDArray[np.float64] = heights.max() - heights
    return shared


@dataclass(frozen=True)
class Contrasts:
    """Comparisons between genomes that are independent if a trait merely runs in families.

    `basis` has a column for each: n - 1 of them, each summing to 0. `trait` is the trait in that basis.
    """

    basis: NDArray[np.float64]
    trait: Vector

    @classmethod
    def fit(cls, history: NDArray[np.float64], has_trait: NDArray[np.bool_]) -> "Contrasts":
        """The trait's covariance is taken as lambda K + (1 - lambda) I, with Pagel's lambda fitted by REML."""
        centred = history - history.mean(axis=0) - history.mean(axis=1)[:, None] + history.mean()
        # Taking away a constant sends the direction of the mean to the front, even where the tree has no length.
        lengths, axes = np.linalg.eigh(centred - 1)
        lengths, axes = np.maximum(lengths[1:], 0), axes[:, 1:]
        lambdas = np.linspace(0, 0.99, 100)[:, None]
        variances = lambdas * lengths / max(lengths.mean(), 1e-12) + 1 - lambdas
        squares = (has_trait @ axes) ** 2
        deviances = np.log(variances).sum(axis=1) + len(lengths) * np.log((squares / variances).sum(axis=1))
        basis = axes / np.sqrt(variances[deviances.round(9).argmin()])
        return cls(basis, has_trait @ basis)

    @property
    def surprises(self) -> Vector:
        """How far each genome's label is from what its relatives' labels predict: positive for having the trait."""
        return self.basis @ self.trait

    def correlations(self, profiles: Matrix) -> Vector:
        """The generalised least-squares correlation of each row with the trait."""
        contrasts = standardised(profiles) @ self.basis
        lengths = np.sqrt(np.einsum("ij,ij->i", contrasts, contrasts)) * np.linalg.norm(self.trait)
        correlations: Vector = np.clip(contrasts @ self.trait / np.where(lengths > 0, lengths, 1), -1, 1)
        return correlations
