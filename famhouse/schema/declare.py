"""How a table is declared. Column types, sort order, key checks and the docs all derive from it.

Importing SQLAlchemy takes a third of a small load, so commands read what the declarations say from a cache.
"""

import json
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from famhouse.core.cache import cached

if TYPE_CHECKING:
    from sqlalchemy import Column, MetaData, Table


class Declared(NamedTuple):
    """A table's columns in order, with their DuckDB types and their comments."""

    types: dict[str, str]
    comments: dict[str, str]
    key: list[str]
    row_group: int


@cache
def _metadata() -> "MetaData":
    from sqlalchemy import MetaData

    return MetaData()


def key(name: str, kind: Any, comment: str) -> "Column[Any]":
    """A column that is part of the table's key, and never null."""
    return column(name, kind, comment, primary_key=True)


def column(name: str, kind: Any, comment: str, primary_key: bool = False) -> "Column[Any]":
    """A column outside the key."""
    from sqlalchemy import Column

    return Column(name, kind, comment=comment, primary_key=primary_key)


def table(name: str, comment: str, *columns: "Column[Any]", row_group: int = 122_880) -> "Table":
    """Declare `store.NAME`.

    The first column is the owner: the source, run or hit set whose rows are replaced together. Files are
    sorted by the rest of the key. A table with no key is written in the order that it arrives.
    """
    from sqlalchemy import Table

    return Table(name, _metadata(), *columns, comment=comment, info={"row_group": row_group})


@cache
def declared() -> dict[str, Declared]:
    """Every table, by name."""
    modules = sorted(Path(__file__).parent.glob("tables/*.py"))

    def described() -> bytes:
        for module in modules:
            import_module(f"famhouse.schema.tables.{module.stem}".removesuffix(".__init__"))
        return json.dumps({name: _described(each) for name, each in _metadata().tables.items()}).encode()

    basis = b"".join(path.read_bytes() for path in [Path(__file__), *modules])
    return {name: Declared(*fields) for name, fields in json.loads(cached("tables", basis, described)).items()}


def _described(table: "Table") -> Declared:
    types = {each.name: _duckdb_type(each.type) for each in table.columns}
    comments = {each.name: each.comment or "" for each in table.columns}
    return Declared(types, comments, [each.name for each in table.primary_key], table.info["row_group"])


def _duckdb_type(kind: Any) -> str:
    from sqlalchemy import ARRAY, DateTime

    if isinstance(kind, ARRAY):
        return _duckdb_type(kind.item_type) + "[]"
    return "TIMESTAMP" if isinstance(kind, DateTime) else str(kind)


def column_types(name: str) -> dict[str, str]:
    """A table's columns in order, with their DuckDB types."""
    return dict(declared()[name].types)


def owner_column(name: str) -> str:
    """The column that says whose a row is."""
    return next(iter(declared()[name].types))


def key_columns(name: str) -> list[str]:
    """The columns that identify a row; none where rows may repeat."""
    return list(declared()[name].key)
