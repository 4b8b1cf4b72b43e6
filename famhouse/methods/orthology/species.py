"""How far apart the genomes are, as the typical distance between their single-copy orthologues."""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Flags, Floats, Indices
from famhouse.methods.graph import Matrix
from famhouse.methods.orthology.core import WIDEST
from famhouse.methods.orthology.linkage import Species, link

# The distances come from the groups that are in this share of the genomes that the widest are in; from an even
# sample of them, if they hold more pairs of genes than this.
MIN_SHARE, MAX_PAIRS = 0.7, 10**9
# Added to every distance. Strains that differ by less are equally related, as recombination makes them.
# Chosen by hand, with the pneumococci in view.
RESOLUTION = 0.03


def estimate_species(graph: Matrix, has: Flags) -> tuple[Species, Indices]:
    """The genomes' distances, and the groups that give them: each node's, in a linkage that allows no overlap.

    A genome's weight is 1 / sum_h max(0, 1 - 2 d(g, h) / max d), so that close relatives share one. The root's
    distance is the weighted upper quartile over pairs, which a few remote genomes do not move.
    """
    unknown = Species(np.zeros((has.shape[1],) * 2), np.ones(has.shape[1]), np.inf)
    groups = link(graph, np.zeros_like(graph.values), has, unknown, np.zeros(0))[0]
    count, widths = has.shape[1], np.bincount(groups, has.sum(axis=1))
    wide = np.flatnonzero(widths >= max(2, MIN_SHARE * np.sort(widths)[-WIDEST:][0]))
    wide = wide[:: 1 + len(wide) * count**2 // MAX_PAIRS]
    nodes, genomes = np.nonzero(has & np.isin(groups, wide)[:, None])
    members = np.full((len(wide), count), -1)
    members[np.searchsorted(wide, groups[nodes]), genomes] = nodes
    sums, pairs = _summed_distances(graph, members)
    distances = sums / np.maximum(pairs, 1)
    distances = (np.where(pairs, distances, distances.max()) + RESOLUTION) * (1 - np.eye(count))

    weights = 1 / (1 - 2 * distances / max(distances.max(), RESOLUTION)).clip(0).sum(axis=1)
    upper = np.triu_indices(count, 1 if count > 1 else 0)
    depth = np.quantile(distances[upper], 0.75, weights=np.outer(weights, weights)[upper], method="inverted_cdf")
    return Species(distances, weights / weights.sum(), max(float(depth), RESOLUTION)), groups


@kernel
def _summed_distances(graph: Matrix, members: Indices) -> tuple[Floats, Floats]:
    """By pair of genomes, the sum and the number of distances. `members` has a node or -1 by group and genome."""
    count = members.shape[1]
    sums, pairs, distance = np.zeros((count, count)), np.zeros((count, count)), np.full(len(graph.starts), -1.0)
    for group in members:
        for genome in np.flatnonzero(group >= 0):
            node = group[genome]
            for at in range(graph.starts[node], graph.starts[node + 1]):
                distance[graph.rows[at]] = -np.log(graph.values[at])
            distance[node] = 0
            for other in range(count):
                if distance[group[other]] >= 0:
                    sums[genome, other] += distance[group[other]]
                    pairs[genome, other] += 1
            distance[node] = -1
            for at in range(graph.starts[node], graph.starts[node + 1]):
                distance[graph.rows[at]] = -1
    return sums, pairs
