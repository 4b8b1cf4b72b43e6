"""Gene order as evidence. A gene's context is the set of groups that its neighbours are in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Counts, Indices, Singles, members_by_label
from famhouse.methods.graph import Matrix, symmetric_graph
from famhouse.methods.orthology.linkage import Species, diameter
from famhouse.methods.search.scores import self_score, smith_waterman
from famhouse.methods.search.significance import bits_of, chance

# All chosen by hand. So many genes on either side are a context: wide enough to outlast the loss of most of them
# after a whole-genome duplication, or narrow enough to tell one locus from the next.
WIDE, NARROW = 10, 3
# One shared group may be chance, and so many are full synteny.
FULL = 3
# A node's context is that of so many of its genes. A transposase would otherwise be near everything.
MAX_CONTEXTS = 4
# A gene with no orthologue is aligned to so many others at its locus, and has a hit if chance explains this little.
MAX_CANDIDATES, MAX_P = 5, 1e-3
# Genomes span the root if they are this share of its distance apart.
SPANNING = 0.9


@dataclass(frozen=True)
class Genes:
    """Each gene's node in the graph, genome and contig, all from 0, in their order along the contigs.

    A gene with no position has contig -1.
    """

    nodes: Indices
    genomes: Indices
    contigs: Indices


def edge_synteny(graph: Matrix, genes: Genes, groups: Indices) -> Singles:
    """For each edge, from 0 to 1: how far the contexts of its nodes agree. `groups` are by node."""
    contexts = _contexts(genes, groups, WIDE)
    return _synteny(graph, contexts.indptr.astype(np.int64), contexts.indices.astype(np.int32))


def with_positional_hits(graph: Matrix, genes: Genes, groups: Indices, sequences: Sequence[str]) -> Matrix:
    """The graph with hits that are too weak for a search of whole genomes, but not among the genes of one locus.

    Each gene that is alone in its group is aligned to the genes of other genomes whose context is most like its own.
    """
    contexts, size = _contexts(genes, groups, NARROW).astype(np.int32), len(groups)
    alone = np.flatnonzero(np.bincount(groups[genes.nodes], minlength=size)[groups[genes.nodes]] == 1)
    shared, genome_of = contexts[genes.nodes[alone]] @ contexts.T, np.zeros(size, np.int64)
    genome_of[genes.nodes] = genes.genomes
    lengths = np.array([len(sequence) for sequence in sequences])
    found: list[tuple[int, int, float]] = []
    for row, node in enumerate(genes.nodes[alone].tolist()):
        others, counts = (
            values[shared.indptr[row] : shared.indptr[row + 1]] for values in (shared.indices, shared.data)
        )
        ratios = np.abs(np.log(lengths[others] / lengths[node]))
        is_open = (counts >= 2) & (genome_of[others] != genome_of[node]) & (ratios < np.log(2))
        others = others[is_open][np.lexsort((others[is_open], ratios[is_open] - counts[is_open] / 4))][:MAX_CANDIDATES]
        hit = set(graph.rows[graph.starts[node] : graph.starts[node + 1]].tolist())
        if not (wanted := [other for other in others.tolist() if other not in hit]):
            continue
        own, targets = sequences[node], [sequences[other] for other in wanted]
        for other, target, score in zip(wanted, targets, smith_waterman(own, targets).tolist(), strict=True):
            is_significant = chance(float(score), float(len(own)), float(len(target))) < MAX_P
            # A reversed sequence has the same composition and repeats, and no homology.
            if is_significant and score > 1.2 * smith_waterman(own[::-1], [target])[0]:
                found.append((node, other, min(1.0, bits_of(score) / np.sqrt(self_score(own) * self_score(target)))))
    if not found:
        return graph
    columns = np.repeat(np.arange(size, dtype=np.int32), np.diff(graph.starts))
    is_once, new = columns < graph.rows, np.array(found).T
    ones, others = np.append(columns[is_once], new[0]), np.append(graph.rows[is_once], new[1])
    values = np.append(graph.values[is_once], new[2])
    return symmetric_graph(size, ones.astype(np.int32), others.astype(np.int32), values.astype(np.float32))


def split_by_position(genes: Genes, groups: Indices, species: Species) -> Indices:
    """Each gene's group, with those split whose copies are at several loci that the ancestor already had.

    This parts what sequence cannot, such as tufA and tufB. Two loci are ancestral if the genomes that have both span
    the root and have most of the weight. Copies at other loci stay with the commonest.
    """
    labels, weights = groups[genes.nodes], species.weights
    cells, copies = np.unique(labels * len(weights) + genes.genomes, return_counts=True)
    doubled = np.bincount(cells // len(weights), (copies > 1) * weights[cells % len(weights)])
    chosen = np.flatnonzero((doubled > 0.5)[labels] & (genes.contigs >= 0))
    around, fresh = _neighbours(genes.contigs, labels, chosen, NARROW), count(len(groups))
    for own in members_by_label(labels[chosen]) if len(chosen) else ():
        first, *others = (chosen[own[at]] for at in _loci([frozenset(row) - {-1} for row in around[own].tolist()]))
        for locus in others:
            both = np.intersect1d(genes.genomes[first], genes.genomes[locus])
            if weights[both].sum() > 0.5 and diameter(species.distances, both) >= SPANNING * species.depth:
                labels[locus] = next(fresh)
    return labels


def _neighbours(contigs: Indices, groups: Indices, chosen: Indices, reach: int) -> Indices:
    """For some genes, the groups of the genes on either side; -1 for none, and for the gene's own."""
    places = (chosen[:, None] + np.arange(-reach, reach + 1)).clip(0, len(groups) - 1)
    own_contig, own_group = contigs[chosen, None], groups[chosen, None]
    return np.where(
        (own_contig >= 0) & (contigs[places] == own_contig) & (groups[places] != own_group), groups[places], -1
    )


def _contexts(genes: Genes, groups: Indices, reach: int) -> Any:
    """A sparse matrix of flags, by node and group."""
    order = np.flatnonzero(genes.contigs >= 0)
    order = order[np.argsort(genes.nodes[order], kind="stable")]
    sample = order[np.arange(len(order)) - np.searchsorted(genes.nodes[order], genes.nodes[order]) < MAX_CONTEXTS]
    around = _neighbours(genes.contigs, groups[genes.nodes], sample, reach)
    rows, places = np.nonzero(around >= 0)
    cells = genes.nodes[sample[rows]], around[rows, places]
    return sparse.csr_array((np.ones(len(rows), np.bool_), cells), shape=(len(groups), len(groups)))


@kernel
def _synteny(graph: Matrix, starts: Indices, groups: Counts) -> Singles:
    synteny, seen_by = np.zeros(len(graph.rows), np.float32), np.full(len(starts), -1)
    for node in range(len(starts) - 1):
        for at in range(starts[node], starts[node + 1]):
            seen_by[groups[at]] = node
        for edge in range(graph.starts[node], graph.starts[node + 1]):
            shared = 0
            for at in range(starts[graph.rows[edge]], starts[graph.rows[edge] + 1]):
                shared += seen_by[groups[at]] == node
            synteny[edge] = min(1, max(0, shared - 1) / (FULL - 1))
    return synteny


def _loci(contexts: list[frozenset[int]]) -> list[Indices]:
    """The genes at each locus, the commonest first. A context joins a locus with which it shares two groups."""
    first_at: dict[int, int] = {}
    locus_of: dict[frozenset[int], int] = {}
    for number, (context, _) in enumerate(Counter(contexts).most_common()):
        votes = Counter(first_at[group] for group in sorted(context) if group in first_at).most_common(1)
        locus_of[context] = votes[0][0] if votes and votes[0][1] >= 2 else number
        first_at.update({group: locus_of[context] for group in context if group not in first_at})
    return sorted(members_by_label(np.array([locus_of[context] for context in contexts])), key=lambda at: -len(at))
