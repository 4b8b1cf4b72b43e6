"""Keeps what stale runs were computed from, so that each stays the old result whole.

Results are stored by sequence, and reach proteins through a join. When a genome changes under a stale run, its
earlier proteins are copied to `past_proteins`, and the run's views join those instead. Reports go further, and
read the snapshot `fresh_until` itself, which `gc` keeps.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress

from famhouse.core.resources import Resources
from famhouse.core.sql import Sql
from famhouse.store.damage import Damaged
from famhouse.store.folder import Folder
from famhouse.store.session import Session

_GENOMES = "select genome, sum(hash(whole_row)) from store.genome_proteins as whole_row group by genome"
_REPLACED = """
    from store.loads
    where kind in ('proteome', 'uniprot')
    qualify load > min(load) over (partition by source) and load > $computed and load <= $kept
"""


def open_snapshot(folder: Folder, resources: Resources, snapshot: int | None = None) -> Session:
    """A session for reading. For a snapshot from before this record was kept, it is worked out in memory."""
    session = folder.open(resources, snapshot)
    if session.manifest.tables.get("runs") and "stale_runs" not in session.manifest.columns:
        stale = session.rows("select run, snapshot from store.runs where len(stale_because) > 0")
        fresh_until = {run: oldest_basis(folder, session, computed) for run, computed in stale}
        for table, rows in (past_rows(folder, session, fresh_until) if stale else {}).items():
            session.substitute(table, rows)
    return session


def oldest_basis(folder: Folder, session: Session, computed: int) -> int | None:
    """The first snapshot that is left of those since a run was computed; None if its proteomes are later ones."""
    kept = min(snapshot for snapshot in folder.snapshots() if snapshot >= computed)
    return None if session.rows(_REPLACED, computed=computed, kept=kept) else kept


def rows_left(stale: Collection[str]) -> dict[str, Sql]:
    """What `past_rows` would give, when all that has happened is that some runs are stale no longer."""
    of_runs = "from store.{} where list_contains($runs::varchar[], run)"
    genomes = Sql(of_runs.format("past_genomes"), runs=list(stale))
    return {
        "stale_runs": Sql(of_runs.format("stale_runs"), runs=list(stale)),
        "past_genomes": genomes,
        "past_proteins": genomes.within("from store.past_proteins semi join {} using (genome, version)"),
    }


def past_rows(folder: Folder, session: Session, fresh_until: Mapping[str, int | None]) -> dict[str, Sql]:
    """The rows of `stale_runs`, `past_genomes` and `past_proteins`, given each stale run's last good snapshot."""
    import pyarrow as pa

    columns, owners = session.manifest.columns, session.manifest.owners
    by_sequence = {
        owner.removeprefix("run:")
        for table in columns
        if {"digest", "protein"} & {*columns[table]}
        for owner in owners(table)
    }
    joining = {run: snapshot for run, snapshot in fresh_until.items() if run in by_sequence}
    now = dict(session.rows(_GENOMES)) if joining else {}
    genomes, proteins = [], [session.arrow("select '' as version, * from store.genome_proteins limit 0")]
    for snapshot in sorted(set(joining.values()) - {session.manifest.snapshot}, key=str):
        # Without its proteomes, a run has a version that no protein has, and so no rows.
        changed = list(now)
        if snapshot is not None:
            with suppress(Damaged), folder.open(session.resources, snapshot) as then:
                changed = [genome for genome, summed in then.rows(_GENOMES) if now.get(genome) != summed]
                kept = "select $version as version, * from store.genome_proteins where genome in (from unnest($names))"
                proteins += [then.arrow(kept, version=str(snapshot), names=changed)] if changed else []
        genomes += [(run, genome, str(snapshot)) for run in joining if joining[run] == snapshot for genome in changed]
    tables = {
        "stale_runs": pa.table(
            {"run": pa.array(fresh_until, pa.string()), "fresh_until": pa.array(fresh_until.values(), pa.int32())}
        ),
        "past_genomes": pa.table(
            {
                name: pa.array([row[i] for row in genomes], pa.string())
                for i, name in enumerate(("run", "genome", "version"))
            }
        ),
        "past_proteins": pa.concat_tables(proteins),
    }
    return {table: Sql("from kept").using(kept=rows) for table, rows in tables.items()}
