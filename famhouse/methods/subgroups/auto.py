"""`--method auto`: cuts a tree of the rows' identities clade by clade, wherever function probably changed.

Each fork gets the probability that its two clades differ in function. The subgroups are the clades that get
the most pairs of rows right in expectation, which one pass up the tree finds exactly.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Flags, Floats, Indices
from famhouse.methods.residues import UNKNOWN, blosum62
from famhouse.methods.subgroups.sample import Sample, draw_sample
from famhouse.methods.trees import Tree, average_linkage

# The log-odds of a change of function are these times a fork's `evidence`. benchmarks/fit_subgroups.py fits them.
COEFFICIENTS = np.array([1.0, 4.0, 1.9, 2.5, 1.8])
# Distances, as 1 - identity, chosen by hand. Rows this close are one observation; clades this close are variants of one
# protein; rows this close share a weight in a profile; and an aligner brings unrelated sequences this close.
REDUNDANT, VARIANTS, CLOSE, UNRELATED = 0.05, 0.1, 0.2, 0.85
ANY_RESIDUE = (1 << 20) - 1


@dataclass(frozen=True)
class Forks:
    """The inner nodes of a binary tree, in pre-order, with their two children and the pairs that they part."""

    node: Indices
    left: Indices
    right: Indices
    pairs: Indices

    @classmethod
    def of(cls, tree: Tree) -> "Forks":
        node, size = np.flatnonzero(~tree.is_tip), tree.stop - tree.start
        left, right = node + 1, node + 2 * size[node + 1]
        return cls(node, left, right, size[left] * size[right])

    def triples(self) -> list[list[int]]:
        return [*np.column_stack([self.node, self.left, self.right]).tolist()]


def find_subgroups(codes: Codes, seed: int = 0) -> Indices:
    """A label from 0 for each row of an alignment. The grouping does not depend on the rows' order."""
    sample = draw_sample(codes, seed)
    return cut(codes, sample, dendrogram(sample))[0]


def dendrogram(sample: Sample) -> Tree:
    """The tree by weighted average linkage, in which a much-sequenced clade counts no more than its sister.

    Its tips are numbered by their place in the sample.
    """
    return average_linkage(sample.distances, weighted=True)


def cut(codes: Codes, sample: Sample, tree: Tree) -> tuple[Indices, Flags]:
    """Each row's label, and whether it is a dropout.

    A dropout is a lone sequence beside other subgroups. Rows outside the sample that resemble nothing in it are
    dropouts too, and share a label.
    """
    labels = np.zeros(len(sample.rows), np.int64)
    if len(labels) > 1:
        labels[tree.tips] = best_clades(tree, probabilities(tree, evidence(codes, sample, tree)))
    is_outlier, hosted = 1 - sample.identity > UNRELATED, labels[sample.host]
    is_shared = (np.bincount(labels) > 1) | (labels.max() == 0)
    is_shared[hosted[(sample.identity < 1) & ~is_outlier]] = True
    return np.where(is_outlier, labels.max() + 1, hosted), is_outlier | ~is_shared[hosted]


def evidence(codes: Codes, sample: Sample, tree: Tree) -> Floats:
    """For each fork: 1, log shift, log size, distance, and gap.

    The shift is `conserved_shifts`. The size is ab / (a + b) for clades of a and b observations, as in a
    t-test. The distance is the linkage's between the clades. The gap is how far that exceeds the mean within them,
    as a share of the distance at the root; a lone row leaves none.
    """
    forks, size = Forks.of(tree), tree.stop - tree.start
    shares, weights = (1 / (sample.distances < radius).sum(axis=1)[tree.tips] for radius in (REDUNDANT, CLOSE))
    cumulative = np.concatenate([[0], shares.cumsum()])
    observations = cumulative[tree.stop] - cumulative[tree.start]
    shift = conserved_shifts(codes[sample.rows[tree.tips]], weights, tree)[forks.node]

    below_root = tree.over_ancestors(tree.lengths)
    distance = 2 * (below_root.max() - below_root[forks.node])
    parted = np.zeros(len(size))
    parted[forks.node] = distance * forks.pairs
    within = tree.over_subtrees(parted) / np.maximum(size * (size - 1) / 2, 1)
    gap = (distance - (within[forks.left] + within[forks.right]) / 2) / max(distance[0], VARIANTS)
    return np.column_stack(
        [
            np.ones(len(shift)),
            np.log(shift + 1e-3),
            -np.log(1 / observations[forks.left] + 1 / observations[forks.right]),
            distance,
            gap * (np.minimum(size[forks.left], size[forks.right]) > 1),
        ]
    )


def probabilities(tree: Tree, measures: Floats, coefficients: Floats = COEFFICIENTS) -> Floats:
    """For each fork, the probability that two rows on either side of it differ in function.

    They agree if nothing changed at the fork, and then only as often as rows within the two clades agree, by
    the geometric mean. Without that, two mixed clades would pass for one: they conserve little that could shift.
    """
    forks, distance = Forks.of(tree), measures[:, 3]
    is_certain = (distance > UNRELATED) | (distance >= top_of_clear_gap(distance))
    agreement = np.where(is_certain, 0, expit(-measures @ coefficients)).tolist()
    size, purity = (tree.stop - tree.start).tolist(), [1.0] * len(tree)
    for fork, (node, left, right) in reversed(list(enumerate(forks.triples()))):
        a, b = size[left], size[right]
        agreement[fork] *= (purity[left] * purity[right]) ** 0.5
        purity[node] = (a * a * purity[left] + b * b * purity[right] + 2 * a * b * agreement[fork]) / (a + b) ** 2
    return np.array([1 - share for share in agreement])


def top_of_clear_gap(distances: Floats) -> float:
    """The lowest fork with a wide stretch below it in which no lineage of the family branches; else infinity.

    Tight groups far apart are subgroups even if they are too young to show which columns they conserve. Few
    rows leave wide stretches by chance, so the share of the fork's distance that is needed falls with their
    number. Most rows must have merged below the stretch.
    """
    heights = np.sort(distances)[max(0, (len(distances) - 1) // 2) :]
    below, above = heights[:-1], heights[1:]
    is_clear = (above > VARIANTS) & (above - below > above * (0.25 + 0.7 / np.sqrt(len(distances) + 1)))
    return float(above[is_clear].min(initial=np.inf))


def best_clades(tree: Tree, probability: Floats) -> Indices:
    """A label for each tip in the tree's order, given for each fork the probability that its clades differ.

    Joining a fork's clades gains pairs x (1/2 - probability). The chosen clades have the greatest total gain.
    """
    forks = Forks.of(tree)
    gains = np.zeros(len(tree))
    gains[forks.node] = forks.pairs * (0.5 - probability)
    whole = tree.over_subtrees(gains).tolist()
    best, begins_clade = list(whole), np.zeros(len(tree.tips), np.int64)
    is_split = np.zeros(len(whole), np.bool_)
    for node, left, right in reversed(forks.triples()):
        is_split[node] = best[left] + best[right] > whole[node]
        best[node] = max(whole[node], best[left] + best[right])
    is_reached = tree.over_ancestors((~is_split).astype(np.float64))[forks.node] == 0
    begins_clade[tree.start[forks.right[is_reached]]] = 1
    return begins_clade.cumsum()


def conserved_shifts(codes: Codes, weights: Floats, tree: Tree) -> Floats:
    """For each node of a binary tree, the shift from 0 to 1 between its two clades; 0 at tips.

    Drift changes the columns that vary anyway; a change of function also changes conserved ones (Gu's type II
    functional divergence).

        shift = sum_j d_j / (1 + k_j)  /  sum_j 1 / (1 + k_j)

    over the columns j that most of both clades fill. k_j counts the substitutions within the two clades, by
    Fitch's parsimony, so 1 + k_j is in proportion to the column's posterior rate under an exponential prior.
    d_j is 1 less the cosine between the clades' residue frequencies, with BLOSUM62's odds as inner product.
    `codes` and `weights` are in the order of the tree's tips.
    """
    return _shifts(np.ascontiguousarray(codes), weights, tree.start, tree.stop, _similarity())


@cache
def _similarity() -> Floats:
    odds = 2 ** (blosum62()[:20, :20] / 2)
    similarity: Floats = odds / np.sqrt(np.outer(odds.diagonal(), odds.diagonal()))
    return similarity


@kernel
def _shifts(codes: Codes, weights: Floats, start: Indices, stop: Indices, similarity: Floats) -> Floats:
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
                    smoothed[node, residue] = weight * similarity[code, residue] if is_residue else 0.0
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
