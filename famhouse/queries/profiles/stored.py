"""Finds the run that a query or a figure means, and reads its profiles back."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from famhouse.core.options import Command
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError, unknown
from famhouse.lookup import NotRunError, choose_run, current_run, find_protein, require_genomes
from famhouse.pangenome.copies import is_matrix, read_copies
from famhouse.pangenome.loaded_trees import loaded_tree
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.profiles.matrix import ProfileMatrix


# The partners that are worked out for an item when no run has kept any.
PARTNERS = 20
TRAITS, TRAITS_AND_TREE = ["yes/no traits"], ["yes/no traits", "the species tree"]


@dataclass
class Source:
    """A run and one of its focus genomes, which is empty for a run over clusters."""

    session: Session
    run: str
    focus: str

    @property
    def key(self) -> dict[str, str]:
        return {"run": self.run, "focus": self.focus}

    def named_items(self, items: Sequence[int] = ()) -> Sql:
        """(item, name, gene, description) of the proteins, or of the clusters. A caller may say which it reads."""
        if self.focus:
            return Sql.beside(__file__, "named_proteins", **self.key)
        names = "select cluster from store.profile_items where run = $run and item in $items::integer[]"
        return Sql.beside(
            __file__, "named_clusters", only=self.session.column(names, items=items, **self.key), **self.key
        )

    def partial_items(self) -> list[int]:
        """The items that are unknown wherever they have no hit."""
        query = "select item from store.profile_items where run = $run and genome = $focus and present_in is null"
        return self.session.column(query, **self.key)

    def item(self, name: str) -> int | None:
        query = "select item from store.profiled where run = $run and genome = $focus and protein = $name"
        return self.session.value(query, name=name, **self.key)  # type: ignore[no-any-return]

    def clustering(self) -> str:
        """The clusters, or the matrix, that were profiled."""
        return str(self.session.value("select parameters ->> 'clusters' from runs where run = $run", **self.key))

    def partners(self, item: int) -> list[tuple[int, float]]:
        """An item's partners and their scores, best first."""
        query = "select unnest(partners), unnest(scores) from store.profile_partners"
        return self.session.rows(
            f"{query} where run = $run and genome = $focus and item = $item", item=item, **self.key
        )

    def entries(self, items: list[int]) -> Sql:
        """(item, places, subjects) of some items: the genomes where each is present, and its best hits."""
        return Sql(
            "select item, list_where(places, presence) as places, subjects from store.profile_entries "
            "where run = $run and genome = $focus and item in $items",
            items=items,
            **self.key,
        )

    @cached_property
    def profiles(self) -> "ProfileMatrix":
        import numpy as np
        import pyarrow.compute as pc

        from famhouse.methods.profiles.matrix import Cells, ProfileMatrix

        own = "where run = $run and genome = $focus"
        references = self.session.arrays(
            f"select reference_genome, factor from store.profile_references {own} and place >= 0 order by place",
            **self.key,
        )
        rows = self.session.arrow(
            f"select places, amounts, certainties, presence from store.profile_entries {own} order by item", **self.key
        )
        places, amounts, certainties, presence = (pc.list_flatten(column).to_numpy() for column in rows.columns)
        items = np.arange(len(rows), dtype=np.int32).repeat(pc.list_value_length(rows["places"]).to_numpy())
        genomes = references["reference_genome"].tolist()
        cells = Cells((len(rows), len(genomes)), items, places)
        method = self.session.value("select parameters ->> 'method' from runs where run = $run", **self.key)
        return ProfileMatrix(
            self.focus, genomes, references["factor"], cells, amounts, certainties, presence, method == "auto"
        )


class Unprofiled(Source):
    """Clusters or a presence matrix, called `run`, with no run of profiles. What is asked is worked out."""

    @cached_property
    def _read(self) -> tuple["ProfileMatrix", list[str]]:
        copies = read_copies(self.session, self.run)
        return copies.profiles(), copies.clusters

    @cached_property
    def profiles(self) -> "ProfileMatrix":
        return self._read[0]

    def named_items(self, items: Sequence[int] = ()) -> Sql:
        numbered = {"item": range(len(self._read[1])), "cluster": self._read[1]}
        described = "select cluster, gene, description from store.cluster_names where run = $run"
        if is_matrix(self.session, self.run):
            described = "select '' as cluster, null::varchar as gene, null::varchar as description"
        named = "select item, cluster as name, gene, description from items left join described using (cluster)"
        return Sql(named).using(items=numbered, described=Sql(described, run=self.run))

    def partial_items(self) -> list[int]:
        return []

    def item(self, name: str) -> int | None:
        return self._read[1].index(name) if name in self._read[1] else None

    def clustering(self) -> str:
        return self.run

    def partners(self, item: int) -> list[tuple[int, float]]:
        from famhouse.methods.profiles.partners import cluster_directions, partners_of

        directions = cluster_directions(self.profiles, loaded_tree(self.session, self.profiles.genomes))
        rows = partners_of(item, directions, PARTNERS).to_pylist()
        return [pair for row in rows for pair in zip(row["partners"], row["scores"], strict=True)]

    def entries(self, items: list[int]) -> Sql:
        places = self.profiles.cells.lists(self.profiles.cells.places).take(items)
        return Sql("select *, null::bigint[] as subjects from held").using(held={"item": items, "places": places})


def find_source(
    session: Session, run: str | None, focus: str | None, clusters: str | None, afresh: Collection[str] = TRAITS
) -> Source:
    """The newest current run with this focus or these clusters. With neither, the run must have just one focus.

    Clusters need no run. `afresh` are the run's inputs that do not bear on what the caller reads of it.
    """
    if focus is not None and clusters is not None:
        raise UsageError("give either --focus or --clusters")
    if focus is not None:
        require_genomes(session, (focus,), "genome")
    if run is not None and run not in (runs := session.column("select run from runs where analysis = 'profiles'")):
        raise unknown("profiles run", run, runs, "Use `famhouse run profiles`.")
    found = session.rows(Sql.beside(__file__, "sources"), run=run, focus=focus, clusters=clusters)
    if not found and clusters is not None and run is None:
        return Unprofiled(
            session, clusters if is_matrix(session, clusters) else current_run(session, "clusters", clusters), ""
        )
    if not found:
        wanted = f" --focus {focus}" if focus else f" --clusters {clusters}" if clusters else ""
        raise NotRunError(f"this needs `famhouse run profiles{wanted}` first" + (f": {run} is not that" if run else ""))
    name, foci = found[0]
    if len(foci) > 1:
        raise UsageError(f"{name} has {len(foci)} focus genomes: choose one with --focus, such as {foci[0]}")
    # Only the partners of clusters follow the tree.
    return Source(session, choose_run(session, name, TRAITS_AND_TREE if foci[0] else afresh), foci[0])


class OfRun(Command):
    """The options that choose among the runs of profiles."""

    clusters: Annotated[
        str | None, "Use this run of clusters, these imported orthogroups, or this presence matrix."
    ] = None
    run: Annotated[str | None, "The profiles run. Default: the newest current one that fits."] = None

    def is_over_clusters(self, session: Session) -> bool:
        its_clusters = "select parameters ->> 'clusters' from runs where run = $run"
        return self.clusters is not None or session.value(its_clusters, run=self.run) is not None

    def find(self, session: Session, name: str, genome: str | None) -> tuple[Source, int, str]:
        """The source, number and name of a protein's item. Over clusters, `name` is a cluster or one of its members."""
        if self.is_over_clusters(session):
            source = find_source(session, self.run, None, self.clusters)
            if source.item(name) is None:
                if is_matrix(session, source.clustering()):
                    raise unknown(
                        f"gene of {source.clustering()}",
                        name,
                        session.column(source.named_items().within("select name from {}")),
                    )
                genome, protein = find_protein(session, name, genome)
                its_cluster = (
                    "select min(cluster) from clusters where genome = $genome and protein = $protein and run = $run"
                )
                name = session.value(its_cluster, run=source.clustering(), genome=genome, protein=protein) or protein
        else:
            genome, name = _in_a_focus(session, name, genome)
            source = find_source(session, self.run, genome, None)
        if (item := source.item(name)) is None:
            raise DataError(f"{name} has no profile in {source.run}")
        if item in source.partial_items():
            raise DataError(f"a cap on hits cut short the profile of {name}: use `famhouse run search`")
        return source, item, name


def _in_a_focus(session: Session, name: str, genome: str | None) -> tuple[str, str]:
    """A gene symbol fits many genomes, so the focus is tried first if there is just one."""
    foci = session.column("select distinct genome from store.profile_references where genome <> ''")
    if genome is None and len(foci) == 1:
        with suppress(UsageError):
            return find_protein(session, name, foci[0])
    return find_protein(session, name, genome)
