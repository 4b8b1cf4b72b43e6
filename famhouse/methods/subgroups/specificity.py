"""The residues of each subgroup by column, and the columns that tell the subgroups apart."""

from collections.abc import Sequence

import numpy as np

from famhouse.methods.arrays import Codes, Floats, Indices
from famhouse.methods.counts import BLANK, count_residues
from famhouse.methods.similarity import residue_similarity
from famhouse.methods.weights import henikoff_weights


def frequencies(codes: Codes, groups: Sequence[Indices]) -> Floats:
    """By group, column and residue: its share of the group's Henikoff weight. What is missing from 1 is gaps."""
    found = []
    for rows in groups:
        weights = np.ceil(henikoff_weights(np.ascontiguousarray(codes[rows])) * 1e9).astype(np.int32)
        counts = count_residues(np.minimum(codes[rows], BLANK), np.arange(len(rows)), weights)
        found.append(counts[:, :BLANK] / weights.sum())
    return np.array(found)


def letter_heights(shares: Floats) -> Floats:
    """The bits of each letter in a sequence logo (Schneider and Stephens 1990): its share of log2(20) - entropy.

    Gaps lower the stack in proportion.
    """
    among_residues = shares / np.maximum(shares.sum(axis=-1, keepdims=True), 1e-12)
    entropy = -(among_residues * np.log2(among_residues + 1e-12)).sum(axis=-1, keepdims=True)
    return np.asarray(shares * (np.log2(20) - entropy))


def specificity(shares: Floats, sizes: Indices) -> Floats:
    """By column, from 0 to 1: how alike residues are within groups, times how unlike they are between them.

    This is the idea of GroupSim (Capra and Singh 2008). Two groups count by the product of their sizes. A lone group
    gets its conservation.
    """
    overlaps = np.einsum("gjr,hjr->ghj", shares @ residue_similarity(), shares)
    within = np.einsum("ggj->gj", overlaps)
    if len(shares) == 1:
        return np.asarray(within[0])
    one, other = np.triu_indices(len(shares), 1)
    both = np.sqrt(within[one] * within[other])
    return np.asarray(np.average(both * (both - overlaps[one, other]), axis=0, weights=sizes[one] * sizes[other]))
