"""The Markov clusters that both methods use."""

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.common.hit_graph import similarity_graph
from famhouse.analyses.go.corpus import Corpus, Links
from famhouse.analyses.go.matrices import sparse
from famhouse.core.sql import Sql
from famhouse.methods.graph import Matrix
from famhouse.methods.mcl import markov_clusters

# The paper's bound on the E-value of an edge.
EVALUE = 0.01


class Graph:
    """The similarity graph of some of a corpus' sequences."""

    def __init__(self, corpus: Corpus, nodes: NDArray[np.bool_], hits: Sql) -> None:
        self._corpus, self._nodes = corpus, np.flatnonzero(nodes)
        self._edges: Matrix = similarity_graph(corpus.session, corpus.digests[nodes], hits, EVALUE)
        # Sums of floats depend on their order, and the warehouse gives rows in any.
        starts, rows, values = self._edges
        order = np.lexsort((rows, np.repeat(np.arange(len(self._nodes)), np.diff(starts))))
        self._edges = Matrix(starts, rows[order], values[order])

    def clusters(self, inflation: float) -> Links:
        """The members of each cluster that has an annotated one. Those with most annotated members come first."""
        found = markov_clusters(self._edges, inflation, self._corpus.session.resources.threads)
        _, first, labels = np.unique(found, return_index=True, return_inverse=True)
        annotated = np.bincount(labels, self._corpus.is_annotated[self._nodes])
        numbers = np.argsort(np.lexsort((first, -annotated)))[labels]
        count = int(np.count_nonzero(annotated))
        kept = numbers < count
        names = np.array([f"G{number + 1:06}" for number in range(count)], object)
        return Links(sparse(self._nodes[kept], numbers[kept], (self._corpus.size, count)), names)
