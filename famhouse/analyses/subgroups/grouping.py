"""Groups an alignment by either method. Like the modules that it calls, it knows nothing of the warehouse."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.subgroups.auto import cut, dendrogram
from famhouse.analyses.subgroups.automata import Levels, subgrouping_automata
from famhouse.analyses.subgroups.representatives import members_by_label, representative
from famhouse.analyses.subgroups.sample import Sample, draw_sample
from famhouse.analyses.subgroups.similarity import Codes, Indices, nearest, pack
from famhouse.methods.trees import Tree, neighbour_joining


@dataclass(frozen=True)
class Grouping:
    """Each row's label and roles, a rooted tree over all rows, and for `automata` its curves."""

    labels: Indices
    is_dropout: NDArray[np.bool_]
    is_representative: NDArray[np.bool_]
    tree: Tree
    levels: Levels | None


def group_alignment(
    codes: Codes, method: Literal["auto", "automata"] = "auto", tree: Tree | None = None, seed: int = 0
) -> Grouping:
    """The subgroups of an alignment. `tree` is rooted, and may lack rows; `auto` only passes it on."""
    tree = tree and _completed(tree, codes)
    levels = None
    if method == "automata":
        if tree is None:
            sample = draw_sample(codes, seed)
            tree = _over_all_rows(neighbour_joining(sample.distances).rooted_at_midpoint(), sample)
        labels, is_dropout, levels = subgrouping_automata(codes, tree)
    else:
        sample = draw_sample(codes, seed)
        clades = dendrogram(sample)
        labels, is_dropout = cut(codes, sample, clades)
        tree = tree or _over_all_rows(clades, sample)

    is_representative = np.zeros(len(codes), np.bool_)
    is_representative[[representative(codes, rows) for rows in members_by_label(labels)]] = True
    return Grouping(labels, is_dropout, is_representative, tree, levels)


def _over_all_rows(tree: Tree, sample: Sample) -> Tree:
    """A tree of the sample as one of the alignment."""
    return tree.renumbered(sample.rows).with_guests(sample.rows[sample.host])


def _completed(tree: Tree, codes: Codes) -> Tree:
    """The tree with each row that it lacks beside the tip that is most like it."""
    host, tips = np.arange(len(codes)), np.sort(tree.tips)
    if len(tips) == len(host):
        return tree
    guests = np.setdiff1d(host, tips)
    host[guests] = tips[nearest(pack(codes[guests]), pack(codes[tips]))[0]]
    return tree.with_guests(host)
