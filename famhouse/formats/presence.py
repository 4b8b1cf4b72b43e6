"""Gene-by-genome matrices: `.Rtab`, OrthoFinder's GeneCount, or Roary's and Panaroo's CSV.

A cell is a count, true or false, or the names of the genome's copies, which are counted. A blank is none, unless
the matrix also has zeros. The genomes are the rows instead if the first heading is such as `genome` or `sample`.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from famhouse.formats.clusters import find_wide, names_in, wide_rows
from famhouse.formats.files import InputFile
from famhouse.formats.tables import MISSING, column_name, find_wide_header

_GENOMES = ("genome", "genomes", "sample", "samples", "isolate", "isolates", "strain", "strains")
_WORDS = dict.fromkeys(["", "-", "*", "false", "no", "absent"], 0) | dict.fromkeys(["+", "true", "yes", "present"], 1)


class Matrix(NamedTuple):
    """`cells` has a column for each cell that is not zero: its gene's number, its genome's, and the copies."""

    genes: list[str]
    genomes: list[str]
    cells: NDArray[np.int32]


def read_matrix(file: InputFile, report: Callable[[int, str, str], None]) -> Matrix:
    """A matrix. A row that repeats a name is `name#2`, and `report` is told its line."""
    if wide := find_wide(file):
        header, key, columns = wide
    else:
        header, key = find_wide_header(file, ["gene", "genes", "cluster", "family", *_GENOMES]), 0
        columns = {at: name for at, name in enumerate(header.names) if at and name}
    is_plain = key == 0 and 1 < len(columns) == len(header.names) - 1
    rows: list[str] = []
    uses: Counter[str] = Counter()
    blank, has_zeros = 0, False
    found = [np.zeros((3, 0), np.int32)]
    for line, cells in wide_rows(file, header, key, packed=is_plain):
        if (name := cells[key].strip()).lower() in ("total", "sum"):
            report(line, "row of sums, left out", name)
            continue
        uses[name] += 1
        if uses[name] > 1:
            report(line, "name used twice, numbered", name := f"{name}#{uses[name]}")
        # Nearly every row is single digits, which need not be read one at a time.
        if len(cells) < len(header.names):
            texts: Sequence[str] = cells[1]
            counts = np.frombuffer(cells[1].encode(), np.uint8) - np.int32(ord("0"))
        else:
            texts = [cells[at] for at in columns]
            counts = np.array([_copies(file, line, text.strip(), has_names=bool(wide)) for text in texts])
            blank = blank or ("" in texts and line)
        has_zeros = has_zeros or "0" in texts
        if blank and has_zeros:
            raise file.error(blank, "a blank among 0s and 1s may be absent or not measured: write 0, or drop the row")
        (places,) = counts.nonzero()
        found.append(np.array([np.full(len(places), len(rows)), places, counts[places]], np.int32))
        rows.append(name)
    if not rows or not columns:
        raise file.error(header.line, "the matrix needs a row for each gene and a column for each genome")
    if uses.keys() <= {"0", "1"}:
        raise file.error(header.line, "the first column should name the genes")
    if twice := [name for name, count in Counter(columns.values()).items() if count > 1]:
        raise file.error(header.line, f"the header has two columns called {twice[0]!r}")
    names, nonzero = list(columns.values()), np.concatenate(found, axis=1)
    if column_name(header.names[key]) in _GENOMES:
        return Matrix(names, rows, nonzero[[1, 0, 2]])
    return Matrix(rows, names, nonzero)


def _copies(file: InputFile, line: int, text: str, *, has_names: bool) -> int:
    if len(text) == 1 and "0" <= text <= "9":
        return int(text)
    if (word := text.lower()) in _WORDS:
        return _WORDS[word]
    if re.fullmatch(r"[0-9]{1,6}([.,]0*)?(e\+?0+)?", word):
        return int(re.split("[.,e]", word)[0])
    if word in MISSING or not has_names:
        raise file.error(line, f"{text[:40]!r} does not say whether a genome has the gene: write 1 or 0, or a count")
    return len(names_in(text))
