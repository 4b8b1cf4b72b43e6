"""A private, in-memory DuckDB connection onto one snapshot."""

import os
import re
import tempfile
import uuid
import weakref
from collections.abc import Collection
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

import duckdb

from famhouse.core.resources import Resources
from famhouse.core.sql import Sql, Table, identifier, literal, without_comments
from famhouse.schema.views import view_files
from famhouse.store.damage import Damaged, fault_of
from famhouse.store.manifest import DataFile, Manifest, rows_of
from famhouse.store.relations import definition, relations_in

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from numpy.typing import NDArray

OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


class Session:
    """Runs SQL against a snapshot. A view is created when a statement first names it.

    Stored tables are `store.NAME`; public views have plain names. Each method takes a statement as text or as
    `Sql`, and the values of its `$name` parameters as keywords. A session serves one thread at a time.
    """

    def __init__(self, root: Path, manifest: Manifest, resources: Resources, lease: IO[str] | None = None) -> None:
        self.root, self.manifest, self.resources = root, manifest, resources
        # A result keeps its session for as long as it lives, and nobody closes that.
        self._release = weakref.finalize(self, lease.close if lease else lambda: None)
        self._created: set[str] = set()
        self._held: set[str] = set()
        self._hidden: dict[str, str] = {}
        # The stored tables that statements have named so far, directly or through views.
        self.tables_read: set[str] = set()
        self.set_aside: set[str] = set()
        # What the report that is being answered has looked up, if one is: see `famhouse.lookup`.
        self.question: object = None
        self.connection = duckdb.connect(
            config=OFFLINE
            | {
                "threads": resources.threads,
                # The rest is for the arrays that results turn into.
                "memory_limit": f"{resources.memory * 2 // 3}B",
                "temp_directory": f"{tempfile.gettempdir()}{os.sep}famhouse-{uuid.uuid4().hex}",
                "python_enable_replacements": False,
            }
        )
        self.connection.execute(
            "create schema store; set enable_progress_bar = false; set parquet_metadata_cache = true"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()
        self._release()

    def move_to(self, manifest: Manifest) -> None:
        """Read another snapshot from now on. Temporary tables stay."""
        before, self.manifest = self.manifest, manifest
        for table in manifest.columns:
            if before.tables.get(table) != manifest.tables.get(table):
                self.refresh(table)

    def refresh(self, table: str) -> None:
        """Take note that the manifest now lists other files for a table."""
        self._created.discard(f"store.{table}")
        self._hidden.pop(table, None)

    def rows_in(self, table: str, files: list[DataFile]) -> str:
        """A query for the rows of some of a table's files. Refuses a damaged one, unless that was set aside."""
        self.tables_read.add(table)
        files = [file for file in files if file.path not in self.set_aside]
        for file in files:
            if fault := fault_of(self.root, file):
                raise Damaged(self.manifest, table, file, fault)
        rows, columns = rows_of(self.root, table, files, self.manifest.columns[table]), self.manifest.columns[table]
        if hidden := self._hidden.get(table):
            return f"from ({rows}) where {identifier(next(iter(columns)))} <> {literal(hidden)}"
        return rows

    def put_aside(self, paths: Collection[str]) -> None:
        """Read on as if these damaged files had no rows, and no others. That is only for replacing them."""
        for table, files in self.manifest.tables.items():
            if any((file.path in paths) != (file.path in self.set_aside) for file in files):
                self.refresh(table)
        self.set_aside = set(paths)

    def hide(self, table: str, owner: str) -> None:
        """Read on as if an owner had no rows in a table, until the table changes."""
        self.refresh(table)
        self._hidden[table] = owner

    def substitute(self, table: str, rows: Sql) -> None:
        """Read these rows in the place of a stored table."""
        self._created.add(f"store.{table}")
        self.execute(rows.within(f"create table store.{table} as {{}}"))

    def register(self, name: str, data: Any) -> None:
        """Let SQL read an Arrow table, a data frame, or a dict of columns, as `name`."""
        if isinstance(data, dict):
            import pyarrow as pa

            data = pa.table(data)
        self.connection.register(name, data)

    def create_views(self, sql: str) -> list[str]:
        """Create the views that a statement may read, and return their names."""
        names = relations_in(self.manifest, sql)
        for name in names:
            if name not in self._created:
                if name in view_files():
                    self.connection.execute(definition(name))
                else:
                    rows = self.rows_in(table := name.removeprefix("store."), self.manifest.tables.get(table, []))
                    self.connection.execute(f"create or replace view {name} as\n{rows}")
                self._created.add(name)
        return names

    def execute(self, sql: str | Sql, /, **parameters: Any) -> duckdb.DuckDBPyConnection:
        """Run a statement; fetch its rows from what is returned."""
        statement = self._prepared(sql, parameters)
        try:
            return self.connection.execute(*statement)
        except duckdb.CatalogException:
            # DuckDB suggests the name that was meant only from among the views that it has.
            self.create_views("show tables")
            return self.connection.execute(*statement)

    def _prepared(self, sql: str | Sql, parameters: dict[str, Any]) -> tuple[str, dict[str, Any] | None]:
        if isinstance(sql, Sql):
            return self._prepared(sql.text, sql.parameters | parameters)
        self.create_views(sql)
        held = {name: value.rows for name, value in parameters.items() if isinstance(value, Table)}
        for name in self._held - held.keys():
            self.connection.unregister(name)
        for name in held.keys() - self._held:
            self.register(name, held[name])
        self._held = set(held)
        named = set(re.findall(r"\$(\w+)", without_comments(sql)))
        bound = {name: list(v) if isinstance(v, tuple) else v for name, v in parameters.items() if name in named}
        return sql, bound or None

    def keep(self, name: str, sql: str | Sql, /, **parameters: Any) -> None:
        """Hold a query's rows as the temporary table `name`."""
        query = sql if isinstance(sql, Sql) else Sql(sql)
        self.execute(query.within(f"create or replace temp table {name} as {{}}"), **parameters)

    def rows(self, sql: str | Sql, /, **parameters: Any) -> list[tuple[Any, ...]]:
        return self.execute(sql, **parameters).fetchall()

    def column(self, sql: str | Sql, /, **parameters: Any) -> list[Any]:
        """The first column of a query."""
        return [row[0] for row in self.rows(sql, **parameters)]

    def value(self, sql: str | Sql, /, **parameters: Any) -> Any:
        """The first column of a query's first row, or None if it has no rows."""
        return next(iter(self.column(sql, **parameters)), None)

    def arrow(self, sql: str | Sql, /, **parameters: Any) -> "pa.Table":
        text, bound = self._prepared(sql, parameters)
        return self.connection.sql(text, params=bound).to_arrow_table()

    def batches(self, sql: str | Sql, /, **parameters: Any) -> "pa.RecordBatchReader":
        """A query's rows a batch at a time. Read them all before the next statement."""
        text, bound = self._prepared(sql, parameters)
        return self.connection.sql(text, params=bound).to_arrow_reader()

    def frame(self, sql: str | Sql, /, **parameters: Any) -> "pd.DataFrame":
        return self.execute(sql, **parameters).df()

    def arrays(self, sql: str | Sql, /, **parameters: Any) -> "dict[str, NDArray[Any]]":
        """A query's columns as NumPy arrays, by name."""
        arrays: dict[str, Any] = self.execute(sql, **parameters).fetchnumpy()
        return arrays
