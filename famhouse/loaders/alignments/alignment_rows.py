"""Gives the rows of an alignment distinct names, and stages them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from famhouse.core.sql import Sql
from famhouse.formats.alignments.columns import Row, has_inner_stop, to_rows
from famhouse.formats.fasta import Record
from famhouse.formats.files import InputFile
from famhouse.loaders.loader import Load

COLUMNS = {"ordinal": "int64"} | dict.fromkeys(["member", "description", "aligned", "sequence", "inserted"], "string")


def checked_rows(load: Load, source: str, file: InputFile, records: Sequence[Record], unaligned: bool) -> list[Row]:
    """The rows of one file, with what was odd about them reported."""
    for record in filter(has_inner_stop, records):
        load.problem(source, file, record.line, "inner stop, stored as X", record.name)
    rows = to_rows(file, records, unaligned)
    for row in rows:
        if not row.sequence:
            load.problem(source, file, row.line, "no sequence, left out", row.name)
    return [row for row in rows if row.sequence]


def named_apart(load: Load, source: str, rows: Sequence[tuple[InputFile, Row]]) -> list[Row]:
    """The rows, with `#2`, `#3` and so on after a name that an earlier row has."""
    taken = {row.name for _, row in rows}
    if len(taken) == len(rows):
        return [row for _, row in rows]
    uses: Counter[str] = Counter()
    named = []
    for file, row in rows:
        uses[row.name] += 1
        if uses[row.name] > 1:
            while (name := f"{row.name}#{uses[row.name]}") in taken:
                uses[row.name] += 1
            load.problem(source, file, row.line, "name used twice, numbered", name)
            row = row._replace(name=name)
        named.append(row)
    return named


def write_rows(load: Load, source: str, alignment: str, rows: Iterable[Row]) -> None:
    numbered = ((number, row.name, row.description or None, *row[3:]) for number, row in enumerate(rows, 1))
    load.spool("new_rows", COLUMNS, numbered)
    load.write("alignment_rows", Sql("select *, $name as alignment from new_rows", name=alignment), source)
