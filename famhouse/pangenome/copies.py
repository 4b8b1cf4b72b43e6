"""How many copies each cluster of a run, or each gene of a presence matrix, has in each genome."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.arrays import Counts
    from famhouse.methods.profiles.matrix import ProfileMatrix


@dataclass(frozen=True)
class Copies:
    """A row for each cluster and a column for each genome, both in the order of their names.

    A genome with no protein in any cluster was not clustered, and is left out rather than read as lacking all.
    """

    clusters: list[str]
    genomes: list[str]
    counts: "Counts"

    def profiles(self) -> "ProfileMatrix":
        from famhouse.methods.profiles.matrix import cluster_profiles

        if len(self.genomes) < 2:
            raise DataError(f"profiles need two genomes or more, and the clusters have proteins of {len(self.genomes)}")
        return cluster_profiles(self.genomes, self.counts)


def is_matrix(session: Session, name: str | None) -> bool:
    return f"presence:{name}" in session.manifest.owners("presence_genomes")


def copies_of(name: str, genomes: Sequence[str] = ()) -> Sql:
    """(cluster, genome, copies) of a clustering or a matrix, in some genomes or in all."""
    return Sql.beside(__file__, "copies", name=name, genomes=genomes)


def read_copies(session: Session, name: str, genomes: Sequence[str] = ()) -> Copies:
    import numpy as np

    from famhouse.methods.profiles.matrix import check_size

    cells = copies_of(name, genomes)
    if not is_matrix(session, name):
        cells = Sql("from cells").using(cells=session.arrow(cells))
    rows, columns = (
        session.column(cells.within(f"select distinct {key} from {{}} order by 1")) for key in ("cluster", "genome")
    )
    if not rows:
        raise DataError(f"no member of {name} is in a genome of the warehouse")
    check_size("clusters", len(rows), len(columns), session.resources.memory)
    numbered = cells.within("select item, place, copies from {} join items using (cluster) join places using (genome)")
    items = {"cluster": rows, "item": np.arange(len(rows), dtype=np.int32)}
    places = {"genome": columns, "place": np.arange(len(columns), dtype=np.int32)}
    counts = np.zeros((len(rows), len(columns)), np.int32)
    for batch in session.batches(numbered.using(items=items, places=places)):
        item, place, copies = (column.to_numpy() for column in batch.columns)
        counts[item, place] = copies
    return Copies(rows, columns, counts)
