"""Reads a plain table of annotations. It may have millions of rows, but says a few thousand things many times over,
so DuckDB reads the rows and Python only the distinct statements.
"""

import re

import duckdb

from famhouse.core.sql import Sql, literal
from famhouse.formats.annotations.plain import DESCRIBING, KINDS, plain_header, terms_under
from famhouse.formats.annotations.terms import NOTHING
from famhouse.formats.files import InputFile
from famhouse.formats.tables import Header, column_name, read_rows
from famhouse.loaders.loader import Load
from famhouse.store.manifest import pattern

_MEANING = dict.fromkeys(["cell", "said", "kind", "term", "evidence"], "string") | {"is_negated": "bool"}


def plain_rows(load: Load, source: str, file: InputFile) -> Sql:
    """The table's rows of (line, name, genome, kind, term, evidence, is_negated)."""
    header, session = plain_header(file), load.session
    assert header, "`layout_of` has found one"
    for name in header.names:
        if name and name not in (*DESCRIBING, "term", *KINDS):
            load.problem(source, file, header.line, "column not read", name)
    if not _read_quickly(load, file, header):
        columns = {"line": "int64"} | {f"c{at}": "string" for at in range(len(header.names))}
        rows = ((line, *cells[: len(header.names)]) for line, cells in read_rows(file, header))
        load.spool("cells", columns, rows)
    cell = dict.fromkeys(DESCRIBING, "''") | {name: f"c{at}" for at, name in enumerate(header.names)}
    said = " || chr(31) || ".join(cell[name] for name in ("kind", "evidence", "qualifier"))
    parts = []
    for at, heading in enumerate(header.names):
        if heading != "term" and heading not in KINDS:
            continue
        meanings = []
        for text, how, line in session.rows(f"select c{at}, {said}, min(line) from cells group by all order by 3"):
            kind, evidence, qualifier = map(str.strip, how.split("\x1f"))
            if (terms := terms_under(heading, column_name(kind), text.strip())) is None:
                raise file.error(line, f"the kind of the term {text!r} is not plain: add a column `kind`")
            is_negated = bool(re.search(r"\bnot\b", qualifier, re.I))
            for its_kind, term in terms:
                has_evidence = evidence.lower() not in NOTHING and (heading == "term" or its_kind == "go")
                meanings.append((text, how, its_kind, term, evidence if has_evidence else None, is_negated))
        load.spool(f"meanings_{at}", _MEANING, meanings)
        parts.append(
            f"select line, {cell['protein']} as name, nullif({cell['genome']}, '') as genome, kind, term, evidence, "
            f"is_negated from cells join meanings_{at} on cell = c{at} and said = {said}"
        )
    return Sql(" union all ".join(parts))


def _read_quickly(load: Load, file: InputFile, header: Header) -> bool:
    """Let DuckDB read the rows as `cells`, if each is a whole line and no name has blanks around it."""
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
    names = " or ".join(
        f"c{at} <> trim(c{at})" for at, name in enumerate(header.names) if name in ("protein", "genome")
    )
    count, odd = load.session.rows(f"select count(*), count(*) filter ({names}) from rows_read")[0]
    load.session.execute(
        f"create or replace temp view cells as select rowid + {header.line + 1} as line, * from rows_read"
    )
    return bool(count == lines - header.line and not odd)
