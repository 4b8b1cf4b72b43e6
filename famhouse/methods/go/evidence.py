"""The evidence that `auto` weighs: for each kind, the sources that every sequence is linked to."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, hstack, vstack

from famhouse.methods.arrays import Flags, Indices, Singles
from famhouse.methods.go.composition import FourierFeatures
from famhouse.methods.graph import Matrix
from famhouse.methods.matrices import among_best, keep_entries, keep_rows, rows_of, sparse
from famhouse.methods.mcl import markov_clusters

# The kinds of evidence that come of a protein's features, which a bare FASTA file lacks.
FEATURE_KINDS = ("entry", "keyword", "mapped_from", "analogue")
# Links that are no kind of evidence: the hits' identities, and an annotated sequence's hits less its closest.
OF_HITS = ("identity", "remote")
MAX_ANALOGUES, MAX_CANDIDATES, MIN_COSINE = 20, 100, 0.03
# Commoner features weigh little, and would make every sequence a candidate for every other.
MAX_CARRIERS = 300
BLOCK = 2000


class Links(NamedTuple):
    """A matrix of sequences by named things, such as InterPro entries."""

    matrix: csr_array
    names: NDArray[Any]


@dataclass(frozen=True)
class EvidenceKind:
    """A kind of evidence. Its sources are annotated sequences, groups of sequences, or things that imply terms.

    For the last, `implied` has the terms of each source in each aspect.
    """

    sources: Literal["sequences", "groups", "mappings"]
    names: NDArray[Any]
    implied: dict[str, csr_array] = field(default_factory=dict)


@dataclass(frozen=True)
class Evidence:
    """Some sequences' links by kind of evidence, with those OF_HITS among them, and their descriptors."""

    links: dict[str, csr_array]
    descriptors: Singles
    digests: Indices

    def __len__(self) -> int:
        return len(self.descriptors)

    def __getitem__(self, rows: slice | Indices) -> "Evidence":
        return Evidence(
            {kind: links[rows] for kind, links in self.links.items()}, self.descriptors[rows], self.digests[rows]
        )

    def without(self, kinds: tuple[str, ...], rows: Flags) -> "Evidence":
        """The evidence with some kinds withheld from some sequences."""
        withheld = {kind: keep_rows(self.links[kind], ~rows) for kind in kinds if kind in self.links}
        return replace(self, links=self.links | withheld)


def combine(
    digests: Indices,
    is_annotated: Flags,
    is_wanted: Flags,
    descriptors: Singles,
    neighbours: dict[str, csr_array],
    groups: dict[str, Links],
    features: Links,
    implied: dict[str, csr_array],
) -> tuple[dict[str, EvidenceKind], Evidence]:
    """Every kind of evidence that can vote, and the evidence of the sequences that are wanted, analogues included.

    `neighbours` link sequences to annotated ones, and `implied` has the terms that each feature maps to, by aspect.
    """
    kinds, links = {}, {name: each.matrix for name, each in groups.items()}
    if any(terms.nnz for terms in implied.values()):
        kinds["mapped_from"], links["mapped_from"] = EvidenceKind("mappings", features.names, implied), features.matrix
    described = hstack([features.matrix, *(features.matrix @ its for its in implied.values())], format="csr")
    links |= neighbours | {"analogue": analogues(described.sign(), descriptors, is_annotated, is_wanted)}
    kinds |= {name: EvidenceKind("sequences", digests) for name in [*neighbours, "analogue"] if name not in OF_HITS}
    kinds |= {name: EvidenceKind("groups", each.names) for name, each in groups.items()}
    voting = {name for name, each in (groups | {"analogue": features}).items() if each.matrix[is_annotated].nnz}
    voting |= {"hit", "mapped_from", *(name for name, each in neighbours.items() if each.nnz)}
    kinds = {name: kind for name, kind in kinds.items() if name in voting}
    return kinds, Evidence({name: links[name] for name in [*kinds, *OF_HITS]}, descriptors, digests)


def annotated_clusters(graph: Matrix, nodes: Flags, is_annotated: Flags, inflation: float, threads: int) -> Links:
    """The Markov clusters that have an annotated member, those with most first. `nodes` marks the graph's sequences."""
    # Sums of floats depend on their order, and edges may come in any.
    order = np.lexsort((graph.rows, np.repeat(np.arange(nodes.sum()), np.diff(graph.starts))))
    found = markov_clusters(Matrix(graph.starts, graph.rows[order], graph.values[order]), inflation, threads)
    _, first, labels = np.unique(found, return_index=True, return_inverse=True)
    annotated = np.bincount(labels, is_annotated[nodes])
    numbers = np.argsort(np.lexsort((first, -annotated)))[labels]
    count = int(np.count_nonzero(annotated))
    kept = numbers < count
    names = np.array([f"G{number + 1:06}" for number in range(count)], object)
    return Links(sparse(np.flatnonzero(nodes)[kept], numbers[kept], (len(nodes), count)), names)


def analogues(described: csr_array, descriptors: Singles, is_annotated: Flags, is_wanted: Flags) -> csr_array:
    """Each wanted sequence's analogues, with the strength √c exp(-(d² + |log l|) / 2).

    c is the cosine of the two rows of `described` (features, and the terms that they map to), each column weighted
    by its IDF. d is the distance between the sequences' descriptors, and l the ratio of their lengths.
    """
    if not described.nnz:
        return csr_array((len(descriptors),) * 2, dtype=np.float32)
    carriers = keep_rows(described, is_annotated).sum(0)
    weighted = described @ diags_array(np.log((is_annotated.sum() + 1) / (carriers + 0.5), dtype=np.float32))
    weighted.sort_indices()
    weighted.data /= np.sqrt((weighted * weighted).sum(1))[rows_of(weighted)]
    subjects = keep_rows(keep_entries(weighted, carriers[weighted.indices] <= MAX_CARRIERS), is_annotated).T.tocsr()
    standard, blocks = FourierFeatures.fit(descriptors[is_annotated], 0).standard(descriptors), []
    weighted = keep_rows(weighted, is_wanted)
    for start in range(0, len(descriptors), BLOCK):
        found = weighted[start : start + BLOCK] @ subjects
        found = keep_entries(found, (found.data >= MIN_COSINE) & (found.indices != rows_of(found) + start))
        found = _best(found.sorted_indices(), MAX_CANDIDATES)
        one, other = rows_of(found) + start, found.indices
        apart = ((standard[one] - standard[other]) ** 2).sum(1) + np.abs(descriptors[one, 0] - descriptors[other, 0])
        found.data = np.sqrt(found.data) * np.exp(-apart / 2)
        blocks.append(_best(found, MAX_ANALOGUES))
    return vstack(blocks, format="csr")


def _best(matrix: csr_array, count: int) -> csr_array:
    return keep_entries(matrix, among_best(rows_of(matrix), matrix.data, count))
