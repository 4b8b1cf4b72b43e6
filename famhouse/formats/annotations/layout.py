"""Tells the formats of annotations apart."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from famhouse.formats.annotations.eggnog import EGGNOG
from famhouse.formats.annotations.hmmer import DOMTBLOUT, KOFAMSCAN
from famhouse.formats.annotations.plain import HEADERLESS, plain_header
from famhouse.formats.files import InputFile

_ROWS = {
    "gaf": re.compile(r"([^\t]*\t){4}GO:\d+(\t[^\t]*){3}\t[PFC]\t"),
    "interproscan": re.compile(
        r"[^\t]+\t[\w-]+\t\d[^\t]*\t([^\t]*\t){3}(\d[^\t]*\t){2}[^\t]*\t[A-Z?][^\t]*\t\d[\d./-]{7}"
    ),
}
_DATA = re.compile(r"\t(GO:)?\d[\d.e+]*\t", re.I)


class Layout(NamedTuple):
    """A file's format. GAF and InterProScan have a `delimiter` only if a spreadsheet has saved them again."""

    format: str
    first_line: int = 1
    delimiter: str | None = None


def layout_of(file: InputFile) -> Layout:
    head = file.head()
    lines = head.split("\n")
    for delimiter in (None, "\t", ",", ";"):
        rows = ["\t".join(next(csv.reader([line], delimiter=delimiter))) for line in lines] if delimiter else lines
        for format, row in _ROWS.items():
            if any(map(row.match, rows)) and (delimiter or not re.search(r'(^|\t)"[^\t]*"\t', head)):
                # What stands above the first row of data, such as a title or a header, has no number in it.
                return Layout(format, next(n for n, text in enumerate(rows, 1) if _DATA.search(text)), delimiter)
    if re.search(r"^!\s*gaf-version", head, re.M | re.I):
        return Layout("gaf")
    for format, mark in [("domtblout", DOMTBLOUT), ("kofamscan", KOFAMSCAN), ("eggnog", EGGNOG)]:
        if mark.search(head):
            return Layout(format)
    if plain_header(file):
        return Layout("plain")
    if HEADERLESS.search(head):
        return Layout("headerless")
    raise file.error(
        1,
        "this is not GAF, InterProScan's TSV, the output of eggNOG-mapper or KofamScan, HMMER's domtblout, "
        "or a table with the columns protein and term",
    )


def tabbed_lines(file: InputFile, delimiter: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a table that a spreadsheet saved, as its program wrote them."""
    with file.text() as text:
        reader = csv.reader(text, delimiter=delimiter)
        for cells in reader:
            if any("\n" in cell and delimiter in cell for cell in cells):
                raise file.error(reader.line_num, "a quotation mark above this line is never closed")
            yield reader.line_num, "\t".join(cell.replace("\t", " ") for cell in cells)
