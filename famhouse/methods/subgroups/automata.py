"""`--method automata`: Subgrouping Automata (Seo et al. 2014, Computational Biology and Chemistry 48:64).

The root is level 1, and the subgroups of level i are the clades of the inner nodes at depth i. ASS(i) is the
mean over them of their mean pairwise similarity SS. With var and n taken over all pairs inside them,

    t(i) = (ASS(i) - ASS(i - 1)) / sqrt(var(i) / n(i) + var(i - 1) / n(i - 1))

and the tree is cut at the level of the largest t. Tips that branch off above the cut are dropouts.
"""

from dataclasses import dataclass

import numpy as np

from famhouse.methods.arrays import Codes, Flags, Floats, Indices, members_by_label
from famhouse.methods.similarity import Packed, pack_classes, similarity_sums
from famhouse.methods.subgroups.representatives import representative
from famhouse.methods.trees import Tree

# Away from the chosen level, a larger clade is self-scored on so many members, evenly spread along the tree.
# Otherwise a ladder of a tree would cost its rows squared times its columns.
MAX_SCORED = 500


@dataclass(frozen=True)
class Levels:
    """The paper's curves, from level 1 on. A value that is not defined is NaN."""

    subgroups: Indices
    ass: Floats
    ass_representatives: Floats
    t_value: Floats
    chosen: int

    def threshold(self) -> float:
        """The similarity at which ASS and ASS of representatives cross nearest to the chosen level, or NaN."""
        lead = self.ass - self.ass_representatives
        (crossings,) = np.nonzero((lead[:-1] * lead[1:] <= 0) & (lead[:-1] != lead[1:]))
        if not len(crossings):
            return np.nan
        places = crossings + lead[crossings] / (lead[crossings] - lead[crossings + 1])
        return float(np.interp(places[np.abs(places + 1 - self.chosen).argmin()], np.arange(len(lead)), self.ass))


def subgrouping_automata(codes: Codes, tree: Tree) -> tuple[Indices, Flags, Levels]:
    """Each row's label, whether it is a dropout, and the curves. The tree must hold every row."""
    if len(codes) == 1:
        nothing = np.full(1, np.nan)
        return np.zeros(1, np.int64), np.zeros(1, np.bool_), Levels(np.ones(1, np.int64), nothing, nothing, nothing, 1)
    packed = pack_classes(codes)
    subgroups, ass, t_value = _curves(packed[tree.tips], tree)
    chosen = 1 if np.isnan(t_value).all() else int(np.nanargmax(t_value)) + 1

    labels, is_dropout = np.empty(len(codes), np.int64), np.empty(len(codes), np.bool_)
    levels = np.array(tree.depths) + 1
    labels[tree.tips], is_dropout[tree.tips] = np.array(tree.parents)[tree.is_tip], levels[tree.is_tip] <= chosen
    for node in np.flatnonzero((levels == chosen) & ~tree.is_tip).tolist():
        labels[tree.clade(node)] = node
    among = _among_representatives(codes, packed, tree, chosen)
    return labels, is_dropout, Levels(subgroups, ass, among, t_value, chosen)


def _curves(packed: Packed, tree: Tree) -> tuple[Indices, Floats, Floats]:
    """Each level's number of subgroups, ASS and t. Every pair is compared once, at the node that joins it."""
    joined = np.zeros((len(tree), 2))
    start, stop = tree.start.tolist(), tree.stop.tolist()
    for node, above in enumerate(tree.parents):
        if node and stop[node] < stop[above]:
            joined[above] += similarity_sums(packed[start[node] : stop[node]], packed[stop[node] : stop[above]], False)
    is_inner = ~tree.is_tip
    level, size = np.array(tree.depths)[is_inner], (tree.stop - tree.start)[is_inner]
    pairs = size * (size - 1) / 2
    total, squares = (tree.over_subtrees(sums)[is_inner] for sums in joined.T)

    subgroups = np.bincount(level)
    ass = np.bincount(level, total / pairs) / subgroups
    n, total, squares = (np.bincount(level, values).astype(np.float64) for values in (pairs, total, squares))
    with np.errstate(divide="ignore", invalid="ignore"):
        # Rounded, so that equal similarities have no variance. One pair has no sample variance.
        variance = np.where(n > 1, (squares / n - (total / n) ** 2).round(14).clip(0) * n / (n - 1), np.nan)
        t_value = np.diff(ass) / np.sqrt((variance / n)[1:] + (variance / n)[:-1])
    return subgroups, ass, np.concatenate([[np.nan], np.where(np.isfinite(t_value), t_value, np.nan)])


def _among_representatives(codes: Codes, packed: Packed, tree: Tree, chosen: int) -> Floats:
    """For each level, the mean SS among the representatives of its subgroups and of its groups of dropouts."""
    hanging = {
        tree.parents[tips[0]]: tree.rows[tips] for tips in members_by_label(np.where(tree.is_tip, tree.parents, -1))[1:]
    }
    dropouts, dropped, among_dropouts, means = np.empty_like(packed), 0, 0.0, []
    for level, nodes in enumerate(members_by_label(np.where(tree.is_tip, -1, tree.depths))[1:], 1):
        clades = [tree.clade(node) for node in nodes]
        if level != chosen:
            clades = [rows[:: -(-len(rows) // MAX_SCORED)] for rows in clades]
        leaders = packed[[representative(codes, rows) for rows in clades]]
        count = dropped + len(leaders)
        total = among_dropouts + _added(leaders, dropouts[:dropped])
        means.append(total / (count * (count - 1) / 2) if count > 1 else np.nan)

        falling = packed[[representative(codes, hanging[node]) for node in nodes.tolist() if node in hanging]]
        among_dropouts += _added(falling, dropouts[:dropped])
        dropouts[dropped : dropped + len(falling)] = falling
        dropped += len(falling)
    return np.array(means)


def _added(new: Packed, old: Packed) -> float:
    """What new rows add to the sum of SS over all pairs."""
    return similarity_sums(new, new, True)[0] + similarity_sums(new, old, False)[0]
