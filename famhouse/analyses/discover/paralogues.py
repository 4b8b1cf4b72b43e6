"""Splits subgroups further where a gene was duplicated.

An alignment alone cannot tell young paralogues from drift, but genomes can: two clades that occur in the same
genomes arose by duplication. This is the species-overlap rule.
"""

from collections.abc import Sequence

import numpy as np

from famhouse.analyses.subgroups.auto import Forks, cut, dendrogram
from famhouse.analyses.subgroups.sample import draw_sample
from famhouse.analyses.subgroups.similarity import Codes, Indices


def find_subfamilies(codes: Codes, genomes: Sequence[Sequence[str]], least: int, seed: int = 0) -> Indices:
    """A label from 0 for each row, given the genomes that have it.

    A fork splits its subgroup if it holds two thirds of it, and its two clades share at least `least` genomes and
    half of the genomes of each. Duplications within one lineage are left alone.
    """
    sample = draw_sample(codes, seed)
    tree = dendrogram(sample)
    subgroups = cut(codes, sample, tree)[0]

    found_in: list[set[str]] = [set() for _ in tree.rows]
    tip_of = dict(zip(tree.tips.tolist(), np.flatnonzero(tree.is_tip).tolist(), strict=True))
    for host, names in zip(sample.host.tolist(), genomes, strict=True):
        found_in[tip_of[host]].update(names)
    duplications = []
    for node, left, right in sorted(Forks.of(tree).triples(), reverse=True):
        one, other = found_in[left], found_in[right]
        if len(one & other) >= max(least, len(one) / 2, len(other) / 2):
            duplications.append((node, left, right))
        found_in[node], found_in[left], found_in[right] = one | other, set(), set()

    # In the tree's order, so that a clade is a slice.
    labels = subgroups[sample.rows[tree.tips]]
    for node, left, right in reversed(duplications):
        clade = labels[tree.start[node] : tree.stop[node]]
        if (clade == clade[0]).all() and 3 * len(clade) >= 2 * np.count_nonzero(labels == clade[0]):
            for side in (left, right):
                labels[tree.start[side] : tree.stop[side]] = len(codes) + side
    of_host = labels[np.argsort(tree.tips)][sample.host]
    is_with_its_host = subgroups == subgroups[sample.rows[sample.host]]
    return np.unique(np.where(is_with_its_host, of_host, subgroups), return_inverse=True)[1]
