"""Writes rows as a table's Parquet file, ready for a transaction to take in."""

import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from famhouse.core.sql import Sql, identifier, literal
from famhouse.schema.declare import column_types, declared, key_columns, owner_column
from famhouse.store.damage import checksum
from famhouse.store.manifest import scan
from famhouse.store.session import Session


@dataclass(frozen=True)
class Staged:
    """A file in scratch space, with its rows counted by owner."""

    table: str
    path: Path
    checksum: str
    owners: dict[str, int]


def constant(text: str) -> str:
    """Text that is the same in every row. As an enum it is stored as text, with no dictionary look-up per row."""
    return f"{literal(text)}::enum({literal(text)})"


def copy_to(session: Session, query: Sql, path: Path, row_group: int = 122_880) -> int:
    """Write a query's rows as Parquet, and count them."""
    options = f"format parquet, compression zstd, compression_level 1, row_group_size {row_group}"
    return int(session.value(query.within(f"copy {{}} to {literal(path)} ({options})")))


def stage(session: Session, scratch: Path, table: str, rows: Any, owner: str | None = None) -> Staged:
    """Write `rows` with a table's columns, types and order.

    `rows` is an `Sql`, the path or paths of Parquet files, or anything that `Session.register` takes.
    Columns are matched by name, and one outside the key may be left out to be null. `owner`, if given, fills
    the owner column.
    """
    if isinstance(rows, Path | list):
        rows = Sql(f"select * from {scan(rows if isinstance(rows, list) else [rows])}")
    if not isinstance(rows, Sql):
        session.register("rows_to_stage", rows)
        try:
            return stage(session, scratch, table, Sql("select * from rows_to_stage"), owner)
        finally:
            session.connection.unregister("rows_to_stage")

    owned_by, key = owner_column(table), key_columns(table)
    given = {name: kind for name, kind, *_ in session.rows(rows.within("describe select * from {}"))}
    values = {name: identifier(name) if name in given or name in key else "null" for name in column_types(table)}
    enums = {name for name, kind in given.items() if kind.startswith("ENUM") and name not in key}
    if owner is not None:
        values[owned_by] = constant(owner)
        enums.add(owned_by)
    casts = [
        f"{values[name]}{'' if name in enums else f'::{kind}'} as {identifier(name)}"
        for name, kind in column_types(table).items()
    ]
    order = ", ".join(identifier(name) for name in key if name != owned_by or owner is None)
    query = Sql(
        f"select {', '.join(casts)} from (\n{rows.text}\n)" + (f" order by {order}" if order else ""),
        **rows.parameters,
    )
    path = scratch / f"{uuid.uuid4().hex}.parquet"
    count = copy_to(session, query, path, declared()[table].row_group)
    if owner is None:
        owners = dict(session.rows(f"select {identifier(owned_by)}, count(*) from {scan([path])} group by 1"))
    else:
        owners = {owner: count} if count else {}
    return Staged(table, path, checksum(path), owners)
