"""Takes sources out of the warehouse. Earlier snapshots keep them."""

from collections.abc import Sequence

from famhouse.core.console import log
from famhouse.core.sql import Sql
from famhouse.errors import UsageError, unknown
from famhouse.loaders.derived import refresh_derived, source_tables
from famhouse.store.transaction import Transaction


def remove_source(changes: Transaction, names: str | Sequence[str]) -> None:
    """Remove one or more sources, each called by its name or as `kind:name`."""
    sources = dict(changes.session.rows("select source, name from store.sources order by source"))
    _remove(changes, [_source_called(name, sources) for name in ([names] if isinstance(names, str) else names)])


def _source_called(name: str, sources: dict[str, str]) -> str:
    found = [name] if name in sources else [source for source, its_name in sources.items() if its_name == name]
    if not found:
        raise unknown("source", name, sources)
    if len(found) > 1:
        raise UsageError(f"several sources are called {name!r}: choose from {', '.join(found)}")
    return found[0]


def remove_genome(changes: Transaction, genome: str) -> None:
    """Remove every source that gives a genome's proteins or describes it."""
    sources = changes.session.rows(Sql.beside(__file__, "genome_sources"), genome=genome)
    if not sources:
        raise unknown("genome", genome, changes.session.column("select genome from genomes"))
    for source, genomes in sources:
        if genomes > 1:
            raise UsageError(
                f"{genome} came with other genomes in {source}: load a release of that without it, "
                f"or remove them all with --source {source}"
            )
    _remove(changes, [source for source, _ in sources])


def _remove(changes: Transaction, sources: list[str]) -> None:
    removals = Sql(
        "select source, $snapshot as load, kind, name, true as is_removal, $time as loaded_at "
        "from store.sources where source in (select unnest($sources))",
        snapshot=changes.manifest.snapshot,
        time=changes.time,
        sources=sources,
    )
    changes.append(changes.stage("loads", removals))
    for table in source_tables():
        changes.drop(table, sources)
    refresh_derived(changes, sources)
    log.info(f"Removed {', '.join(sources)}")
