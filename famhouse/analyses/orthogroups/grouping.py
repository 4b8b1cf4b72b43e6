"""Reads genes and hits as arrays, and gives their orthogroups as rows."""

import numpy as np
import pyarrow as pa

from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.methods.arrays import Indices
from famhouse.methods.graph import Matrix, symmetric_graph
from famhouse.methods.orthology.core import completeness
from famhouse.methods.orthology.orthogroups import find_orthogroups
from famhouse.methods.orthology.synteny import Genes
from famhouse.methods.search.engines import MAX_EVALUE
from famhouse.methods.search.scores import self_score
from famhouse.store.session import Session


def group_proteins(session: Session, loci: Sql, representatives: Sql, hits: Sql, is_imported: bool) -> Sql:
    """(genome, protein, digest, label, sides) for each protein of `loci`."""
    rows, genes, graph, sequences = read_genes(session, loci, representatives, hits, is_imported)
    found = find_orthogroups(graph, genes, sequences)
    _warn_of_partial_genomes(rows, genes, found.labels)
    labels = {"gene": np.arange(len(found.labels)), "label": found.labels}
    sides = {"gene": found.sides[:, 0], "side": found.sides[:, 1]}
    return Sql.beside(__file__, "members").using(loci=rows, labels=labels, sides=sides)


def _warn_of_partial_genomes(rows: pa.Table, genes: Genes, labels: Indices) -> None:
    _, groups, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    is_shared, genomes = sizes[groups] > 1, sorted(rows["genome"].unique().to_pylist())
    copies = np.zeros((np.count_nonzero(sizes > 1), len(genomes)), np.int32)
    np.add.at(copies, (np.cumsum(sizes > 1)[groups[is_shared]] - 1, genes.genomes[is_shared]), 1)
    found = completeness(copies)
    if partial := sorted((found.found[at] / found.expected[at], genomes[at]) for at in found.partial):
        some = ", ".join(f"{genome} {int(100 * share)}%" for share, genome in partial[:5])
        log.warning(
            f"{counted(len(partial), 'genome')} may be partial or reduced, having little of the others' core: {some}. "
            "See `famhouse query completeness`"
        )


def read_genes(
    session: Session, loci: Sql, representatives: Sql, hits: Sql, is_imported: bool
) -> tuple[pa.Table, Genes, Matrix, list[str]]:
    """The rows of `genes.sql`, and the arguments of `find_orthogroups`."""
    rows = session.arrow(Sql.beside(__file__, "genes").using(loci=loci, representatives=representatives))
    if not len(rows):
        raise DataError("none of the genomes' proteins has been searched, so there is nothing to group")
    first = np.unique(rows["gene"].to_numpy(), return_index=True)[1]
    digests, nodes = np.unique(rows["representative"].to_numpy()[first], return_inverse=True)
    genes = Genes(nodes, rows["genome_number"].to_numpy()[first], rows["contig"].to_numpy()[first])
    return rows, genes, *_graph(session, digests, representatives, hits, is_imported, (genes.contigs >= 0).any().item())


def _graph(
    session: Session, digests: Indices, representatives: Sql, hits: Sql, is_imported: bool, is_located: bool
) -> tuple[Matrix, list[str]]:
    if is_imported and not session.value(hits.within("select bool_and(bitscore is not null) is not false from {}")):
        raise DataError("orthogroups need bit scores, which the loaded hits lack: use `famhouse run search`")
    nodes = {"representative": digests, "node": np.arange(len(digests), dtype=np.int32)}
    query = Sql.beside(__file__, "searched", is_imported=is_imported, is_located=is_located)
    searched = session.arrays(query.using(found=hits, representatives=representatives, nodes=nodes))
    own = np.ma.filled(searched["own"], 0)
    own[own == 0] = [self_score(sequence) for sequence in searched["sequence"][own == 0]]
    ends = {"digest": searched["digest"], "node": searched["node"], "own": own}
    edges = session.arrays(Sql.beside(__file__, "edges", evalue=MAX_EVALUE).using(found=hits, searched=ends))
    graph = symmetric_graph(len(digests), edges["query"], edges["subject"], edges["similarity"])
    return graph, searched["sequence"][searched["is_representative"]].tolist()
