"""Rooted trees as arrays in pre-order, and their inference from distances. Nothing here recurses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from famhouse.methods.arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class Topology:
    """Nodes in pre-order, so the root is node 0 and a subtree is a range of numbers. The root's parent is -1."""

    parents: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.parents)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for node in range(1, len(self)):
            children[self.parents[node]].append(node)
        return children

    @cached_property
    def ends(self) -> list[int]:
        """The subtree of node h is `range(h, ends[h])`."""
        ends = list(range(1, len(self) + 1))
        for node in range(len(self) - 1, 0, -1):
            ends[self.parents[node]] = max(ends[self.parents[node]], ends[node])
        return ends

    @cached_property
    def depths(self) -> list[int]:
        """The number of branches between each node and the root."""
        depths = [0]
        for parent in self.parents[1:]:
            depths.append(depths[parent] + 1)
        return depths

    def over_subtrees(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of `values` over its subtree."""
        if values.dtype.kind != "f":
            totals = np.concatenate([np.zeros_like(values[:1]), np.cumsum(values, axis=0, dtype=values.dtype)])
            return np.asarray(totals[self.ends] - totals[:-1])
        # Differences of running totals would lose the last digits of small subtrees.
        sums = list(values)
        for node in range(len(self) - 1, 0, -1):
            sums[self.parents[node]] = sums[self.parents[node]] + sums[node]
        return np.array(sums)

    def over_ancestors(self, values: Floats) -> Floats:
        """For each node, the sum of `values` over itself and its ancestors."""
        sums = values.tolist()
        for node in range(1, len(self)):
            sums[node] += sums[self.parents[node]]
        return np.array(sums)


@dataclass(frozen=True)
class Tree(Topology):
    """A phylogeny over numbered rows, such as those of an alignment or of a matrix of distances.

    For each node: the length of the branch above it, NaN if unknown; its row, -1 at an inner node; and its number
    among the nodes that the tree was made from. In `tips`, each clade is the stretch from `start` to `stop`.
    """

    lengths: Floats
    rows: Indices
    origins: Indices

    @classmethod
    def of(cls, parents: Sequence[int], lengths: Sequence[float], rows: Sequence[int], root: int = 0) -> "Tree":
        """The tree that joins the nodes that have rows, rooted at `root`, without nodes that have a lone child.

        Nodes may come in any order.
        """
        neighbours: list[list[tuple[int, float]]] = [[] for _ in parents]
        for node, above in enumerate(parents):
            if above >= 0:
                neighbours[node].append((above, lengths[node]))
                neighbours[above].append((node, lengths[node]))
        visits: list[tuple[int, int, float]] = []
        waiting = [(root, -1, 0.0)]
        while waiting:
            visits.append(visit := waiting.pop())
            node, above, _ = visit
            waiting += [(below, node, branch) for below, branch in reversed(neighbours[node]) if below != above]

        children = [0] * (len(parents) + 1)
        for node, above, _ in reversed(visits):
            children[above] += bool(children[node] or rows[node] >= 0)
        kept: list[tuple[int, float, int, int]] = []
        # Where a node's children attach among the kept nodes, and the length of the branches skipped on the way.
        anchors = {-1: (-1, 0.0)}
        for node, above, branch in visits:
            anchor, skipped = anchors[above]
            anchors[node] = (anchor, skipped if math.isnan(branch) else skipped + branch)
            if children[node] > 1 or rows[node] >= 0:
                anchors[node] = (len(kept), 0.0)
                kept.append((anchor, skipped + branch if kept else 0.0, rows[node], node))
        new_parents, *columns = zip(*kept, strict=True)
        return cls(new_parents, *map(np.array, columns))

    @classmethod
    def of_named(cls, nodes: Sequence[tuple[int | None, float | None, str | None]], names: Sequence[str]) -> "Tree":
        """The tree of some (parent, length, tip's name), root first. A tip's row is its place among `names`."""
        place = {name: row for row, name in enumerate(names)}
        parents = [-1 if parent is None else parent for parent, _, _ in nodes]
        return cls.of(parents, [node[1] or 0.0 for node in nodes], [place.get(node[2] or "", -1) for node in nodes])

    @classmethod
    def as_given(cls, parents: Sequence[int], lengths: Sequence[float]) -> "Tree":
        """The tree of nodes that are in pre-order already, with none left out. A tip's row is its node."""
        nodes = np.arange(len(parents))
        return cls(tuple(parents), np.array(lengths), np.where(np.isin(nodes, parents), -1, nodes), nodes)

    @cached_property
    def is_tip(self) -> Flags:
        return self.rows >= 0

    @cached_property
    def tips(self) -> Indices:
        """The rows, in the tree's order."""
        return self.rows[self.is_tip]

    @cached_property
    def start(self) -> Indices:
        return np.cumsum(self.is_tip) - self.is_tip

    @cached_property
    def stop(self) -> Indices:
        return np.asarray(self.start + self.over_subtrees(self.is_tip.astype(np.int64)))

    def clade(self, node: int) -> Indices:
        """The rows below a node."""
        return self.tips[self.start[node] : self.stop[node]]

    def labels(self, names: Sequence[str]) -> list[str | None]:
        """For each node, the name of its row."""
        return [names[row] if row >= 0 else None for row in self.rows.tolist()]

    def is_uniform(self, values: np.ndarray) -> Flags:
        """For each node, whether its tips all have one value. `values` are in the order of `tips`."""
        stretches = np.concatenate([[0], np.cumsum(values[1:] != values[:-1])])
        return np.asarray(stretches[self.start] == stretches[self.stop - 1])

    def is_rooted(self) -> bool:
        """Tree programs write an unrooted tree with three or more branches at the top."""
        return self.parents.count(0) < 3

    def usable_lengths(self) -> Floats:
        """None below 0; and if none is above, 1 for each branch."""
        return np.nan_to_num(self.lengths).clip(0) if (self.lengths > 0).any() else np.sign(np.arange(len(self))) * 1.0

    def rooted_at_midpoint(self) -> "Tree":
        """The tree rooted at the middle of the longest path between tips. Without lengths, branches count 1."""
        if len(self.tips) < 3:
            return self
        usable = self.usable_lengths()
        # The tip farthest from any node is an end of the longest path. Rooted there, the other end is deepest.
        end = int(np.where(self.is_tip, self.over_ancestors(usable), -1).argmax())
        hung = Tree.of(self.parents, usable.tolist(), self.rows.tolist(), end)
        distance = hung.over_ancestors(hung.lengths)
        node = int(distance.argmax())
        half = distance[node] / 2
        while distance[hung.parents[node]] > half * (1 - 1e-9):
            node = hung.parents[node]
        if distance[node] < half * (1 + 1e-9):
            return Tree.of(hung.parents, hung.lengths.tolist(), hung.rows.tolist(), node)
        return hung.rooted_above(node, distance[node] - half)

    def rooted_above(self, node: int, height: float) -> "Tree":
        """The tree rooted on the branch above a node, so far from that node."""
        parents, lengths = [*self.parents, self.parents[node]], [*self.lengths.tolist(), self.lengths[node] - height]
        parents[node], lengths[node] = len(self), height
        return Tree.of(parents, lengths, [*self.rows.tolist(), -1], len(self))

    def with_attached(self, host: Indices) -> "Tree":
        """The tree over all rows: each that it lacks becomes a sister of the tip of its `host` row."""
        node_of = np.zeros(len(host), np.int64)
        node_of[self.tips] = np.flatnonzero(self.is_tip)
        lengths = [*self.lengths.tolist(), *[0.0] * len(host)]
        return Tree.of([*self.parents, *node_of[host].tolist()], lengths, [*[-1] * len(self), *range(len(host))])

    def renumbered(self, rows: Indices) -> "Tree":
        """The tree with row `rows[r]` in place of each row r. Tips that get -1 are pruned; distances are kept."""
        return Tree.of(self.parents, self.lengths.tolist(), np.where(self.is_tip, rows[self.rows], -1).tolist())

    def pruned(self, rows: Indices | Sequence[int]) -> "Tree":
        """The tree that joins some of the rows."""
        every = np.arange(self.rows.max() + 1)
        return self.renumbered(np.where(np.isin(every, rows), every, -1))

    def layout(self) -> tuple[Floats, Floats]:
        """Each node's place in a phylogram: its distance from the root, and its line. Tips are on lines 0, 1, ..."""
        lines = self.start.astype(np.float64)
        for node in reversed(np.flatnonzero(~self.is_tip).tolist()):
            lines[node] = (lines[self.children[node][0]] + lines[self.children[node][-1]]) / 2
        return self.over_ancestors(self.usable_lengths()), lines


def pre_order(parents: Sequence[int | None]) -> list[int]:
    """The nodes that descend from node 0, each before its children, and those in the order of their numbers."""
    children: list[list[int]] = [[] for _ in parents]
    for node in range(len(parents) - 1, 0, -1):
        if (parent := parents[node]) is not None:
            children[parent].append(node)
    order, waiting = [], [0]
    while waiting:
        order.append(node := waiting.pop())
        waiting += children[node]
    return order


def average_linkage(distances: Floats, *, weighted: bool = False) -> Tree:
    """The UPGMA tree, or the WPGMA tree. A node's height is half of the distance between its children."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    count, method = len(distances), "weighted" if weighted else "average"
    merges = linkage(squareform(distances, checks=False), method) if count > 1 else np.zeros((0, 4))
    pairs, heights = np.sort(merges[:, :2]).astype(np.int64).tolist(), [0.0] * count + (merges[:, 2] / 2).tolist()
    # Each node in pre-order, as its parent's place, its branch's length, and its number in the linkage.
    nodes: list[tuple[int, float, int]] = []
    waiting = [(-1, 0.0, 2 * count - 2)]
    while waiting:
        nodes.append(visit := waiting.pop())
        if (node := visit[2]) >= count:
            waiting += [(len(nodes) - 1, heights[node] - heights[child], child) for child in pairs[node - count][::-1]]
    parents, lengths, origins = zip(*nodes, strict=True)
    return Tree(parents, np.array(lengths), np.where(np.array(origins) < count, origins, -1), np.array(origins))


def neighbour_joining(distances: Floats) -> Tree:
    """The unrooted tree by neighbour joining (Saitou and Nei 1987)."""
    from skbio import DistanceMatrix
    from skbio.tree import nj

    return _star(distances) if len(distances) < 3 else _converted(nj(DistanceMatrix(distances, validate=False)))


def minimum_evolution(distances: Floats) -> Tree:
    """The unrooted tree by balanced minimum evolution with NNI moves (FastME; Desper and Gascuel 2002)."""
    from skbio import DistanceMatrix
    from skbio.tree import bme, nni

    if len(distances) < 3 or not distances.any():
        return _star(distances)
    matrix = DistanceMatrix(distances)
    return _converted(nni(bme(matrix), matrix) if len(distances) > 3 else bme(matrix))


def _star(distances: Floats) -> Tree:
    count = len(distances)
    return Tree.of([-1, *[0] * count], [0.0, *[distances.max() / 2] * count], [-1, *range(count)])


def _converted(top: Any) -> Tree:
    """A tree of scikit-bio's whose tips are named by their rows."""
    nodes = list(top.preorder())
    number = {id(node): place for place, node in enumerate(nodes)}
    return Tree.of(
        [number.get(id(node.parent), -1) for node in nodes],
        [node.length or 0.0 for node in nodes],
        [int(node.name) if node.is_tip() else -1 for node in nodes],
    )
