"""PHYLIP: a line with the numbers of rows and of columns, then the rows.

A name is the first ten characters (strict) or the first word (relaxed), and rows are interleaved or sequential.
The file does not say which, so the reading that gives every row its stated length is taken; of two such, the
one whose rows agree more.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from operator import eq

from famhouse.formats.fasta import Record
from famhouse.formats.files import InputFile

PHYLIP = re.compile(r"\s*(\d{1,9})[ \t]+(\d{1,9})(?:[ \t]+[A-Za-z]+)*[ \t]*\n")
Lines = list[tuple[int, str]]
Split = Callable[[str], tuple[str, str]]


def read_phylip(file: InputFile) -> list[Record]:
    with file.text() as text:
        (first, header), *lines = [(number, line) for number, line in enumerate(text, 1) if not line.isspace()]
    count, width = map(int, header.split()[:2])
    fitting: list[list[Record]] = []
    faults: list[tuple[int, int, str]] = []
    for layout in (_interleaved, _sequential):
        for split in (_relaxed, _strict):
            rows: list[Record] = []
            for row in layout(lines, split, count, width):
                if len(row.sequence) != width:
                    faults.append((len(rows), row.line, f"{row.name} has {len(row.sequence):,}"))
                    break
                rows.append(row)
            else:
                if len(rows) == count:
                    fitting.append(rows)
                    break
                faults.append((len(rows), first, f"there are {len(rows):,} rows"))
    if not fitting:
        _, line, fault = max(faults, key=lambda fault: fault[0])
        promise = f"the first line promises {count:,} rows of {width:,} columns"
        raise file.error(line, f"{promise}, but {fault}: the file may be cut short")
    return _checked(file, max(fitting, key=_agreement))


def _agreement(rows: list[Record]) -> int:
    """How many columns some rows share with the next. Lines dealt to the wrong rows share few."""
    return sum(sum(map(eq, one.sequence, other.sequence)) for one, other in pairwise(rows[:50]))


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
