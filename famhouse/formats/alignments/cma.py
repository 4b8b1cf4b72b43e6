"""Neuwald's cma, mma and sma, which share a syntax: one or more named sets of aligned rows.

    [0_(1)=NAME(rows){go=10000,...}:
    (columns)*****
    $1=residues(columns):
    >name {|left(right)|<phylum(K)>}description
    {()ACD-EfgH()}*
    _0].

Rows are as in A3M. Residues in or outside the round brackets flank the alignment, and count as insertions.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from famhouse.formats.fasta import Record
from famhouse.formats.files import InputFile

CMA = re.compile(r"\s*\[\d+_\(\d+\)=(.*?)\((\d{1,9})\)")
_FLANK = re.compile(r"^[^(]*\([^)]*\)|\([^)]*\)[^()]*$|\([^)]*\)")
_NOTES = re.compile(r"\{(?:\|[^|]*\|)?(?:<([^(>]*)[^>]*>)?[^}]*\}")


class RowSet(NamedTuple):
    """`phyla` is by the line of a row's header."""

    name: str
    records: list[Record]
    phyla: dict[int, str]


def read_cma(file: InputFile) -> Iterator[RowSet]:
    with file.text() as text:
        lines = ((number, line.strip()) for number, line in enumerate(text, 1) if not line.isspace())
        for number, line in lines:
            if not (opening := CMA.match(line)):
                raise file.error(number, "a set of rows should start here, with `[0_(1)=NAME(rows)`")
            rows = _read_set(file, lines, opening[1], number)
            if len(rows.records) != int(opening[2]):
                raise file.error(number, f"{rows.name} promises {opening[2]} rows, but has {len(rows.records)}")
            yield rows


def _read_set(file: InputFile, lines: Iterator[tuple[int, str]], name: str, number: int) -> RowSet:
    rows, header, body = RowSet(name, [], {}), None, ""
    for number, line in lines:
        if re.fullmatch(r"_\d+\]\.?", line) and not header:
            return rows
        if line[0] == ">" and not header:
            header = number, line[1:].split(None, 1)
        elif header:
            body += line
            if body.endswith("}*"):
                _add_row(file, rows, *header, body)
                header, body = None, ""
        elif line[0] not in "($*.!":
            raise file.error(number, "a row's `>` line should be here")
    raise file.error(number, f"{name} has no closing `_0].`: the file may be cut short")


def _add_row(file: InputFile, rows: RowSet, line: int, words: list[str], body: str) -> None:
    if not words or not body.startswith("{"):
        raise file.error(line, "a row needs a name, then residues between `{(` and `)}*`")
    description = "".join(words[1:])
    if notes := _NOTES.match(description):
        description = description[notes.end() :].strip()
        if notes[1] and notes[1].lower() != "unknown":
            rows.phyla[line] = notes[1]
    residues = body[1:-2].removeprefix("()").removesuffix("()")
    if "(" in residues:
        residues = _FLANK.sub(lambda flank: re.sub("[()]", "", flank[0]).lower(), body[1:-2])
    rows.records.append(Record(line, words[0], description, residues))
