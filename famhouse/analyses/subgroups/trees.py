"""Rooted trees over the rows of an alignment. Nothing here recurses, so they may be of any depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famhouse.analyses.subgroups.similarity import Floats, Indices


@dataclass(frozen=True)
class Phylogeny:
    """Nodes in pre-order, none with a lone child: each one's parent, the branch above it, and a tip's row.

    The root's parent and an inner node's row are -1. In `tips`, each clade is the stretch `start` to `stop`.
    """

    parent: Indices
    length: Floats
    row: Indices

    @classmethod
    def of(cls, parent: Sequence[int], length: Sequence[float], row: Sequence[int], root: int) -> "Phylogeny":
        """The tree that joins the nodes that have rows, hung from `root`. Nodes may come in any order."""
        neighbours: list[list[tuple[int, float]]] = [[] for _ in parent]
        for node, above in enumerate(parent):
            if above >= 0:
                neighbours[node].append((above, length[node]))
                neighbours[above].append((node, length[node]))
        visits: list[tuple[int, int, float]] = []
        waiting = [(root, -1, 0.0)]
        while waiting:
            visits.append(visit := waiting.pop())
            node, above, _ = visit
            waiting += [(below, node, branch) for below, branch in reversed(neighbours[node]) if below != above]

        children = [0] * (len(parent) + 1)
        for node, above, _ in reversed(visits):
            children[above] += bool(children[node] or row[node] >= 0)
        kept: list[tuple[int, float, int]] = []
        # Where a node's children attach among the kept nodes, and the length of the branches skipped on the way.
        anchors = {-1: (-1, 0.0)}
        for node, above, branch in visits:
            anchor, skipped = anchors[above]
            anchors[node] = (anchor, skipped + branch)
            if children[node] > 1 or row[node] >= 0:
                anchors[node] = (len(kept), 0.0)
                kept.append((anchor, skipped + branch if kept else 0.0, row[node]))
        return cls(*(np.array(column) for column in zip(*kept, strict=True)))

    @classmethod
    def of_linkage(cls, linkage: Floats, rows: Indices) -> "Phylogeny":
        """SciPy's dendrogram over `rows`, with each node at half of the distance between its children."""
        count = len(rows)
        parent, height = np.full(2 * count - 1, -1), np.concatenate([np.zeros(count), linkage[:, 2] / 2])
        parent[linkage[:, :2].astype(np.int64)] = np.arange(count, 2 * count - 1)[:, None]
        row = [*rows.tolist(), *[-1] * (count - 1)]
        return cls.of(parent.tolist(), (height[parent] - height).tolist(), row, 2 * count - 2)

    @cached_property
    def tips(self) -> Indices:
        """The rows, in the tree's order."""
        return self.row[self.row >= 0]

    @cached_property
    def start(self) -> Indices:
        return np.cumsum(self.row >= 0) - (self.row >= 0)

    @cached_property
    def stop(self) -> Indices:
        return self.start + self.summed_up((self.row >= 0).astype(np.float64)).astype(np.int64)

    @cached_property
    def depth(self) -> Indices:
        """1 at the root."""
        return self.summed_down(np.ones(len(self.parent))).astype(np.int64)

    def summed_up(self, values: Floats) -> Floats:
        """For each node, the sum of `values` over its clade."""
        sums, parent = values.tolist(), self.parent.tolist()
        for node in range(len(sums) - 1, 0, -1):
            sums[parent[node]] += sums[node]
        return np.array(sums)

    def summed_down(self, values: Floats) -> Floats:
        """For each node, the sum of `values` on the way from the root."""
        sums, parent = values.tolist(), self.parent.tolist()
        for node in range(1, len(sums)):
            sums[node] += sums[parent[node]]
        return np.array(sums)

    def is_rooted(self) -> bool:
        """Tree programs write an unrooted tree with three or more branches at the top."""
        return bool(np.count_nonzero(self.parent == 0) < 3)

    def rooted_at_midpoint(self) -> "Phylogeny":
        """The tree hung from the middle of the longest path between tips. Without lengths, branches count 1."""
        if len(self.tips) < 3:
            return self
        parent, row = self.parent.tolist(), self.row.tolist()
        length = self.length.clip(0) if (self.length > 0).any() else np.ones(len(row))
        # The tip farthest from any node is an end of the longest path. Hung from there, the other is deepest.
        end = int(np.where(self.row >= 0, self.summed_down(length), -1).argmax())
        hung = Phylogeny.of(parent, length.tolist(), row, end)
        distance = hung.summed_down(hung.length)
        node = int(distance.argmax())
        half = distance[node] / 2
        while distance[hung.parent[node]] > half * (1 - 1e-9):
            node = int(hung.parent[node])

        parent, lengths, row = hung.parent.tolist(), hung.length.tolist(), hung.row.tolist()
        if distance[node] < half * (1 + 1e-9):
            return Phylogeny.of(parent, lengths, row, node)
        parent.append(parent[node])
        lengths.append(half - distance[parent[node]])
        parent[node], lengths[node] = len(row), distance[node] - half
        return Phylogeny.of(parent, lengths, [*row, -1], len(row))

    def with_guests(self, host: Indices) -> "Phylogeny":
        """The tree over all rows: each that it lacks becomes a sister of the tip of its `host` row."""
        node_of = np.zeros(len(host), np.int64)
        node_of[self.tips] = np.flatnonzero(self.row >= 0)
        parent = [*self.parent.tolist(), *node_of[host].tolist()]
        length = [*self.length.tolist(), *[0.0] * len(host)]
        return Phylogeny.of(parent, length, [*[-1] * len(self.row), *range(len(host))], 0)

    def pruned(self, rows: Indices) -> "Phylogeny":
        """The tree that joins some of the rows."""
        row = np.where(np.isin(self.row, rows), self.row, -1)
        return Phylogeny.of(self.parent.tolist(), self.length.tolist(), row.tolist(), 0)
