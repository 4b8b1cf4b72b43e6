"""Clustal and Stockholm: lines of a name and a piece of its row, in blocks that blank lines part.

Clustal opens with a line that names the program. A line may end in a count of residues, and the indented line
under a block marks conservation. Stockholm opens with `# STOCKHOLM 1.0` and ends with `//`; of its `#=` lines
only a row's description is kept.

Programs cut names short, so two rows of a block may share one. They are told apart by their order.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from famhouse.formats.fasta import Record
from famhouse.formats.files import InputFile

CLUSTAL = re.compile(
    r"\s*(?:CLUSTAL|MUSCLE|PROBCONS|MSAPROBS|T-COFFEE|Kalign|[^>\n]*multiple sequence alignment)", re.I
)
STOCKHOLM = re.compile(r"\s*#\s*STOCKHOLM", re.I)


def read_clustal(file: InputFile) -> list[Record]:
    with file.text() as text:
        lines = enumerate(text, 1)
        next(number for number, line in lines if line.strip())
        return _joined(file, _clustal_pieces(lines), {})


def _clustal_pieces(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        words = line.split() if line.strip(" \t\n*:.") else []
        yield number, words[:-1] if len(words) > 2 and words[-1].isdecimal() else words


def read_stockholm(file: InputFile) -> list[Record]:
    descriptions: dict[str, str] = {}
    with file.text() as text:
        return _joined(file, _stockholm_pieces(file, enumerate(text, 1), descriptions), descriptions)


def _stockholm_pieces(
    file: InputFile, lines: Iterator[tuple[int, str]], descriptions: dict[str, str]
) -> Iterator[tuple[int, list[str]]]:
    number = 0
    for number, line in lines:
        if line.startswith("//"):
            if more := next((at for at, rest in lines if rest.strip()), None):
                raise file.error(more, "a second alignment starts here: give each a file of its own")
            return
        if not line.startswith("#"):
            yield number, line.split()
        elif line.startswith("#=GS") and (words := line.split())[2:3] == ["DE"]:
            descriptions[words[1]] = " ".join([*descriptions.get(words[1], "").split(), *words[3:]])
    raise file.error(number, "the alignment has no closing `//`: the file may be cut short")


def _joined(file: InputFile, pieces: Iterable[tuple[int, list[str]]], descriptions: dict[str, str]) -> list[Record]:
    rows: dict[tuple[str, int], tuple[int, list[str]]] = {}
    in_block: Counter[str] = Counter()
    for number, words in pieces:
        if not words:
            in_block.clear()
            continue
        if len(words) == 1:
            raise file.error(number, "this line should hold a name and residues: the file may be cut short")
        name = words[0]
        in_block[name] = occurrence = in_block.get(name, 0) + 1
        rows.setdefault((name, occurrence), (number, []))[1].extend(words[1:])
    records = [Record(at, name, descriptions.get(name, ""), "".join(parts)) for (name, _), (at, parts) in rows.items()]
    for record in records:
        if (width := len(record.sequence)) != (usual := len(records[0].sequence)):
            cause = f"the row {record.name} has {width:,} columns where the first has {usual:,}"
            raise file.error(record.line, f"{cause}: the file may be cut short")
    return records
