"""The rows of a query, in whichever form the caller wants them."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import duckdb

from famhouse.core.sql import Sql, identifier, is_table, literal
from famhouse.errors import DataError, UsageError, unknown
from famhouse.schema.views import view_files
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Format = Literal["table", "csv", "tsv", "json", "parquet"]
COPY_OPTIONS = {
    "csv": "format csv, header",
    "tsv": "format csv, header, delimiter '\t'",
    "json": "format json, array true",
    "parquet": "format parquet, compression zstd",
}
SHOWN_ROWS, NOTEBOOK_ROWS, SHOWN_WIDTH = 100, 20, 60

# Text that a spreadsheet would run as a formula. Signed numbers and gapped residues can call nothing.
_FORMULA = literal(r"^\s*[=@]|^[\t\r]|^\s*[+-]")
_HARMLESS = literal(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[-+][-.*A-Za-z]*")


@contextmanager
def sql_errors() -> Iterator[None]:
    """Report what DuckDB finds wrong with a user's query as their error, not as a bug."""
    try:
        yield
    except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException) as error:
        raise UsageError(str(error)) from None
    except duckdb.Error as error:
        raise DataError(str(error)) from None


def last_statement(session: Session, text: str) -> str:
    """Run all but the last statement of a user's SQL, and return that one, fit to be a subquery."""
    with sql_errors():
        session.create_views(text)
        statements = session.connection.extract_statements(text)
        if not statements:
            raise UsageError("the query is empty")
        for statement in statements[:-1]:
            session.connection.execute(statement)
    last = statements[-1].query.encode()
    end = max(at for at, kind in duckdb.tokenize(last.decode()) if kind != duckdb.token_type.comment)
    return (last[:end] if last[end : end + 1] == b";" else last).decode()


class Result:
    """A query on one snapshot. It runs each time that its rows are asked for."""

    def __init__(self, session: Session, rows: Any) -> None:
        if not isinstance(rows, Sql):
            session.register("result_rows", rows)
            rows = Sql("select * from result_rows")
        self._session, self._query = session, rows

    @classmethod
    def of_statements(cls, session: Session, text: str, parameters: dict[str, Any]) -> "Result":
        """The rows of a user's SQL. A last statement that is no query, such as COPY or EXPLAIN, runs now."""
        for name in [name for name, value in parameters.items() if is_table(value)]:
            if name.lower() in view_files():
                raise UsageError(f"{name} is a view of the warehouse: give the data frame another name")
            session.register(name, parameters.pop(name))
        last = Sql(last_statement(session, text), **parameters)
        if session.connection.extract_statements(last.text)[0].type == duckdb.StatementType.SELECT:
            return cls(session, last)
        with sql_errors():
            cursor = session.execute(last)
            names, rows = [column[0] for column in cursor.description or ()] or ["done"], cursor.fetchall()
        return cls(session, {name: [row[i] for row in rows] for i, name in enumerate(names)})

    def df(self) -> "pd.DataFrame":
        """The rows as a pandas data frame."""
        with sql_errors():
            return self._session.frame(self._query)

    def arrow(self) -> "pa.Table":
        """The rows as an Arrow table."""
        with sql_errors():
            return self._session.arrow(self._query)

    def rows(self) -> list[tuple[Any, ...]]:
        """The rows as tuples."""
        with sql_errors():
            return self._session.rows(self._query)

    def write(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Write a file as CSV, TSV, JSON or Parquet; by default, whichever its extension says.

        In CSV and TSV, text that a spreadsheet would run as a formula gets a leading apostrophe.
        """
        path = Path(path).absolute()
        suffixes = [suffix[1:].lower() for suffix in path.suffixes if suffix not in (".gz", ".zst")]
        format = format or next(reversed(suffixes), "")
        if format not in COPY_OPTIONS:
            raise unknown("file format", format, COPY_OPTIONS)
        with sql_errors(), replacing(path) as partial:
            query = self._as_text() if format in ("csv", "tsv") else self._query
            self._session.execute(query.within(f"copy (from {{}}) to {literal(partial)} ({COPY_OPTIONS[format]})"))

    def print(self, format: Format = "table") -> None:
        """Write the rows to standard output."""
        if format == "table":
            print(self.table(None if not sys.stdout.isatty() else SHOWN_ROWS))
            return
        with tempfile.TemporaryDirectory() as folder:
            self.write(Path(folder, "rows"), format)
            sys.stdout.flush()
            with Path(folder, "rows").open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)

    def table(self, most: int | None = SHOWN_ROWS) -> str:
        """The rows in aligned columns. With `most`, only so many, and long cells are cut short."""
        names, rows = self._first(most)
        columns = [[name, *(_cell(row[i], most) for row in rows[:most])] for i, name in enumerate(names)]
        for i, cells in enumerate(columns):
            width = max(map(len, cells))
            is_number = any(type(row[i]) in (int, float) for row in rows)
            cells[:] = [cell.rjust(width) if is_number else cell.ljust(width) for cell in cells]
            cells.insert(1, "-" * width)
        lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        if most is not None and len(rows) > most:
            lines.append(f"... the first {most} rows; --format tsv gives them all")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.table(NOTEBOOK_ROWS)

    def _repr_html_(self) -> str:
        import pandas as pd

        names, rows = self._first(NOTEBOOK_ROWS)
        cells = [[_cell(value, NOTEBOOK_ROWS) for value in row] for row in rows[:NOTEBOOK_ROWS]]
        more = f"<p>The first {NOTEBOOK_ROWS} rows; <code>df()</code> gives them all.</p>"
        return pd.DataFrame(cells, columns=names).to_html(index=False) + more * (len(rows) > NOTEBOOK_ROWS)

    def _first(self, most: int | None) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The columns' names, and `most` rows and one more, which tells whether there are others."""
        with sql_errors():
            cursor = self._session.execute(self._query)
            names = [column[0] for column in cursor.description or ()]
            return names, cursor.fetchall() if most is None else cursor.fetchmany(most + 1)

    def _as_text(self) -> Sql:
        cells = []
        for name, kind, *_ in self._session.rows(self._query.within("describe select * from {}")):
            cell = identifier(name)
            if kind == "VARCHAR":
                risky = f"regexp_matches({cell}, {_FORMULA}) and not regexp_full_match({cell}, {_HARMLESS})"
                cell = f"case when {risky} then '''' || {cell} else {cell} end"
            header = "'" + name if name.startswith(("=", "@", "+", "-")) else name
            cells.append(f"{cell} as {identifier(header)}")
        return Sql(f"select {', '.join(cells)} from (\n{self._query.text}\n)", **self._query.parameters)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write, which becomes `path` only when the writing has succeeded."""
    if not path.absolute().parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
    with tempfile.TemporaryDirectory(dir=path.absolute().parent, prefix=".famhouse-") as folder:
        yield Path(folder, path.name)
        Path(folder, path.name).replace(path)


def _cell(value: Any, most: int | None) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        value = ", ".join(_cell(item, None) for item in value)
    elif isinstance(value, float):
        value = f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    text = str(value)
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    return text if most is None or len(text) <= SHOWN_WIDTH or "\n" in text else text[: SHOWN_WIDTH - 3] + "..."
