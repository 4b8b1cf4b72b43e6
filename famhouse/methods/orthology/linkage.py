"""Average linkage on a sparse graph, which refuses to join clades that an ancient duplication parted.

Clusters merge as in UPGMA, by the nearest-neighbour chain algorithm; a pair with no hit has similarity 0. Each
merge is a node of a gene tree, and is made if a weighted sum of the evidence is positive. A refusal holds for all
later supersets of the two clusters, but either may still join others. With d = -ln(mean similarity), and the
"larger" cluster the one whose genomes weigh more, the evidence is:

    age         ln(0.1 + d / (rate * depth)): the merge's age by a molecular clock, relative to the species' root.
                The rate is that of the clusters' own speciations, shrunk towards 1
    spread      (the greatest distance between genomes that both clusters have / depth)^2. This is species overlap:
                a duplication is at least as old as the common ancestor of those genomes
    occupancy   the weight of the larger's genomes, if the two share any. A complete group needs no more copies
    rival       the similarity of the next nearest cluster, as a share of this one
    refused     the same for the nearest cluster that each has been refused; the lesser of the two, at most 2
    copies      ln(the larger's nodes per genome)
    synteny     from 0 to 1, how far their genes have the same neighbours
"""

from typing import NamedTuple

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Counts, Flags, Floats, Indices, Singles
from famhouse.methods.graph import Matrix, find_root

# Fitted to OrthoBench, the GTDB markers and YGOB together, and rounded; synteny was chosen on YGOB alone.
# benchmarks/fit_orthogroups.py cross-validates such a fit.
COEFFICIENTS = {
    "constant": 6.2,
    "age": -2.3,
    "age_if_shared": -4.1,
    "spread": -3.6,
    "occupancy": -2.1,
    "rival": -1.5,
    "refused": -3.8,
    "copies": -1.9,
    "synteny": 4.0,
}
# In choosing the nearest cluster, full synteny adds this share to a similarity. Chosen on YGOB.
SYNTENY_BONUS = 0.3
# No merge is more than so many times as deep as the species' root. This matters only among strains, where it
# comes to about 75% identity, or half the length. Chosen with the pneumococci in view.
MAX_DEPTH = 8
# The species distances between two clades are averaged over at most so many genomes of each.
MAX_SAMPLED = 24
# What an edge holds, as sums over the pairs of sequences between two clusters.
PULL, SIMILARITY, SYNTENY, HITS = range(4)


class Species(NamedTuple):
    """The typical distance of orthologues by pair of genomes, weights that sum to 1, and the distance at the root."""

    distances: Floats
    weights: Floats
    depth: float


class _Clusters(NamedTuple):
    """By cluster, which is known by one of its nodes."""

    has: Flags
    sizes: Floats
    # The distances at its speciations: of its own sequences, and of typical orthologues. Their ratio is its rate.
    observed: Floats
    expected: Floats
    # The similarity of the closest cluster that it was refused.
    refused: Floats


@kernel
def link(
    graph: Matrix, synteny: Singles, has: Flags, species: Species, coefficients: Floats
) -> tuple[Indices, Indices, Floats]:
    """Each node's cluster; and for each merge in order, its two clusters and their distance.

    With no coefficients, clusters merge if and only if they share no genome.
    """
    nodes = len(has)
    neighbours, edges = _adjacency(graph, synteny)
    clusters = _Clusters(has.copy(), np.ones(nodes), np.zeros(nodes), np.zeros(nodes), np.zeros(nodes))
    sizes, roots, places = clusters.sizes, np.arange(nodes), np.full(nodes, -1)
    rivals, is_done = np.zeros(nodes), np.zeros(nodes, np.bool_)
    merges, distances, count = np.empty((nodes, 2), np.int64), np.empty(nodes), 0
    chain, in_chain, length = np.empty(nodes, np.int64), np.zeros(nodes, np.bool_), 0
    for seed in range(nodes):
        while length or not is_done[find_root(roots, seed)]:
            if not length:
                chain[0], length = find_root(roots, seed), 1
            x = chain[length - 1]
            in_chain[x] = True
            neighbours[x], edges[x] = _gathered(x, neighbours[x], edges[x], roots, places)
            best, rivals[x] = _nearest(neighbours[x], edges[x], sizes)
            if best < 0:
                is_done[x], in_chain[x], length = True, False, length - 1
                continue
            y = roots[neighbours[x][best]]
            if not in_chain[y]:
                chain[length], length = y, length + 1
                continue
            # Rounding and ties can close the chain further back than its last link.
            while in_chain[y]:
                length -= 1
                in_chain[chain[length]] = False
            edge = edges[x][best]
            similarity, shared_order = edge[SIMILARITY] / (sizes[x] * sizes[y]), np.float64(edge[SYNTENY] / edge[HITS])
            rival = min(1.0, max(rivals[x], rivals[y]))
            if -np.log(similarity) < MAX_DEPTH * species.depth and (
                np.multiply(coefficients, _features(clusters, x, y, similarity, shared_order, rival, species)).sum() > 0
                if len(coefficients)
                else not (clusters.has[x] & clusters.has[y]).any()
            ):
                merges[count, 0], merges[count, 1], distances[count], count = x, y, -np.log(similarity), count + 1
                _merge(clusters, x, y, similarity, species)
                neighbours[x], edges[x] = (
                    np.concatenate((neighbours[x], neighbours[y])),
                    np.vstack((edges[x], edges[y])),
                )
                neighbours[y], edges[y], roots[y] = neighbours[y][:0].copy(), edges[y][:0].copy(), x
            else:
                for one, other in ((x, y), (y, x)):
                    clusters.refused[one] = max(clusters.refused[one], similarity)
                    for at in range(len(neighbours[one])):
                        if find_root(roots, neighbours[one][at]) == other:
                            edges[one][at, PULL] = -np.inf
    for node in range(nodes):
        roots[node] = find_root(roots, node)
    return roots, merges[:count], distances[:count]


@kernel
def _adjacency(graph: Matrix, synteny: Singles) -> tuple[list[Counts], list[Singles]]:
    """Each node's neighbours and edges. Transposing sorts them, so the order of the hits makes no difference."""
    starts, rows, values = graph
    nodes = len(starts) - 1
    neighbours = [np.empty(starts[node + 1] - starts[node], np.int32) for node in range(nodes)]
    edges = [np.ones((len(each), 4), np.float32) for each in neighbours]
    filled = np.zeros(nodes, np.int64)
    for column in range(nodes):
        for at in range(starts[column], starts[column + 1]):
            row = rows[at]
            neighbours[row][filled[row]], edge = column, edges[row][filled[row]]
            edge[PULL], edge[SIMILARITY], edge[SYNTENY] = (
                values[at] * (1 + SYNTENY_BONUS * synteny[at]),
                values[at],
                synteny[at],
            )
            filled[row] += 1
    return neighbours, edges


@kernel
def _gathered(cluster: int, ends: Counts, edges: Singles, roots: Indices, places: Indices) -> tuple[Counts, Singles]:
    """A cluster's edges, summed in place by the cluster that each now leads to."""
    count = 0
    for at in range(len(ends)):
        end = find_root(roots, ends[at])
        if end == cluster:
            continue
        if places[end] < 0:
            places[end], ends[count] = count, end
            for field in range(4):
                edges[count, field] = edges[at, field]
            count += 1
        else:
            for field in range(4):
                edges[places[end], field] += edges[at, field]
    for end in ends[:count]:
        places[end] = -1
    return ends[:count], edges[:count]


@kernel
def _nearest(ends: Counts, edges: Singles, sizes: Floats) -> tuple[int, float]:
    """The place of the edge of greatest mean pull, or -1; and the runner-up's pull as a share of that."""
    best, first, second = -1, 0.0, 0.0
    for at in range(len(ends)):
        pull = edges[at, PULL] / sizes[ends[at]]
        if pull > first:
            best, first, second = at, pull, first
        elif pull > second:
            second = pull
    return best, second / first if first else 0.0


@kernel
def _features(
    clusters: _Clusters, x: int, y: int, similarity: float, synteny: float, rival: float, species: Species
) -> Floats:
    """The evidence about a merge, in the order of COEFFICIENTS."""
    if species.weights[clusters.has[x]].sum() > species.weights[clusters.has[y]].sum():
        x, y = y, x
    shared, depth = np.flatnonzero(clusters.has[x] & clusters.has[y]), species.depth
    rate = (clusters.observed[x] + clusters.observed[y] + depth) / (clusters.expected[x] + clusters.expected[y] + depth)
    age = np.log(0.1 - np.log(similarity) / (rate * depth))
    spread = (diameter(species.distances, shared) / depth) ** 2
    occupancy = species.weights[clusters.has[y]].sum() if len(shared) else 0.0
    refused = min(2.0, min(clusters.refused[x], clusters.refused[y]) / similarity)
    copies = np.log(max(1.0, clusters.sizes[y] / clusters.has[y].sum()))
    return np.array([1.0, age, age if len(shared) else 0.0, spread, occupancy, rival, refused, copies, synteny])


@kernel
def diameter(distances: Floats, genomes: Indices) -> float:
    """The greatest distance among some genomes. Two sweeps find it exactly if the distances are those of a tree."""
    if not len(genomes):
        return 0.0
    end = genomes[distances[genomes[0]][genomes].argmax()]
    return float(distances[end][genomes].max())


@kernel
def _merge(clusters: _Clusters, x: int, y: int, similarity: float, species: Species) -> None:
    for values in (clusters.sizes, clusters.observed, clusters.expected):
        values[x] += values[y]
    clusters.refused[x] = max(clusters.refused[x], clusters.refused[y])
    if not (clusters.has[x] & clusters.has[y]).any():
        ones, others = np.flatnonzero(clusters.has[x]), np.flatnonzero(clusters.has[y])
        ones, others = ones[:: 1 + len(ones) // MAX_SAMPLED], others[:: 1 + len(others) // MAX_SAMPLED]
        for one in ones:
            for other in others:
                clusters.expected[x] += species.distances[one, other] / (len(ones) * len(others))
        clusters.observed[x] -= np.log(similarity)
    clusters.has[x] |= clusters.has[y]
