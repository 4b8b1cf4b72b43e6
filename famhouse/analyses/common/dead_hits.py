"""Drops the hits of sequences that no kept snapshot has, and with them the record that those were searched."""

from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.store.damage import Damaged
from famhouse.store.transaction import Transaction

_SHRUNK = """
    select distinct hit_set, block, block || '-' || $snapshot as name
    from store.search_blocks semi join dead using (digest)
"""
_UNKNOWN_BASIS = """
    from store.runs anti join (from store.stale_runs where fresh_until is not null) using (run)
    where len(stale_because) > 0
"""


def forget_dead_hits(changes: Transaction) -> None:
    """Should such a sequence come back, it is in no block, and so is searched like any new one."""
    session = changes.session
    # Such a run would be fresh again if its sequences came back, and so would not search them.
    if session.rows(_UNKNOWN_BASIS) or not (dead := _dead_sequences(changes)):
        return
    session.keep("dead", Sql("from listed").using(listed={"digest": dead}))
    for side in ("query", "subject"):
        changes.discard("searched_hits", f"semi join dead on dead.digest = stored.{side}")

    # A block is named by its content, so one that has shrunk must give its name up.
    session.keep("shrunk", _SHRUNK, snapshot=str(changes.manifest.snapshot))
    session.keep("blocks_left", Sql.beside(__file__, "blocks_left"))
    staged = {"search_blocks": Sql("from blocks_left"), "search_tiles": Sql.beside(__file__, "tiles_left")}
    for table, rows in [(table, changes.stage(table, rows)) for table, rows in staged.items()]:
        changes.drop(table, changes.manifest.owners(table))
        changes.append(rows)
    log.info(f"Dropped the hits of {counted(len(dead), 'sequence')} that no kept snapshot has")


def _dead_sequences(changes: Transaction) -> list[int]:
    gone = "select distinct digest from store.search_blocks anti join store.proteins using (digest)"
    dead, seen = changes.session.column(gone), [changes.manifest.tables.get("proteins")]
    for snapshot in reversed(changes.folder.snapshots()):
        if dead and (files := changes.folder.manifest(snapshot).tables.get("proteins")) not in seen:
            seen.append(files)
            with changes.folder.open(changes.session.resources, snapshot) as then:
                try:
                    dead = then.column(
                        Sql("from asked anti join store.proteins using (digest)").using(asked={"digest": dead})
                    )
                except Damaged:
                    return []
    return dead
