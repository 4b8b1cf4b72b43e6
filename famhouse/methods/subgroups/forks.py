"""The evidence at each fork of a family's tree that function changed there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Floats, Indices
from famhouse.methods.residues import UNKNOWN
from famhouse.methods.sample import Sample
from famhouse.methods.similarity import residue_similarity
from famhouse.methods.trees import Tree

EVIDENCE = ("constant", "log shift", "log size", "distance", "gap", "clear", "together", "apart")
DISTANCE = EVIDENCE.index("distance")
# Distances, as 1 - identity, chosen by hand. Rows this close are one observation; clades this close are variants of one
# protein; and rows this close share a weight in a profile.
REDUNDANT, VARIANTS, CLOSE = 0.05, 0.1, 0.2
ANY_RESIDUE = (1 << 20) - 1
# For each row, the genomes that have it. It is empty where they are not known.
Genomes = Sequence[Sequence[str]]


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


def evidence(codes: Codes, sample: Sample, tree: Tree, genomes: Genomes = ()) -> Floats:
    """For each fork, the measures of EVIDENCE.

    The shift is `conserved_shifts`. The size is ab / (a + b) for clades of a and b observations, as in a
    t-test. The distance is the linkage's between the clades. The gap is how far that exceeds the mean within them,
    as a share of the distance at the root; a lone row leaves none. A fork is clear if it is no lower than
    `top_of_clear_gap`. Clades that occur together in genomes are paralogues, and those that keep apart are
    orthologues: of the n genomes of the rarer, those measures are the numbers that have and lack the other, over n + 1.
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
    is_wide = np.minimum(size[forks.left], size[forks.right]) > 1
    shared, one, other = genome_counts(sample, tree, genomes).T
    rarer = np.minimum(one, other)
    return np.column_stack(
        [
            np.ones(len(shift)),
            np.log(shift + 1e-3),
            -np.log(1 / observations[forks.left] + 1 / observations[forks.right]),
            distance,
            gap * is_wide,
            (distance >= top_of_clear_gap(distance)) & is_wide,
            shared / (rarer + 1),
            (rarer - shared) / (rarer + 1),
        ]
    )


def genome_counts(sample: Sample, tree: Tree, genomes: Genomes) -> Indices:
    """For each fork: how many genomes have both of its clades, the first, and the second."""
    forks, bits, of_tip = Forks.of(tree), dict[str, int](), [0] * len(sample.rows)
    if not genomes:
        return np.zeros((len(forks.node), 3), np.int64)
    for host, names in zip(sample.host.tolist(), genomes, strict=True):
        for name in names:
            of_tip[host] |= bits.setdefault(name, 1 << len(bits))
    found_in, counts = [of_tip[row] for row in tree.rows.tolist()], []
    for node, left, right in reversed(forks.triples()):
        one, other = found_in[left], found_in[right]
        found_in[node] = one | other
        counts.append([(one & other).bit_count(), one.bit_count(), other.bit_count()])
    return np.array(counts[::-1], np.int64).reshape(-1, 3)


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
    return _shifts(np.ascontiguousarray(codes), weights, tree.start, tree.stop, residue_similarity())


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
