"""Reads hits as a similarity graph."""

import numpy as np

from famhouse.core.sql import Sql
from famhouse.methods.arrays import Indices
from famhouse.methods.graph import Matrix, symmetric_graph
from famhouse.store.session import Session


def similarity_graph(session: Session, digests: Indices, hits: Sql, evalue: float) -> Matrix:
    """The graph whose node i is `digests[i]`, from the rows of `store.sequence_hits` that `hits` gives."""
    nodes = np.arange(len(digests))
    return graph_of_groups(session, digests, nodes, np.ones_like(nodes), hits, evalue)


def graph_of_groups(
    session: Session, digests: Indices, nodes: Indices, copies: Indices, hits: Sql, evalue: float
) -> Matrix:
    """The graph in which the hits of `digests[i]` are edges of `nodes[i]`. Node j stands for `copies[j]` sequences."""
    graph_nodes = {"digest": digests, "node": nodes.astype(np.int32), "copies": copies[nodes]}
    edges = session.arrays(Sql.beside(__file__, "edges", evalue=evalue).using(found=hits, graph_nodes=graph_nodes))
    return symmetric_graph(len(copies), edges["query"], edges["subject"], edges["weight"])
