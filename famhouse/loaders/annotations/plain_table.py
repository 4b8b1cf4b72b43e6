"""Reads a plain table of annotations. It may have millions of rows, but says a few thousand things many times over,
so DuckDB reads the rows and Python only the distinct statements.
"""

import re
import uuid

import duckdb

from famhouse.core.sql import Sql, literal
from famhouse.formats.annotations.plain import DESCRIBING, KINDS, plain_header, terms_under
from famhouse.formats.annotations.terms import NOTHING
from famhouse.formats.files import InputFile
from famhouse.formats.tables import Header, column_name, read_rows
from famhouse.loaders.loader import Load
from famhouse.store.manifest import pattern, scan
from famhouse.store.staging import copy_to

_STATEMENT = dict.fromkeys(["cell", "kind_cell", "evidence_cell", "qualifier_cell"], "string") | {"meaning": "int64"}
_MEANING = dict.fromkeys(["kind", "term", "evidence"], "string") | {"is_negated": "bool"}
_MEANING |= {"meaning": "int64", "line": "int64"}


def plain_rows(load: Load, source: str, file: InputFile) -> tuple[Sql, Sql]:
    """The table's distinct rows of (name, genome, kind, term, evidence, is_negated), and a sample of them.

    The sample has each name and each term with the `line` that it first stands on.
    """
    header, session = plain_header(file), load.session
    assert header, "`layout_of` has found one"
    for name in header.names:
        if name and name not in (*DESCRIBING, "term", *KINDS):
            load.problem(source, file, header.line, "column not read", name)
    if not _read_quickly(load, file, header):
        columns = {"line": "int64"} | {f"c{at}": "string" for at in range(len(header.names))}
        load.spool("cells", columns, ((line, *cells[: len(header.names)]) for line, cells in read_rows(file, header)))
    cell = dict.fromkeys(DESCRIBING, "''") | {name: f"c{at}" for at, name in enumerate(header.names)}
    meanings: dict[tuple[str, str, str | None, bool], tuple[int, int]] = {}
    parts = []
    for heading in [name for name in header.names if name == "term" or name in KINDS]:
        said = dict(zip(_STATEMENT, map(cell.get, (heading, "kind", "evidence", "qualifier")), strict=False))
        statements = []
        for *texts, line in session.rows(
            f"select {', '.join(map(str, said.values()))}, min(line) from cells group by all order by 5"
        ):
            text, kind, evidence, qualifier = map(str.strip, texts)
            if (terms := terms_under(heading, column_name(kind), text)) is None:
                raise file.error(line, f"the kind of the term {text!r} is not plain: add a column `kind`")
            is_negated = bool(qualifier and re.search(r"\bnot\b", qualifier, re.I))
            for its_kind, term in terms:
                code = None if evidence.lower() in NOTHING or (heading != "term" and its_kind != "go") else evidence
                meaning = (its_kind, term, code.upper() if code and its_kind == "go" else code, is_negated)
                statements.append((*texts, meanings.setdefault(meaning, (len(meanings), line))[0]))
        load.spool(view := f"statements_{cell[heading]}", _STATEMENT, statements)
        same = " and ".join(f"{name} = {column}" for name, column in said.items() if column != "''")
        parts.append(
            f"select line, {cell['protein']} as name, {cell['genome']} as genome, meaning "
            f"from cells join {view} on {same}"
        )
    load.spool("meanings", _MEANING, ((*meaning, *first) for meaning, first in meanings.items()))
    # In small row groups, so that all threads share the work of unpacking the lists.
    grouped = Sql.beside(__file__, "grouped_statements").using(said=Sql(" union all ".join(parts)))
    copy_to(session, grouped, path := load.scratch / f"{uuid.uuid4().hex}.parquet", row_group=4096)
    session.execute(f"create or replace temp view proteins_said as from {scan([path])}")
    # An enum is written as text, with no look-up in Parquet's dictionary for each row.
    words = f"words_{uuid.uuid4().hex}"
    used = "select unnest([kind, term, evidence]) as word from meanings"
    session.execute(f"create type {words} as enum (select distinct word from ({used}) where word is not null)")
    coded = ", ".join(f"{name}::{words} as {name}" for name in ("kind", "term", "evidence"))
    session.keep("coded", f"select meaning, is_negated, {coded} from meanings")
    rows = "select * exclude (meaning) from {} join coded using (meaning)"
    names = "select line, name, genome from proteins_said"
    # Any name will do for a term: this one is at its own first line already.
    terms_sample = (
        "select * exclude (meaning) from meanings, (select name, genome from proteins_said order by line limit 1)"
    )
    return (
        Sql("select name, genome, unnest(meanings) as meaning from proteins_said").within(rows),
        Sql(f"{names} union all by name {terms_sample}"),
    )


def _read_quickly(load: Load, file: InputFile, header: Header) -> bool:
    """Let DuckDB read the rows as `cells`, if each is one whole line."""
    path, columns = file.uncompressed(load.scratch), {f"c{at}": "varchar" for at in range(len(header.names))}
    options = (
        f"columns = {columns}, force_not_null = {list(columns)}, skip = {header.line}, header = false, "
        f"delim = {literal(header.delimiter)}, quote = '\"', escape = '\"', auto_detect = false, "
        "compression = 'none', hive_partitioning = false"
    )
    with path.open("rb") as stream:
        lines = sum(chunk.count(b"\n") for chunk in iter(lambda: stream.read(1 << 22), b""))
        stream.seek(-1, 2)
        lines += stream.read() != b"\n"
    try:
        load.session.keep("rows_read", f"from read_csv({pattern(path)}, {options})")
    except (duckdb.InvalidInputException, duckdb.ConversionException):
        return False
    numbered = f"select rowid + {header.line + 1} as line, * from rows_read"
    load.session.execute(f"create or replace temp view cells as {numbered}")
    return bool(load.session.value("select count(*) from rows_read") == lines - header.line)
