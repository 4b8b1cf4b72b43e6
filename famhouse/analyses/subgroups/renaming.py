"""Gives a subgroup a curator's name in the tables of its run. Updates hand it on like an identifier."""

import re

from famhouse.analyses.runner.work import owner_in
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError, unknown
from famhouse.lookup import current_run
from famhouse.schema.declare import owner_column
from famhouse.store.transaction import Transaction

NAMING_COLUMNS = {
    "subgroups": "subgroup",
    "subgroup_descriptions": "subgroup",
    "hierarchy_nodes": "node",
    "hierarchy_members": "node",
}


def rename_subgroup(changes: Transaction, run: str | None, old: str, new: str, description: str | None) -> None:
    """Rename a subgroup of a run, by default the current one, and perhaps describe it."""
    run, new = current_run(changes.session, "subgroups", run), " ".join(new.split())
    _check(changes, run, old, new)
    given = {"run": run, "old": old, "new": new}

    def revise(table: str, query: str, **values: str) -> None:
        owner = owner_in(table, run)
        rows = Sql(f"from store.{table} where {owner_column(table)} = $owner", owner=owner)
        changes.revise(table, [owner], [changes.stage(table, rows.within(query, **given, **values), owner)])

    if new != old:
        for table, column in NAMING_COLUMNS.items():
            revise(table, f"select * replace (if({column} = $old, $new, {column}) as {column}) from {{}}")
        event = Sql.beside(__file__, "renamed", **given)
        changes.append(changes.stage("group_history", event, run))
    if text := " ".join((description or "").split()):
        described = "from {} where subgroup <> $new union all by name select $new as subgroup, $text as description"
        revise("subgroup_descriptions", described, text=text)
        described = "select * replace (if(node = $new, $text, description) as description) from {}"
        revise("hierarchy_nodes", described, text=text)


def _check(changes: Transaction, run: str, old: str, new: str) -> None:
    session = changes.session
    if session.value("select is_stale from runs where run = $run", run=run):
        raise DataError(f"{run} is stale, so its subgroups may change: use `famhouse update` first")
    is_dropout = dict(session.rows("select distinct subgroup, is_dropout from subgroups where run = $run", run=run))
    if old not in is_dropout:
        raise unknown(f"subgroup of {run}", old, is_dropout)
    if is_dropout[old]:
        raise UsageError(f"{old} holds dropouts, and is no subgroup")
    if new == old:
        return
    if new in is_dropout or new == "root":
        raise UsageError(f"{new!r} is taken in {run}: choose another name")
    if not new or "/" in new or not new.isprintable():
        raise UsageError(f"{new!r} cannot be a name: it needs printable characters, and no `/`, which divides paths")
    earlier = "select old_group from store.group_history where run = $run and event = 'renamed' and new_group = $old"
    if re.fullmatch(r"S\d+", new) and new not in session.column(earlier, run=run, old=old):
        raise UsageError(f"names like {new} are kept for new subgroups: choose another")
