"""FASTA: a `>` line with a name and a description, then lines of residues.

Blank lines, white space among the residues and `;` or `#` comments are ignored. Letters are returned as they
stand, since alignments give meaning to case and to gaps.
"""

import re
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from famhouse.formats.files import InputFile

CHUNK = 1 << 20
_COMMENT = re.compile(r"^[;#].*", re.M)


class Record(NamedTuple):
    line: int
    name: str
    description: str
    sequence: str


def read_fasta(file: InputFile) -> Iterator[Record]:
    """The records of a FASTA file."""
    start = _COMMENT.sub("", file.head())
    blank = len(start) - len(start.lstrip())
    if not start.startswith(">", blank):
        raise file.error(start.count("\n", 0, blank) + 1, "this is not FASTA: a record starts with `>`")
    with file.text() as text:
        entries = _entries(text)
        line = next(entries).count("\n") + 1
        for entry in entries:
            header, _, body = entry.partition("\n")
            name, *rest = header.split(None, 1) or [""]
            if not name:
                raise file.error(line, "this record has no name")
            if ";" in body or "#" in body:
                body = _COMMENT.sub("", body)
            yield Record(line, name, rest[0].strip() if rest else "", "".join(body.split()))
            line += entry.count("\n") + 1


def _entries(text: IO[str]) -> Iterator[str]:
    """What precedes the first `>`, then each record's text less its `>` and its last newline."""
    rest = "\n"
    while chunk := text.read(max(CHUNK, len(rest))):
        *whole, rest = re.split(r"\n[ \t\ufeff]*>", rest + chunk)
        yield from whole
    yield rest


def write_fasta(file: IO[str], records: Iterable[tuple[object, str]]) -> None:
    """Write (header, residues) pairs, each sequence on one line."""
    file.writelines(f">{' '.join(str(header).split())}\n{sequence}\n" for header, sequence in records)
