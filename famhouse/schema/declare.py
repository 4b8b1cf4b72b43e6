"""How a table is declared. Column types, sort order, key checks and the docs all derive from it."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from sqlalchemy import ARRAY, Column, DateTime, MetaData, Table

metadata = MetaData()


def key(name: str, kind: Any, comment: str) -> Column[Any]:
    """A column that is part of the table's key, and never null."""
    return Column(name, kind, primary_key=True, comment=comment)


def column(name: str, kind: Any, comment: str) -> Column[Any]:
    """A column outside the key."""
    return Column(name, kind, comment=comment)


def table(name: str, comment: str, *columns: Column[Any], row_group: int = 122_880) -> Table:
    """Declare `store.NAME`.

    The first column is the owner: the source, run or hit set whose rows are replaced together. Files are
    sorted by the rest of the key. A table with no key is written in the order that it arrives.
    """
    return Table(name, metadata, *columns, comment=comment, info={"row_group": row_group})


@cache
def declared() -> dict[str, Table]:
    """Every table, by name."""
    for module in pkgutil.iter_modules(import_module(f"{__package__}.tables").__path__):
        import_module(f"{__package__}.tables.{module.name}")
    return dict(metadata.tables)


def duckdb_type(kind: Any) -> str:
    """DuckDB's name for a SQLAlchemy type."""
    if isinstance(kind, ARRAY):
        return duckdb_type(kind.item_type) + "[]"
    return "TIMESTAMP" if isinstance(kind, DateTime) else str(kind)


def column_types(name: str) -> dict[str, str]:
    """A table's columns in order, with their DuckDB types."""
    return {each.name: duckdb_type(each.type) for each in declared()[name].columns}


def owner_column(name: str) -> str:
    """The column that says whose a row is."""
    return declared()[name].columns[0].name


def key_columns(name: str) -> list[str]:
    """The columns that identify a row; none where rows may repeat."""
    return [each.name for each in declared()[name].primary_key]
