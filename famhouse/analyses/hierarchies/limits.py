"""What a node must have to stand."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.hierarchies.hierarchy import Hierarchy
from famhouse.analyses.hierarchies.profiles import Indices
from famhouse.analyses.hierarchies.scorer import Fit

UNKNOWN_PHYLUM = -1


@dataclass(frozen=True)
class Limits:
    """The original program's search asks for 10 nats per unit of weight and a depth of 2; the rest is its own."""

    # Only sequences that fit a node's patterns count towards its members and phyla, so strays cannot fill it up.
    members: int = 50
    patterns: int = 5
    # A node's subLLR must pass what a handful of sequences reach by chance, and so many nats for each of `members`,
    # and so many for each unit of its weight.
    nats: float = 30.0
    nats_per_member: float = 1.5
    nats_per_weight: float = 5.0
    # The most levels below the root, and the most nodes.
    depth: int = 4
    nodes: int = 500
    phyla: int = 0
    # The phylum of each sequence as a number, or UNKNOWN_PHYLUM. Needed only if `phyla` is set.
    phylum_of: Indices | None = None

    def are_too_weak(self, fit: Fit) -> NDArray[np.bool_]:
        """For each node, whether it has too few nats or patterns."""
        least = np.maximum(max(self.nats, self.nats_per_member * self.members), self.nats_per_weight * fit.weights)
        patterns = np.array([len(contrast.columns) for contrast in fit.contrasts])
        return np.asarray((fit.llrs <= least) | (patterns < self.patterns))

    def suffice(self, rows: Indices) -> bool:
        """Whether some sequences are enough for a node."""
        return self.needed(rows) <= len(rows)

    def allow(self, hierarchy: Hierarchy) -> bool:
        return len(hierarchy) <= self.nodes and max(hierarchy.depths) <= self.depth

    def needed(self, rows: Indices) -> int:
        """How many of some sequences, taken in order, make a node: more than there are, if all will not."""
        if not self.phyla or self.phylum_of is None:
            return self.members
        phyla, firsts = np.unique(self.phylum_of[rows], return_index=True)
        firsts = np.sort(firsts[phyla != UNKNOWN_PHYLUM])
        return max(self.members, 1 + int(firsts[self.phyla - 1] if len(firsts) >= self.phyla else len(rows)))
