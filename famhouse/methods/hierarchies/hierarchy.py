"""A tree with sequences at its nodes, and the edits that a search makes to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famhouse.methods.arrays import Flags, Floats, Indices
from famhouse.methods.trees import Topology, pre_order

ROOT, REJECTED = 0, -1


@dataclass(frozen=True)
class Hierarchy(Topology):
    """`nodes` is the node of each sequence, or REJECTED."""

    nodes: Indices

    @classmethod
    def bare(cls, sequences: int) -> "Hierarchy":
        """The root alone, with every sequence."""
        return cls((-1,), np.full(sequences, ROOT))

    @classmethod
    def flat(cls, groups: Indices) -> "Hierarchy":
        """One level. Group g, from 0, is node g + 1; the sequences of group -1 stay at the root."""
        return cls((-1, *[ROOT] * (int(groups.max()) + 1)), np.asarray(groups, np.int64) + 1)

    @classmethod
    def ordered(cls, parents: Sequence[int | None], nodes: Indices) -> "Hierarchy":
        """The hierarchy of a tree in any numbering with its root at 0. A node whose parent is None is dropped."""
        order = pre_order(parents)
        # The extra last place maps REJECTED, and the root's parent, to itself.
        numbers = np.full(len(parents) + 1, REJECTED)
        numbers[order] = np.arange(len(order))
        return cls(tuple(numbers[np.array([parents[node] for node in order])].tolist()), numbers[nodes])

    @cached_property
    def leaves(self) -> list[int]:
        """The nodes without children, other than the root."""
        return [node for node in range(1, len(self)) if not self.children[node]]

    @cached_property
    def sizes(self) -> Indices:
        """The number of each node's own sequences."""
        return np.bincount(self.nodes + 1, minlength=len(self) + 1)[1:]

    @cached_property
    def subtree_sizes(self) -> Indices:
        return self.over_subtrees(self.sizes)

    def ancestor(self, row: int, depth: int) -> int:
        """The deepest node above a sequence that is no deeper than `depth`; the root for a reject."""
        node = max(int(self.nodes[row]), ROOT)
        while self.depths[node] > depth:
            node = self.parents[node]
        return node

    def own(self, node: int) -> Indices:
        """The sequences of the node itself."""
        return np.flatnonzero(self.nodes == node)

    def within(self, node: int) -> Indices:
        """The sequences of a node's subtree."""
        return np.flatnonzero((self.nodes >= node) & (self.nodes < self.ends[node]))

    def overlaps(self, other: "Hierarchy") -> Floats:
        """By subtree here and subtree there: the sequences that they share, as a part of the larger."""
        table = np.zeros((len(self) + 1, len(other) + 1), np.int64)
        np.add.at(table, (self.nodes, other.nodes), 1)
        shared = other.over_subtrees(self.over_subtrees(table[:-1, :-1]).T).T
        larger = np.maximum.outer(self.subtree_sizes, other.subtree_sizes)
        return np.asarray(shared / np.maximum(larger, 1))

    def largest_first(self) -> "Hierarchy":
        """With each node's children in the order of their size."""
        order = np.argsort(-self.subtree_sizes, kind="stable")
        numbers = np.append(np.argsort(order), -1)
        return self.ordered(numbers[np.array(self.parents)[order]].tolist(), numbers[self.nodes])

    def with_sequences(self, rows: Indices, nodes: Indices | int) -> "Hierarchy":
        """The same tree, with some sequences moved."""
        moved = self.nodes.copy()
        moved[rows] = nodes
        return Hierarchy(self.parents, moved)

    def with_leaves(self, parent: int, *groups: Indices) -> "Hierarchy":
        """With a new leaf for each group of sequences, wherever those were."""
        nodes = self.nodes.copy()
        for leaf, rows in enumerate(groups, len(self)):
            nodes[rows] = leaf
        return self.ordered([*self.parents, *[parent] * len(groups)], nodes)

    def keeping(self, is_kept: Flags) -> "Hierarchy":
        """With only the root and some nodes. The others' sequences and children go to their nearest kept ancestors."""
        parents, heirs = [-1], [ROOT]
        for parent, stays in zip(self.parents[1:], is_kept[1:].tolist(), strict=True):
            heirs.append(len(parents) if stays else heirs[parent])
            parents += [heirs[parent]] * stays
        return Hierarchy(tuple(parents), np.array([*heirs, REJECTED])[self.nodes])

    def without(self, node: int) -> "Hierarchy":
        """Without a node. Its sequences and children go to its parent."""
        return self.keeping(np.arange(len(self)) != node)

    def flattened(self) -> "Hierarchy":
        """With every node that has sequences of its own directly under the root."""
        return Hierarchy((-1, *[ROOT] * (len(self) - 1)), self.nodes).keeping(self.sizes > 0)

    def grafted(self, donor: "Hierarchy", top: int, parent: int) -> "Hierarchy":
        """With a copy of another hierarchy's subtree under `parent`, which takes its sequences from here."""
        shift, rows = len(self) - top, donor.within(top)
        parents = [*self.parents, parent, *(above + shift for above in donor.parents[top + 1 : donor.ends[top]])]
        return self.ordered(parents, self.with_sequences(rows, donor.nodes[rows] + shift).nodes)
