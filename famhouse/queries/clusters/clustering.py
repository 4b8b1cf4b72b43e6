"""What the reports on a whole clustering share: its matrix of copies, its core's alignment and its species tree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from famhouse.core.console import progress
from famhouse.core.options import Command
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.formats.newick import write_newick
from famhouse.lookup import current_run, require_cluster
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.arrays import Counts

# A gene of the core is single-copy in this share of the genomes.
CORE_SHARE = 0.75
# Unless more are asked for, genes are taken until so many columns vary: many for strains, and a hundred for phyla.
ENOUGH_VARIABLE = 30_000


class OfClustering(Command):
    """A report on one run of orthogroups or clusters."""

    run: Annotated[str | None, "The run of orthogroups or clusters. Default: the current one."] = None

    def chosen_run(self, session: Session) -> str:
        return current_run(session, "clusters", self.run)


@dataclass(frozen=True)
class Copies:
    """How many copies each cluster has in each genome. Both are in the order of their names."""

    clusters: list[str]
    genomes: list[str]
    counts: "Counts"


def read_copies(session: Session, run: str) -> Copies:
    import numpy as np

    cells = session.arrow("select cluster, genome, copies from store.cluster_copies where run = $run", run=run)
    if not len(cells):
        raise DataError(f"no member of {run} is in a genome of the warehouse")
    (rows, clusters), (columns, genomes) = (
        cells[name].to_pandas().factorize(sort=True) for name in ("cluster", "genome")
    )
    counts = np.zeros((len(clusters), len(genomes)), np.int32)
    counts[rows, columns] = cells["copies"].to_numpy()
    return Copies(list(clusters), list(genomes), counts)


def core_alignments(session: Session, run: str, copies: Copies, genes: int | None = None) -> dict[str, list[str]]:
    """By cluster of the single-copy core, a row per genome. Columns that most of a cluster lacks are left out.

    A genome that has no copy, or several, has gaps.
    """
    import numpy as np

    from famhouse.methods.orthology.core import single_copy_core
    from famhouse.methods.residues import GAP, encode_rows

    core = single_copy_core(copies.counts, CORE_SHARE)[:genes]
    row_of, alignments, variable = {copies.clusters[row]: row for row in core.tolist()}, {}, 0
    members = session.arrow(Sql.beside(__file__, "core_members"), run=run, clusters=list(row_of))
    held = Sql("select digest, sequence from store.sequences where digest in (select unnest(digests) from members)")
    sequences = dict(session.rows(held.using(members=members)))
    place = {cluster: at for at, cluster in enumerate(members["cluster"].to_pylist())}
    for cluster in progress([name for name in row_of if name in place], "Aligning the core", len(place)):
        digest_of = dict(zip(*(members[name][place[cluster]].as_py() for name in ("genomes", "digests")), strict=True))
        having_one = (copies.genomes[column] for column in np.flatnonzero(copies.counts[row_of[cluster]] == 1))
        single = {genome: sequences[digest_of[genome]] for genome in having_one if genome in digest_of}
        if len(single) < 2:
            continue
        rows = dict(zip(single, _rows(list(single.values()), 0.5), strict=True))
        codes = encode_rows(list(set(rows.values())))
        alignments[cluster] = [rows.get(genome, "-" * codes.shape[1]) for genome in copies.genomes]
        variable += int(np.count_nonzero(codes.min(axis=0) < np.where(codes == GAP, 0, codes).max(axis=0)))
        if genes is None and variable >= ENOUGH_VARIABLE:
            break
    if not alignments:
        raise DataError(f"{run} has no single-copy core with sequences: use `famhouse run orthogroups`")
    return alignments


def concatenated(alignments: dict[str, list[str]], genomes: Sequence[str]) -> list[str]:
    """A row per genome. One that has none of the genes cannot be placed, and is refused."""
    rows = ["".join(pieces) for pieces in zip(*alignments.values(), strict=True)]
    for genome in (genome for genome, row in zip(genomes, rows, strict=True) if not row.strip("-")):
        raise DataError(f"{genome} has no gene of the single-copy core: leave it out of the run with --genomes")
    return rows


def newick_of(rows: Sequence[str], names: Sequence[str], replicates: int) -> str:
    """The tree of an alignment, with its support as the labels of inner nodes."""
    from famhouse.methods.orthology.phylogeny import tree_with_support
    from famhouse.methods.residues import encode_rows

    tree, support = tree_with_support(encode_rows(rows), replicates)
    labels = [
        f"{support[node]:.0f}" if name is None and node and replicates else name
        for node, name in enumerate(tree.labels(names))
    ]
    return write_newick(tree.parents, labels, tree.lengths.round(8))


def one_word(names: Sequence[str]) -> list[str]:
    """Names that programs for alignments and trees keep whole, and that differ."""
    words: dict[str, None] = {}
    for name in names:
        word = re.sub(r"[^\w.|/-]", "_", name)
        while word in words:
            word += "_"
        words[word] = None
    return list(words)


class OfCluster(OfClustering):
    """A report on the aligned proteins of one cluster."""

    cluster: Annotated[str, "The orthogroup or cluster."]

    def aligned(self, session: Session) -> tuple[list[str], list[str]]:
        """The proteins' names, as GENOME|PROTEIN, and their rows."""
        run = self.chosen_run(session)
        require_cluster(session, run, self.cluster)
        found = session.rows(
            "select genome || '|' || protein, sequence from clusters join store.sequences using (digest) "
            "where run = $run and cluster = $cluster order by 1",
            run=run,
            cluster=self.cluster,
        )
        return one_word([name for name, _ in found]), _rows([sequence for _, sequence in found], 0)


def _rows(sequences: list[str], min_occupancy: float) -> list[str]:
    """Aligned rows, with only the columns of this occupancy."""
    from famhouse.methods.alignment import align_family, match_columns, with_insertions

    distinct = sorted(set(sequences))
    aligned = dict(zip(distinct, align_family(distinct), strict=True))
    return [match_columns(row) for row in with_insertions([aligned[each] for each in sequences], min_occupancy)]
