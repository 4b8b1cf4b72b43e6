"""Finds the runs behind clusters, alignments and hierarchies, which may as well have been loaded."""

from collections.abc import Sequence

from famhouse import analyses
from famhouse.analyses.runner.step import Step
from famhouse.core.sql import Sql
from famhouse.store.session import Session

# What a run that scores hierarchies writes.
SCORE_TABLES = ("hierarchy_llrs", "node_llrs", "pattern_llrs", "supergroup_llrs", "member_llrs", "path_llrs")


def runs_that_wrote(session: Session, hierarchy: str | None = None, alignment: str | None = None) -> list[Step | str]:
    """The runs, if any, that wrote a hierarchy, the alignment of its members, and an alignment."""
    return session.column(Sql.beside(__file__, "writers"), hierarchy=hierarchy, alignment=alignment)


def run_of_clusters(session: Session, name: str, genomes: Sequence[str] = ()) -> list[Step | str]:
    """The run of that name; nothing if the clusters were loaded; and the default run if there are none yet."""
    is_loaded = session.value("select version is null from runs where run = $run", run=name)
    if is_loaded is None:
        return [analyses.Clusters(genomes=genomes)]
    return [] if is_loaded else [name]
