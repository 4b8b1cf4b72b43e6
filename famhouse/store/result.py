"""The rows of a query, in whichever form the caller wants them."""

import re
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
from famhouse.store.output import replacing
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
SHOWN_ROWS, NOTEBOOK_ROWS, SHOWN_WIDTH, BATCH_ROWS = 100, 20, 60, 10_000

# Text that a spreadsheet would run as a formula. Signed numbers and gapped residues can call nothing.
_FORMULA = r"^\s*[=@]|^[\t\r]|^\s*[+-]"
_HARMLESS = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[-+][-.*A-Za-z]*"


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


def inert(text: str) -> str:
    """Text for a cell of CSV or TSV, with a leading apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if re.match(_FORMULA, text) and not re.fullmatch(_HARMLESS, text) else text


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
        """Write a file as CSV, TSV, JSON, Parquet or xlsx; by default, whichever its extension says.

        In CSV and TSV, text that a spreadsheet would run as a formula gets a leading apostrophe.
        """
        with sql_errors(), replacing(Path(path), ".tsv") as partial:
            suffixes = [suffix[1:].lower() for suffix in partial.suffixes if suffix not in (".gz", ".zst")]
            if (format := format or next(reversed(suffixes), "")) == "xlsx":
                from famhouse.store.spreadsheets import write_workbook

                cursor = self._session.execute(self._query)
                names = [column[0] for column in cursor.description or ()]
                return write_workbook(partial, names, iter(cursor.fetchone, None))
            if format not in COPY_OPTIONS:
                raise unknown("file format", format, [*COPY_OPTIONS, "xlsx"])
            query = self._as_text() if format in ("csv", "tsv") else self._query
            self._session.execute(query.within(f"copy (from {{}}) to {literal(partial)} ({COPY_OPTIONS[format]})"))

    def print(self, format: Format = "table") -> None:
        """Write the rows to standard output."""
        if format == "table":
            for lines in self._lines(SHOWN_ROWS if sys.stdout.isatty() else None):
                print(lines)
            return
        with tempfile.TemporaryDirectory() as folder:
            self.write(Path(folder, "rows"), format)
            sys.stdout.flush()
            with Path(folder, "rows").open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)

    def table(self, most: int | None = SHOWN_ROWS) -> str:
        """The rows in aligned columns. With `most`, only so many, and long cells are cut short."""
        return "\n".join(self._lines(most))

    def _lines(self, most: int | None) -> Iterator[str]:
        """The table a batch of rows at a time, so that it takes little memory. A later batch may widen a column."""
        with sql_errors():
            cursor = self._session.execute(self._query)
            names = [column[0] for column in cursor.description or ()]
            rows = cursor.fetchmany(BATCH_ROWS if most is None else most + 1)
            is_number = [any(type(row[i]) in (int, float) for row in rows) for i in range(len(names))]
            widths, header = list(map(len, names)), True
            while header or rows:
                cells = [[_cell(value, most) for value in row] for row in rows[:most]]
                widths = [max(width, *(len(row[i]) for row in cells), 0) for i, width in enumerate(widths)]
                cells = [names, ["-" * width for width in widths]] * header + cells
                pads = [f"{{:{'>' if right else '<'}{width}}}" for right, width in zip(is_number, widths, strict=True)]
                line = "  ".join(pads).format
                yield "\n".join(line(*row).rstrip() for row in cells)
                if most is not None and len(rows) > most:
                    yield f"... the first {most} rows; --format tsv gives them all"
                header, rows = False, cursor.fetchmany(BATCH_ROWS) if most is None else []

    def __repr__(self) -> str:
        return self.table(NOTEBOOK_ROWS)

    def _repr_html_(self) -> str:
        import pandas as pd

        with sql_errors():
            cursor = self._session.execute(self._query)
            names, rows = [column[0] for column in cursor.description or ()], cursor.fetchmany(NOTEBOOK_ROWS + 1)
        cells = [[_cell(value, NOTEBOOK_ROWS) for value in row] for row in rows[:NOTEBOOK_ROWS]]
        more = f"<p>The first {NOTEBOOK_ROWS} rows; <code>df()</code> gives them all.</p>"
        return pd.DataFrame(cells, columns=names).to_html(index=False) + more * (len(rows) > NOTEBOOK_ROWS)

    def _as_text(self) -> Sql:
        cells = []
        for name, kind, *_ in self._session.rows(self._query.within("describe select * from {}")):
            cell = identifier(name)
            if kind == "VARCHAR":
                risky = f"regexp_matches({cell}, {literal(_FORMULA)})"
                risky += f" and not regexp_full_match({cell}, {literal(_HARMLESS)})"
                cell = f"case when {risky} then '''' || {cell} else {cell} end"
            header = "'" + name if name.startswith(("=", "@", "+", "-")) else name
            cells.append(f"{cell} as {identifier(header)}")
        return Sql(f"select {', '.join(cells)} from (\n{self._query.text}\n)", **self._query.parameters)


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
