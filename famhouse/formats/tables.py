"""Small tables as people save them: with tabs, commas or semicolons, perhaps under a title.

Every cell stays text. Column names are matched whatever their case, with blanks as underscores.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from statistics import median_high
from typing import NamedTuple

from famhouse.formats.files import InputFile

MAX_TITLE_LINES = 50
MISSING = {"", "na", "n/a", "nan", "null", "?"}
csv.field_size_limit(1 << 28)


def column_name(heading: str) -> str:
    """`Gene Name` gives `gene_name`."""
    words = unicodedata.normalize("NFKC", heading).strip().lstrip("#").lower().split()
    return "_".join(words).replace("_)", ")")


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def read_table(
    file: InputFile, required: Sequence[str], synonyms: Mapping[str, str] | None = None, *, by_program: bool = False
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by column name."""
    if not (header := find_header(file, required, synonyms or {})):
        raise file.error(1, f"found no header with the columns {', '.join(required)}")
    for line, cells in read_rows(file, header, by_program=by_program):
        yield line, {name: cell for name, cell in zip(header.names, cells, strict=False) if name}


def read_rows(file: InputFile, header: Header, *, by_program: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells, of which there is one for every column at least.

    `by_program` says that, between tabs, a quotation mark is only text.
    """
    last, width, is_tabbed = header.line, len(header.names), header.delimiter == "\t"
    with file.text() as text:
        quote = None if by_program and is_tabbed else '"'
        reader = csv.reader(islice(text, last, None), delimiter=header.delimiter, quotechar=quote, strict=not is_tabbed)
        try:
            for cells in reader:
                line, last = last + 1, header.line + reader.line_num
                cells = [*map(str.strip, cells)]
                if is_tabbed and last > line and any("\t" in cell for cell in cells):
                    raise file.error(line, "a quotation mark here is never closed")
                if len(cells) != width:
                    if any(cells[width:]):
                        raise file.error(line, f"this row has {len(cells)} cells, but the header has {width}")
                    cells += [""] * (width - len(cells))
                if any(cells):
                    yield line, cells
        except csv.Error as error:
            raise file.error(last + 1, f"the quotation marks do not pair up ({error})") from None


def find_header(
    file: InputFile, required: Sequence[str], synonyms: Mapping[str, str], any_of: Collection[str] = ()
) -> Header | None:
    """The first line with the required columns, and with one of `any_of`. A synonym counts where its name is free."""
    file.head()
    with file.text() as text:
        top = list(islice(text, MAX_TITLE_LINES))
    for number, line in enumerate(top, 1):
        splits = {mark: [column_name(cell) for cell in next(csv.reader([line], delimiter=mark))] for mark in "\t,;"}
        for delimiter, headings in sorted(splits.items(), key=lambda split: -len(split[1])):
            names = set(_renamed(headings, synonyms))
            if names.issuperset(required) and (not any_of or names.intersection(any_of)):
                return checked_header(file, Header(number, delimiter, headings), synonyms)
    return None


def _renamed(names: list[str], synonyms: Mapping[str, str]) -> list[str]:
    for synonym, name in synonyms.items():
        if synonym in names and name not in names:
            names = [name if each == synonym else each for each in names]
    return names


def checked_header(file: InputFile, header: Header, synonyms: Mapping[str, str]) -> Header:
    """A header with its synonyms replaced, if no two of its columns then have one name."""
    names = _renamed(header.names, synonyms)
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise file.error(header.line, f"the header has two columns called {twice[0]!r}")
    return header._replace(names=names)


def read_taxid(file: InputFile, line: int, cell: str) -> int | None:
    """The NCBI taxon in a cell, which a spreadsheet may have written as `9606.0`."""
    if cell.lower() in MISSING or cell == "-":
        return None
    if not re.fullmatch(r"[0-9]{1,9}(\.0{0,2})?", cell):
        raise file.error(line, f"the taxid {cell!r} is not an NCBI taxon's number")
    return int(float(cell))


def find_wide_header(file: InputFile, corners: Collection[str]) -> Header:
    """The header of a table whose first column names the rows, with its headings as they are written.

    It is the first line that starts with a blank or one of `corners`, or else the first that is as wide as the
    rows, give or take the first heading, which R leaves out.
    """
    file.head()
    with file.text() as text:
        top = list(islice(text, 2 * MAX_TITLE_LINES))
    splits = {mark: [[*map(str.strip, next(csv.reader([line], delimiter=mark)))] for line in top] for mark in "\t,;"}
    widths = {mark: median_high([len(cells) for cells in rows if any(cells)] or [0]) for mark, rows in splits.items()}
    # A cell may well hold commas, but not tabs.
    delimiter = "\t" if widths["\t"] > 1 else max(",;", key=widths.__getitem__)
    lines, width = list(enumerate(splits[delimiter], 1)), widths[delimiter]
    wide = [(number, cells) for number, cells in lines if any(cells[1:]) or (len(cells) == width - 1 and all(cells))]
    fitting = [each for each in wide[:-1] if len(each[1]) >= width - 1 and not each[1][0].startswith("##")]
    whole = [each for each in fitting if len(each[1]) >= width]
    if not fitting:
        raise file.error(1, "this is not a table with a header, and with tabs, commas or semicolons between its cells")
    named = [each for each in whole if column_name(each[1][0]) in corners or (not each[1][0] and each is whole[0])]
    number, cells = (named or fitting)[0]
    if not named and len(cells) < width and all(len(row) > len(cells) for at, row in wide if at > number):
        cells = ["", *cells]
    return Header(number, delimiter, cells)
