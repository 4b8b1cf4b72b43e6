"""Small tables as people save them: with tabs, commas or semicolons, perhaps under a title.

Every cell stays text. Column names are matched whatever their case, with blanks as underscores.
"""

import csv
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from famhouse.formats.files import InputFile

MOST_TITLE_LINES = 50
csv.field_size_limit(1 << 28)


def column_name(heading: str) -> str:
    """`Gene Name` gives `gene_name`."""
    words = unicodedata.normalize("NFKC", heading).strip().lstrip("#").lower().split()
    return "_".join(words).replace("_)", ")")


def read_table(
    file: InputFile, required: Sequence[str], synonyms: Mapping[str, str] | None = None, *, by_program: bool = False
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by column name. The header is the first line with the required columns.

    `by_program` says that, between tabs, a quotation mark is only text.
    """
    if not (header := find_header(file, required, synonyms or {})):
        raise file.error(1, f"found no header with the columns {', '.join(required)}")
    at, delimiter, names = header
    with file.text() as text:
        quote = None if by_program and delimiter == "\t" else '"'
        reader = csv.reader(islice(text, at, None), delimiter=delimiter, quotechar=quote, strict=delimiter != "\t")
        try:
            last = at
            for cells in reader:
                line, last = last + 1, at + reader.line_num
                cells = [cell.strip() for cell in cells]
                if delimiter == "\t" and last > line and any("\t" in cell for cell in cells):
                    raise file.error(line, "a quotation mark here is never closed")
                if not any(cells):
                    continue
                if any(cells[len(names) :]):
                    raise file.error(line, f"this row has {len(cells)} cells, but the header has {len(names)}")
                cells += [""] * (len(names) - len(cells))
                yield line, {name: cell for name, cell in zip(names, cells, strict=False) if name}
        except csv.Error as error:
            raise file.error(last + 1, f"the quotation marks do not pair up ({error})") from None


def find_header(
    file: InputFile, required: Sequence[str], synonyms: Mapping[str, str]
) -> tuple[int, str, list[str]] | None:
    """The header's line, the delimiter and the columns' names. A synonym counts where its name is not taken."""
    file.head()
    with file.text() as text:
        top = list(islice(text, MOST_TITLE_LINES))
    for number, line in enumerate(top, 1):
        splits = {mark: [column_name(cell) for cell in next(csv.reader([line], delimiter=mark))] for mark in "\t,;"}
        for delimiter, headings in sorted(splits.items(), key=lambda split: -len(split[1])):
            names = headings
            for synonym, name in synonyms.items():
                if synonym in names and name not in names:
                    names = [name if each == synonym else each for each in names]
            if set(required) <= set(names):
                if twice := next((name for name in names if name and names.count(name) > 1), None):
                    raise file.error(number, f"the header has two columns called {twice!r}")
                return number, delimiter, names
    return None
