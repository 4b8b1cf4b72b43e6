"""Reads hits as a similarity graph."""

import numpy as np

from famhouse.core.sql import Sql
from famhouse.methods.arrays import Indices
from famhouse.methods.fusions import bridging_hits
from famhouse.methods.graph import Matrix, symmetric_graph
from famhouse.store.session import Session


def similarity_graph(session: Session, digests: Indices, hits: Sql, evalue: float) -> Matrix:
    """The graph whose node i is `digests[i]`, from the rows of `store.sequence_hits` that `hits` gives."""
    nodes = np.arange(len(digests))
    return graph_of_groups(session, digests, nodes, np.ones_like(nodes), hits, evalue)


def graph_of_groups(
    session: Session,
    digests: Indices,
    nodes: Indices,
    copies: Indices,
    hits: Sql,
    evalue: float,
    lengths: Indices | None = None,
) -> Matrix:
    """The graph in which the hits of `digests[i]` are edges of `nodes[i]`. Node j stands for `copies[j]` sequences.

    Given the nodes' `lengths`, a fused protein has edges only through its main part.
    """
    graph_nodes = {"digest": digests, "node": nodes.astype(np.int32), "copies": copies[nodes]}
    rows = Sql.beside(__file__, "edges", evalue=evalue).using(found=hits, graph_nodes=graph_nodes)
    ends = () if lengths is None else ("query_start", "query_stop", "subject_start", "subject_stop")
    coordinates = "".join(f", coalesce({end}, 0) as {end}" for end in ends)
    edges = session.arrays(rows.within(f"select query, subject, weight{coordinates} from {{}}"))
    query, subject, weight, *ranges = edges.values()
    if lengths is not None:
        is_kept = ~bridging_hits(lengths, copies, (query, subject), tuple(ranges), weight)
        query, subject, weight = query[is_kept], subject[is_kept], weight[is_kept]
    return symmetric_graph(len(copies), query, subject, weight)
