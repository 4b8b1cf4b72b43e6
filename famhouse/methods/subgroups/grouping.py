"""Groups an alignment by either method."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from famhouse.methods.arrays import Codes, Flags, Indices
from famhouse.methods.sample import Sample, draw_sample
from famhouse.methods.similarity import nearest, pack
from famhouse.methods.subgroups.auto import cut, dendrogram
from famhouse.methods.subgroups.automata import Levels, subgrouping_automata
from famhouse.methods.subgroups.forks import Genomes
from famhouse.methods.subgroups.representatives import are_representatives
from famhouse.methods.trees import Tree, neighbour_joining


@dataclass(frozen=True)
class Grouping:
    """Each row's label and roles, a rooted tree over all rows, and for `automata` its curves."""

    labels: Indices
    is_dropout: Flags
    is_representative: Flags
    tree: Tree
    levels: Levels | None


def group_alignment(
    codes: Codes,
    method: Literal["auto", "automata"] = "auto",
    tree: Tree | None = None,
    seed: int = 0,
    genomes: Genomes = (),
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
        labels, is_dropout = cut(codes, sample, clades, genomes)
        tree = tree or _over_all_rows(clades, sample)
    return Grouping(labels, is_dropout, are_representatives(codes, labels), tree, levels)


def _over_all_rows(tree: Tree, sample: Sample) -> Tree:
    """A tree of the sample as one of the alignment."""
    return tree.renumbered(sample.rows).with_attached(sample.rows[sample.host])


def _completed(tree: Tree, codes: Codes) -> Tree:
    """The tree with each row that it lacks beside the tip that is most like it."""
    host, tips = np.arange(len(codes)), np.sort(tree.tips)
    if len(tips) == len(host):
        return tree
    guests = np.setdiff1d(host, tips)
    host[guests] = tips[nearest(pack(codes[guests]), pack(codes[tips]))[0]]
    return tree.with_attached(host)
