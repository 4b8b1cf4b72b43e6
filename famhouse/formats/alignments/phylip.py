"""PHYLIP: a line with the numbers of rows and of columns, then the rows.

A name is the first ten characters (strict) or the first word (relaxed), and rows are interleaved or sequential.
The file does not say which, so the reading that gives every row its stated length is taken.
"""

import re
from collections.abc import Callable, Iterator

from famhouse.formats.fasta import Record
from famhouse.formats.files import InputFile

PHYLIP = re.compile(r"\s*(\d{1,9})[ \t]+(\d{1,9})(?:[ \t]+[A-Za-z]+)*[ \t]*\n")
Lines = list[tuple[int, str]]
Split = Callable[[str], tuple[str, str]]


def read_phylip(file: InputFile) -> list[Record]:
    with file.text() as text:
        (first, header), *lines = [(number, line) for number, line in enumerate(text, 1) if not line.isspace()]
    count, width = map(int, header.split()[:2])
    closest: list[Record] = []
    for layout in (_interleaved, _sequential):
        for split in (_relaxed, _strict):
            rows = list(layout(lines, split, count, width))
            fitting = [row for row in rows if len(row.sequence) == width]
            if len(rows) == len(fitting) == count:
                return _checked(file, rows)
            if not closest or len(fitting) > sum(len(row.sequence) == width for row in closest):
                closest = rows
    promise = f"the first line promises {count:,} rows of {width:,} columns"
    if odd := next((row for row in closest if len(row.sequence) != width), None):
        raise file.error(odd.line, f"{promise}, but {odd.name} has {len(odd.sequence):,}: the file may be cut short")
    raise file.error(first, f"{promise}, but there are {len(closest):,} rows")


def _checked(file: InputFile, rows: list[Record]) -> list[Record]:
    if rows and "." not in rows[0].sequence and (dotted := next((row for row in rows if "." in row.sequence), None)):
        raise file.error(dotted.line, "`.` may be a gap or the first row's residue: write `-`, or the residue")
    return rows


def _relaxed(line: str) -> tuple[str, str]:
    name, *pieces = line.split()
    return name, "".join(pieces)


def _strict(line: str) -> tuple[str, str]:
    return "_".join(line[:10].split()), "".join(line[10:].split())


def _interleaved(lines: Lines, split: Split, count: int, width: int) -> Iterator[Record]:
    for index, (number, line) in enumerate(lines[:count]):
        name, start = split(line)
        later = [text for _, text in lines[index + count :: count]]
        residues = start + "".join("".join(later).split())
        # A few programs repeat the names in every block.
        if len(residues) > width and all(split(text)[0] == name for text in later):
            residues = start + "".join(split(text)[1] for text in later)
        yield Record(number, name, "", residues)


def _sequential(lines: Lines, split: Split, count: int, width: int) -> Iterator[Record]:
    remaining = iter(lines)
    for number, line in remaining:
        name, residues = split(line)
        while len(residues) < width and (more := next(remaining, None)):
            residues += "".join(more[1].split())
        yield Record(number, name, "", residues)
