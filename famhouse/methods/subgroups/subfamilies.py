"""Finds the subfamilies of a family across genomes, and tests each by permutation.

An alignment alone cannot tell young paralogues from drift, so subgroups are split further by the species-overlap
rule: two clades that occur in the same genomes arose by duplication. The groups are far smaller than the hierarchy
method asks of a node, so each one's LLR is compared with those that it gets when every column is shuffled.
"""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from famhouse.methods.arrays import Codes, Flags, Floats, Indices
from famhouse.methods.hierarchies.chance import best_shuffled_llr
from famhouse.methods.hierarchies.hierarchy import Hierarchy
from famhouse.methods.hierarchies.scorer import Scorer
from famhouse.methods.sample import draw_sample
from famhouse.methods.subgroups.auto import cut, dendrogram
from famhouse.methods.subgroups.forks import Forks, Genomes, genome_counts
from famhouse.methods.subgroups.representatives import are_representatives


@dataclass(frozen=True)
class Subfamilies:
    """For each row: its subfamily or -1, whether it is the representative, and the subfamily's best shuffled LLR."""

    labels: Indices
    is_representative: Flags
    shuffled_llrs: Floats
    scorer: Scorer


def supported_subfamilies(
    codes: Codes, genomes: Genomes, min_size: int, shuffles: int, seed: int
) -> Subfamilies | None:
    """None unless two subfamilies of `min_size` rows score above zero and above all of their shuffled LLRs."""
    found = find_subfamilies(codes, genomes, min_size, seed)
    is_large = np.bincount(found) >= min_size
    if is_large.sum() < 2:
        return None
    labels, scorer = np.where(is_large, is_large.cumsum() - 1, -1)[found], Scorer(codes)
    llrs, shuffled = against_shuffled(scorer, labels, shuffles, seed)
    is_supported = llrs > np.maximum(shuffled, 0)
    if is_supported.sum() < 2:
        return None
    labels[~is_supported[labels]] = -1
    return Subfamilies(labels, are_representatives(codes, found) & (labels >= 0), shuffled[labels], scorer)


def find_subfamilies(codes: Codes, genomes: Genomes, min_size: int, seed: int = 0) -> Indices:
    """A label from 0 for each row, given the genomes that have it.

    A fork splits its subgroup if it holds two thirds of it, and its two clades share at least `min_size` genomes and
    half of the genomes of each. Duplications within one lineage are left alone.
    """
    sample = draw_sample(codes, seed)
    tree = dendrogram(sample)
    subgroups = cut(codes, sample, tree, genomes)[0]

    (shared, one, other), forks = genome_counts(sample, tree, genomes).T, Forks.of(tree).triples()
    duplications = compress(forks, shared >= np.maximum(min_size, np.maximum(one, other) / 2))

    # In the tree's order, so that a clade is a slice.
    labels = subgroups[sample.rows[tree.tips]]
    for node, left, right in duplications:
        clade = labels[tree.start[node] : tree.stop[node]]
        if (clade == clade[0]).all() and 3 * len(clade) >= 2 * np.count_nonzero(labels == clade[0]):
            for side in (left, right):
                labels[tree.start[side] : tree.stop[side]] = len(codes) + side
    of_host = labels[np.argsort(tree.tips)][sample.host]
    is_with_its_host = subgroups == subgroups[sample.rows[sample.host]]
    return np.unique(np.where(is_with_its_host, of_host, subgroups), return_inverse=True)[1]


def against_shuffled(scorer: Scorer, labels: Indices, shuffles: int, seed: int) -> tuple[Floats, Floats]:
    """For each label from 0: its LLR, and if that is above zero, the highest that it has in shuffled alignments."""
    fit = scorer.fit(Hierarchy.flat(labels))
    shuffled = np.zeros(len(fit.hierarchy))
    for node in 1 + np.flatnonzero(fit.llrs[1:] > 0):
        shuffled[node] = best_shuffled_llr(scorer, fit, int(node), shuffles, seed)
    return fit.llrs[1:], shuffled[1:]
