"""Finds the run that a query or a figure means, and reads its profiles back."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from famhouse.core.options import Command
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError, unknown
from famhouse.lookup import NotRunError, choose_run, find_protein, require_genomes
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.profiles.matrix import ProfileMatrix


@dataclass(frozen=True)
class Source:
    """A run and one of its focus genomes, which is empty for a run over clusters."""

    run: str
    focus: str

    def named_items(self) -> Sql:
        """(item, name, gene, description) of the proteins, or of the clusters."""
        if self.focus:
            return Sql.beside(__file__, "named_proteins", run=self.run, focus=self.focus)
        return Sql.beside(__file__, "named_clusters", run=self.run)

    def partial_items(self, session: Session) -> list[int]:
        """The items that are unknown wherever they have no hit."""
        query = "select item from store.profile_items where run = $run and genome = $focus and present_in is null"
        return session.column(query, **vars(self))

    def profiles(self, session: Session) -> "ProfileMatrix":
        import numpy as np
        import pyarrow.compute as pc

        from famhouse.methods.profiles.matrix import Cells, ProfileMatrix

        own, names = "where run = $run and genome = $focus", vars(self)
        references = session.arrays(
            f"select reference_genome, factor from store.profile_references {own} and place >= 0 order by place",
            **names,
        )
        rows = session.arrow(
            f"select places, amounts, certainties, presence from store.profile_entries {own} order by item", **names
        )
        places, *values = (pc.list_flatten(column).to_numpy() for column in rows.columns)
        items = np.arange(len(rows), dtype=np.int32).repeat(pc.list_value_length(rows["places"]).to_numpy())
        genomes = references["reference_genome"].tolist()
        cells = Cells((len(rows), len(genomes)), items, places)
        return ProfileMatrix(self.focus, genomes, references["factor"], cells, *values)


def find_source(session: Session, run: str | None, focus: str | None, clusters: str | None) -> Source:
    """The newest current run with this focus or these clusters. With neither, the run must have just one focus."""
    if focus is not None and clusters is not None:
        raise UsageError("give either --focus or --clusters")
    if focus is not None:
        require_genomes(session, (focus,), "genome")
    if run is not None and run not in (runs := session.column("select run from runs where analysis = 'profiles'")):
        raise unknown("profiles run", run, runs, "Use `famhouse run profiles`.")
    found = session.rows(Sql.beside(__file__, "sources"), run=run, focus=focus, clusters=clusters)
    if not found:
        wanted = f" --focus {focus}" if focus else f" --clusters {clusters}" if clusters else ""
        raise NotRunError(f"this needs `famhouse run profiles{wanted}` first" + (f": {run} is not that" if run else ""))
    name, foci = found[0]
    if len(foci) > 1:
        raise UsageError(f"{name} has {len(foci)} focus genomes: choose one with --focus, such as {foci[0]}")
    return Source(choose_run(session, name, afresh="yes/no traits"), foci[0])


class OfRun(Command):
    """The options that choose among the runs of profiles."""

    clusters: Annotated[str | None, "Use the profiles of this clusters run, or of these imported orthogroups."] = None
    run: Annotated[str | None, "The profiles run. Default: the newest current one that fits."] = None

    def is_over_clusters(self, session: Session) -> bool:
        its_clusters = "select parameters ->> 'clusters' from runs where run = $run"
        return self.clusters is not None or session.value(its_clusters, run=self.run) is not None

    def find(self, session: Session, name: str, genome: str | None) -> tuple[Source, int, str]:
        """The source, number and name of a protein's item. Over clusters, `name` is a cluster or one of its members."""
        if self.is_over_clusters(session):
            source = find_source(session, self.run, None, self.clusters)
            known = "select count(*) from store.profile_items where run = $run and cluster = $name"
            if not session.value(known, run=source.run, name=name):
                genome, protein = find_protein(session, name, genome)
                its_cluster = (
                    "select min(cluster) from clusters where genome = $genome and protein = $protein "
                    "and run = (select parameters ->> 'clusters' from runs where run = $run)"
                )
                name = session.value(its_cluster, run=source.run, genome=genome, protein=protein) or protein
        else:
            genome, name = _in_a_focus(session, name, genome)
            source = find_source(session, self.run, genome, None)
        item = session.value(
            "select item from store.profiled where run = $run and genome = $focus and protein = $name",
            name=name,
            **vars(source),
        )
        if item is None:
            raise DataError(f"{name} has no profile in {source.run}")
        if item in source.partial_items(session):
            raise DataError(f"a cap on hits cut short the profile of {name}: use `famhouse run search`")
        return source, item, name


def _in_a_focus(session: Session, name: str, genome: str | None) -> tuple[str, str]:
    """A gene symbol fits many genomes, so the focus is tried first if there is just one."""
    foci = session.column("select distinct genome from store.profile_references where genome <> ''")
    if genome is None and len(foci) == 1:
        with suppress(UsageError):
            return find_protein(session, name, foci[0])
    return find_protein(session, name, genome)
