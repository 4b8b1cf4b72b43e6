"""What a node must have to stand."""

from dataclasses import dataclass

import numpy as np

from famhouse.analyses.hierarchies.hierarchy import Hierarchy
from famhouse.analyses.hierarchies.profiles import Indices
from famhouse.analyses.hierarchies.scorer import Fit

UNKNOWN_PHYLUM = -1


@dataclass(frozen=True)
class Limits:
    """The defaults are those of the original program's search, but for its depth of 2."""

    members: int = 50
    patterns: int = 5
    # A node's subLLR must pass this many nats for each of `members`, and this many for each unit of its weight.
    nats_per_member: float = 1.5
    nats_per_weight: float = 10.0
    # The most levels below the root, and the most nodes.
    depth: int = 4
    nodes: int = 500
    phyla: int = 0
    # The phylum of each sequence as a number, or UNKNOWN_PHYLUM. Needed only if `phyla` is set.
    phylum_of: Indices | None = None

    def failing(self, fit: Fit) -> list[int]:
        """The nodes other than the root that fall short."""
        hierarchy = fit.hierarchy
        fails = hierarchy.over_subtrees(hierarchy.sizes) < self.members
        fails |= fit.llrs <= np.maximum(self.nats_per_member * self.members, self.nats_per_weight * fit.weights)
        fails |= np.array([len(contrast.columns) < self.patterns for contrast in fit.contrasts])
        if self.phyla and self.phylum_of is not None:
            fails |= (
                np.count_nonzero(hierarchy.over_subtrees(phylum_table(hierarchy, self.phylum_of))[:, :-1], 1)
                < self.phyla
            )
        return [int(node) for node in np.flatnonzero(fails) if node]

    def allow(self, hierarchy: Hierarchy) -> bool:
        return len(hierarchy) <= self.nodes and max(hierarchy.depths) <= self.depth

    def needed(self, rows: Indices) -> int:
        """How many of some sequences, taken in order, make a node: more than there are, if all will not."""
        if not self.phyla or self.phylum_of is None:
            return self.members
        phyla, firsts = np.unique(self.phylum_of[rows], return_index=True)
        firsts = np.sort(firsts[phyla != UNKNOWN_PHYLUM])
        return max(self.members, 1 + int(firsts[self.phyla - 1] if len(firsts) >= self.phyla else len(rows)))


def phylum_table(hierarchy: Hierarchy, phylum_of: Indices) -> Indices:
    """The number of each node's own sequences in each phylum; the last column is for UNKNOWN_PHYLUM."""
    table = np.zeros((len(hierarchy) + 1, phylum_of.max() + 2), np.int64)
    np.add.at(table, (hierarchy.nodes, phylum_of), 1)
    return table[:-1]
