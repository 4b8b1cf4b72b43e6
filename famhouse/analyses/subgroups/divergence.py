"""Measures how far two sister clades differ at the columns that each of them conserves.

Drift changes the columns that vary anyway. A change of function also changes those that do not: the type II
functional divergence of Gu.
"""

from functools import cache

import numpy as np

from famhouse.analyses.subgroups.similarity import Codes, Floats, Indices
from famhouse.core.jit import kernel
from famhouse.methods.residues import UNKNOWN, blosum62
from famhouse.methods.trees import Tree

ANY_RESIDUE = (1 << 20) - 1


def conserved_shifts(codes: Codes, weights: Floats, tree: Tree) -> Floats:
    """For each node of a binary tree, the shift from 0 to 1 between its two clades; 0 at tips.

        shift = sum_j d_j / (1 + k_j)  /  sum_j 1 / (1 + k_j)

    over the columns j that most of both clades fill. k_j counts the substitutions within the two clades, by
    Fitch's parsimony, so 1 + k_j is in proportion to the column's posterior rate under an exponential prior.
    d_j is 1 less the cosine between the clades' residue frequencies, with BLOSUM62's odds as inner product.
    `codes` and `weights` are in the order of the tree's tips.
    """
    return _shifts(np.ascontiguousarray(codes), weights, tree.start, tree.stop, _likeness())


@cache
def _likeness() -> Floats:
    odds = 2 ** (blosum62()[:20, :20] / 2)
    likeness: Floats = odds / np.sqrt(np.outer(odds.diagonal(), odds.diagonal()))
    return likeness


@kernel
def _shifts(codes: Codes, weights: Floats, start: Indices, stop: Indices, likeness: Floats) -> Floats:
    nodes = len(start)
    shifts, slowness = np.zeros(nodes), np.zeros(nodes)
    # What one column's pass knows of each clade: its residues, Fitch's set, its substitutions, and
    # by how much weight its residues outnumber its gaps.
    counts, smoothed = np.zeros((nodes, 20)), np.zeros((nodes, 20))
    states, changes = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    filled, norms = np.zeros(nodes), np.zeros(nodes)
    for column in range(codes.shape[1]):
        for node in range(nodes - 1, -1, -1):
            if stop[node] - start[node] == 1:
                code, weight = codes[start[node], column], weights[start[node]]
                is_residue = code < UNKNOWN
                for residue in range(20):
                    counts[node, residue] = weight * (residue == code)
                    smoothed[node, residue] = weight * likeness[code, residue] if is_residue else 0.0
                states[node] = 1 << code if is_residue else ANY_RESIDUE
                filled[node], norms[node] = weight if is_residue else -weight, weight**2 * is_residue
                continue
            a = node + 1
            b = node + 2 * (stop[a] - start[a])
            overlap = 0.0
            for residue in range(20):
                overlap += counts[a, residue] * smoothed[b, residue]
                counts[node, residue] = counts[a, residue] + counts[b, residue]
                smoothed[node, residue] = smoothed[a, residue] + smoothed[b, residue]
            within, common = changes[a] + changes[b], states[a] & states[b]
            states[node], changes[node] = common if common else states[a] | states[b], within + (common == 0)
            filled[node], norms[node] = filled[a] + filled[b], norms[a] + norms[b] + 2 * overlap
            if filled[a] > 0 and filled[b] > 0:
                shifts[node] += (1 - overlap / np.sqrt(norms[a] * norms[b])) / (1 + within)
                slowness[node] += 1 / (1 + within)
    for node in range(nodes):
        if stop[node] - start[node] > 1:
            shifts[node] = shifts[node] / slowness[node] if slowness[node] else 1.0
    return shifts
