"""Orthogroups: the descendants of one gene of the genomes' last common ancestor.

A first pass joins only clades that share no genome. Those single-copy groups give the distances between the
genomes, and name each gene's neighbours. The second pass, with both, makes the orthogroups and their gene trees.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from famhouse.methods.arrays import Flags, Floats, Indices
from famhouse.methods.graph import Matrix
from famhouse.methods.orthology.linkage import COEFFICIENTS, Species, link
from famhouse.methods.orthology.species import estimate_species
from famhouse.methods.orthology.synteny import Genes, edge_synteny, split_by_position, with_positional_hits
from famhouse.methods.trees import average_linkage

# A duplication parts orthologues only if it is this much older than the shared genomes' split on either side.
# Chosen by hand.
MIN_DUPLICATION_AGE = 1.2


@dataclass(frozen=True)
class Orthogroups:
    """Each gene's group, and its side of each duplication within that group, as (gene, side).

    Duplication k has the sides 2k and 2k + 1. Genes of one group and two genomes are orthologues unless they are on
    opposite sides of one.
    """

    labels: Indices
    sides: Indices


def find_orthogroups(graph: Matrix, genes: Genes, sequences: Sequence[str]) -> Orthogroups:
    """The orthogroups of some genes. An edge's value is its bit score over the geometric mean of the self scores.

    `sequences` are those of the nodes. They are read only where genes have positions.
    """
    has = np.zeros((len(graph.starts) - 1, genes.genomes.max() + 1), np.bool_)
    has[genes.nodes, genes.genomes] = True
    species, single = estimate_species(graph, has)

    synteny = np.zeros_like(graph.values)
    if (genes.contigs >= 0).any():
        graph = with_positional_hits(graph, genes, single, sequences)
        synteny = edge_synteny(graph, genes, single)
    groups, merges, distances = link(graph, synteny, has, species, np.array([*COEFFICIENTS.values()]))
    return Orthogroups(split_by_position(genes, groups, species), _sides(genes, has, merges, distances, species))


def _sides(genes: Genes, has: Flags, merges: Indices, distances: Floats, species: Species) -> Indices:
    """Reconciles the gene trees with the species tree, by species overlap (van der Heijden et al. 2007).

    A merge of two clades that share genomes is a duplication in the last common ancestor of those. Genomes outside
    that ancestor's clade branched off before it, wherever a long branch has put their genes, and take no side.
    """
    tree = average_linkage(species.distances)
    place = np.argsort(tree.tips)
    # A cluster's genomes are a bit set, in the order of the species tree.
    packed = np.packbits(has[:, tree.tips], 1, "little")
    as_bytes, width = packed.tobytes(), packed.shape[1]
    # By cluster: its nodes, and the (genomes, distance) of each of its clades, its own last.
    nodes: dict[int, list[int]] = {}
    clades: dict[int, list[tuple[int, float]]] = {}
    for node in np.unique(merges).tolist():
        nodes[node], clades[node] = (
            [node],
            [(int.from_bytes(as_bytes[node * width : (node + 1) * width], "little"), 0.0)],
        )
    order = np.argsort(genes.nodes, kind="stable")
    bounds, sides = np.searchsorted(genes.nodes[order], np.arange(len(has) + 1)), [np.empty((0, 2), np.int64)]
    for x, y, distance in zip(merges[:, 0].tolist(), merges[:, 1].tolist(), distances.tolist(), strict=True):
        one, other = clades[x][-1][0], clades[y][-1][0]
        if (shared := one & other).bit_count() > 1:
            parted = max(min(at for held, at in clades[side] if held & shared == shared) for side in (x, y))
            first, last = (shared & -shared).bit_length() - 1, shared.bit_length() - 1
            ancestor = np.flatnonzero((tree.start <= first) & (tree.stop > last))[-1]
            for side in (x, y) if distance > MIN_DUPLICATION_AGE * parted else ():
                own = np.concatenate([order[bounds[node] : bounds[node + 1]] for node in nodes[side]])
                at = place[genes.genomes[own]]
                below = own[(at >= tree.start[ancestor]) & (at < tree.stop[ancestor])]
                sides.append(np.column_stack([below, np.full(len(below), len(sides) - 1)]))
        nodes[x] += nodes.pop(y)
        clades[x] += [*clades.pop(y), (one | other, distance)]
    return np.concatenate(sides)
