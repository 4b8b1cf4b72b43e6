"""Turns a fit into rows of the score tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from famhouse.methods.arrays import Counts, Floats, Indices
from famhouse.methods.hierarchies import contributions
from famhouse.methods.hierarchies.chance import best_shuffled_llr
from famhouse.methods.hierarchies.contrast import MATCH
from famhouse.methods.hierarchies.hierarchy import REJECTED, ROOT
from famhouse.methods.hierarchies.moves import Limits
from famhouse.methods.hierarchies.scorer import Fit, Scorer
from famhouse.methods.residues import AMINO_ACIDS

Columns = dict[str, Any]
# Random groups of under about five sequences can outweigh a node's prior. Twice as many cannot.
FEW_MEMBERS = 10
_LETTERS = np.frombuffer(f"{AMINO_ACIDS}X-".encode(), np.uint8)


@dataclass(frozen=True)
class Report:
    """A fit with the names of its parts. `labelled` is the fit before optimizing, if `fit` is optimized."""

    scorer: Scorer
    fit: Fit
    hierarchy: str
    alignment: str
    nodes: Sequence[str]
    members: Sequence[str]
    # The phylum of each member as a number from 0, or UNKNOWN_PHYLUM.
    phylum_of: Indices
    labelled: Fit | None = None
    mean_llr: float | None = None
    support: Floats | None = None
    # How often a small node is shuffled, to see whether it gains more than by chance.
    shuffles: int = 19

    def tables(self) -> dict[str, pa.Table]:
        """The rows of each score table, all but `run`. Their types never vary, so many reports can be joined."""
        tables = {
            "hierarchy_llrs": self._totals(),
            "node_llrs": self._nodes(),
            "pattern_llrs": self._patterns(),
            "supergroup_llrs": self._supergroups(),
            "member_llrs": self._members(),
            "path_llrs": self._paths(),
        }
        return {
            name: pa.table({"hierarchy": pa.repeat(self.hierarchy, len(next(iter(columns.values()))))} | columns)
            for name, columns in tables.items()
        }

    def _named(self, nodes: Any) -> pa.Array:
        """The names of nodes; null for REJECTED, and for the root's parent."""
        numbers = np.asarray(nodes, np.int64)
        return self._node_names.take(pa.array(numbers, mask=numbers < 0))

    @cached_property
    def _node_names(self) -> pa.Array:
        return pa.array(self.nodes, pa.string())

    @cached_property
    def _member_names(self) -> pa.Array:
        return pa.array(self.members, pa.string())

    @cached_property
    def _counts(self) -> tuple[Counts, Counts]:
        """The counts of each node's own members, and of its subtree's."""
        tree = self.fit.hierarchy
        own = np.stack([self.scorer.count(tree.own(node)) for node in range(len(tree))])
        return own, tree.over_subtrees(own)

    @cached_property
    def _losses(self) -> list[contributions.SequenceLosses]:
        return [contributions.sequence_losses(self.scorer, self.fit, node) for node in range(len(self.nodes))]

    def _totals(self) -> Columns:
        fit, labelled = self.fit, self.labelled or self.fit
        totals = {
            "alignment": self.alignment,
            "llr": fit.llr,
            "root_llr": fit.llrs[ROOT],
            "nonroot_llr": fit.nonroot_llr,
            "labelled_llr": labelled.llr,
            "labelled_root_llr": labelled.llrs[ROOT],
            "is_optimized": self.labelled is not None,
            "nodes": len(self.nodes),
            "members": len(self.members),
            "moved": np.count_nonzero(fit.hierarchy.nodes != labelled.hierarchy.nodes),
            "rejected": np.count_nonzero(fit.hierarchy.nodes == REJECTED),
        }
        return {name: [value] for name, value in totals.items()} | {"mean_llr": _numbers([self.mean_llr])}

    def _nodes(self) -> Columns:
        fit, tree, (own, below) = self.fit, self.fit.hierarchy, self._counts
        nodes = range(len(tree))
        patterns = np.array([len(contrast.columns) for contrast in fit.contrasts])
        # Negative numbers index from the end: the last row is for rejects, and the last column for unknown phyla.
        phyla = np.zeros((len(tree) + 1, self.phylum_of.max() + 2), np.int64)
        np.add.at(phyla, (tree.nodes, self.phylum_of), 1)
        diversity = [contributions.sequence_diversity(self.scorer, tree.within(node), below[node]) for node in nodes]
        own_diversity = [
            contributions.sequence_diversity(self.scorer, tree.own(node), own[node]) if children else diversity[node]
            for node, children in enumerate(tree.children)
        ]
        columns: Columns = {
            "node": self._node_names,
            "parent": self._named(tree.parents),
            "depth": tree.depths,
            "ordinal": np.arange(len(tree)) + 1,
            "llr": fit.llrs,
            "labelled_llr": (self.labelled or fit).llrs,
            "subhierarchy_llr": [fit.llrs[node : tree.ends[node]].sum() for node in nodes],
            "patterns": patterns,
            "alpha": _numbers([contrast.alpha if len(contrast.columns) else None for contrast in fit.contrasts]),
            "is_supported": [self._is_supported(node) for node in nodes],
            "support": _numbers([None] * len(tree) if self.support is None else self.support),
            "weight": below[:, 0].sum(axis=1) / 100,
            "sequence_diversity": _numbers(diversity),
            "own_sequence_diversity": _numbers(own_diversity),
            "consensus": [row.tobytes().decode() for row in _LETTERS[contributions.consensus(below)]],
        }
        for prefix, table in (("", tree.over_subtrees(phyla[:-1])), ("own_", phyla[:-1])):
            columns[f"{prefix}members"] = table.sum(axis=1)
            columns[f"{prefix}phyla"] = np.count_nonzero(table[:, :-1], axis=1)
            columns[f"{prefix}unknown_phylum"] = table[:, -1]
        return columns

    def _is_supported(self, node: int) -> bool:
        fit = self.fit
        if fit.llrs[node] <= 0 or len(fit.contrasts[node].columns) < Limits.patterns:
            return False
        is_tested = self.shuffles and node != ROOT and fit.hierarchy.subtree_sizes[node] < FEW_MEMBERS
        return not is_tested or bool(fit.llrs[node] > best_shuffled_llr(self.scorer, fit, node, self.shuffles))

    def _patterns(self) -> Columns:
        contrasts = self.fit.contrasts
        tallies = np.concatenate([contrast.tallies for contrast in contrasts])
        shares = tallies[:, :, MATCH] / tallies.sum(axis=2)
        return {
            "node": self._named([node for node, contrast in enumerate(contrasts) for _ in contrast.columns]),
            "position": np.concatenate([contrast.columns for contrast in contrasts]) + 1,
            "residues": pa.array([each.sets.names[at] for each in contrasts for at in each.patterns], pa.string()),
            "llr": np.concatenate([contrast.llrs for contrast in contrasts]),
            "foreground_share": shares[:, 0],
            "background_share": shares[:, 1],
        }

    def _supergroups(self) -> Columns:
        ends = list(enumerate(self.fit.hierarchy.ends))
        own, below = (
            np.concatenate([contributions.group_losses(self.fit, top, counts[top:end]) for top, end in ends])
            for counts in self._counts
        )
        return {
            "supergroup": self._named([top for top, end in ends for _ in range(top, end)]),
            "node": self._named([node for top, end in ends for node in range(top, end)]),
            "node_llr": own,
            "subtree_llr": below,
        }

    def _members(self) -> Columns:
        tree = self.fit.hierarchy
        llrs, percentiles = np.zeros((2, len(self.members)))
        for node, losses in enumerate(self._losses):
            llrs[losses.rows] += losses.llrs
            own = tree.own(node)
            percentiles[own] = contributions.percentiles(llrs[own])
        return {
            "member": self._member_names,
            "node": self._named((self.labelled or self.fit).hierarchy.nodes),
            "assigned_node": self._named(tree.nodes),
            "weight": self.scorer.hundredths / 100,
            "llr": pa.array(llrs, mask=tree.nodes == REJECTED),
            "percentile": pa.array(percentiles, mask=tree.nodes == REJECTED),
        }

    def _paths(self) -> Columns:
        losses = self._losses
        return {
            "member": self._member_names.take(np.concatenate([each.rows for each in losses])),
            "node": self._named(np.repeat(np.arange(len(losses)), [len(each.rows) for each in losses])),
            "llr": np.concatenate([each.llrs for each in losses]),
            "percentile": np.concatenate([contributions.percentiles(each.llrs) for each in losses]),
            "matches": np.concatenate([each.matches for each in losses]),
        }


def _numbers(values: Any) -> pa.Array:
    """Numbers that may all be null."""
    return pa.array(values, pa.float64())
