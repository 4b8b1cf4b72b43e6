"""What the columns of a table of hits are, and how one of its rows is read.

The columns are named by `--columns`, by outfmt 7's `# Fields:` line or by a header row, in BLAST's words or in
MMseqs2's. Otherwise they are BLAST's standard twelve, which DIAMOND and MMseqs2 write too.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from famhouse.errors import UsageError

STANDARD = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
# The stored columns, with their Arrow types.
COLUMNS = {
    "query": "string",
    "subject": "string",
    "identity": "double",
    "evalue": "double",
    "bitscore": "double",
    **dict.fromkeys(["query_start", "query_stop", "subject_start", "subject_stop"], "int64"),
}
# The names of each field, less case and punctuation. Where a table has several of them, the first is read.
_NAMES = {
    "query": "qseqid queryid query qaccver queryaccver qacc queryacc qtitle querytitle qheader",
    "subject": "sseqid subjectid subject target targetid saccver subjectaccver sacc subjectacc sallseqid subjectids "
    "stitle subjecttitle theader",
    "identity": "pident fident identity percentageofidenticalmatches percentidentity pctidentity",
    "evalue": "evalue expectedvalue expectvalue",
    "bitscore": "bitscore bits",
    "query_start": "qstart querystart startofalignmentinquery",
    "query_stop": "qend queryend querystop endofalignmentinquery",
    "subject_start": "sstart tstart subjectstart targetstart startofalignmentinsubject",
    "subject_stop": "send tend subjectend subjectstop targetend endofalignmentinsubject",
    "identical": "nident identical",
    "length": "length alnlen alignmentlength",
}
_LISTS = {"sallseqid", "subjectids"}
_TITLES = {"qtitle", "querytitle", "qheader", "stitle", "subjecttitle", "theader"}
# A fraction, as MMseqs2 writes, is told from a percentage by its size: no alignment is 1% identical.
LARGEST_FRACTION = 1
MAX_RESIDUES = 2**31 - 1


@dataclass(frozen=True)
class Layout:
    """`headings` are the table's columns, and `places` says which of them holds each field."""

    headings: tuple[str, ...]
    places: dict[str, int]

    @classmethod
    def of(cls, headings: Sequence[str]) -> "Layout | None":
        """None unless a query and a subject are among the headings."""
        plain = tuple(re.sub(r"[^a-z0-9]", "", heading.lower()) for heading in headings)
        places = {
            field: plain.index(found[0])
            for field, names in _NAMES.items()
            if (found := [name for name in names.split() if name in plain])
        }
        return cls(plain, places) if {"query", "subject"} <= places.keys() else None

    @classmethod
    def named(cls, columns: str) -> "Layout":
        """The layout that BLAST's -outfmt, DIAMOND's --outfmt or MMseqs2's --format-output would give."""
        words = re.sub(r"^\s*(6|7|10)\b", "", columns).replace(",", " ").split()
        layout = cls.of([name for word in words for name in (STANDARD.split() if word == "std" else [word])])
        if not layout:
            raise UsageError("--columns must include the query and the subject: qseqid and sseqid, or query and target")
        return layout

    def is_direct(self) -> bool:
        """Whether each stored column is a cell as it stands."""
        is_derived = "identity" not in self.places and {"identical", "length"} <= self.places.keys()
        return not is_derived and all(self.headings[at] not in _LISTS | _TITLES for at in self.places.values())

    def read(self, cells: Sequence[str]) -> tuple[Any, ...]:
        """A row's values in the order of `COLUMNS`. A ValueError says what is wrong with it."""
        if len(cells) < len(self.headings) or any(cells[len(self.headings) :]):
            raise ValueError(f"this row has {len(cells)} columns, not {len(self.headings)}")
        row = {field: self._value(field, cells[at].strip()) for field, at in self.places.items()}
        if "identity" in row:
            row["identity"] *= 100 if row["identity"] <= LARGEST_FRACTION else 1
        elif "identical" in row and row.get("length"):
            row["identity"] = 100 * row["identical"] / row["length"]
        return tuple(map(row.get, COLUMNS))

    def _value(self, field: str, cell: str) -> Any:
        heading = self.headings[self.places[field]]
        if field in ("query", "subject"):
            if not cell:
                raise ValueError(f"this row names no {field}")
            return cell.split(";")[0] if heading in _LISTS else cell.split()[0] if heading in _TITLES else cell
        try:
            # Legacy BLAST wrote 1e-105 as e-105.
            number = float(f"1{cell}" if cell.startswith("e-") else cell.removesuffix("%"))
        except ValueError:
            number = math.nan
        if field == "identity":
            is_possible = 0 <= number <= 100
        elif field == "evalue":
            is_possible = 0 <= number < math.inf
        elif field == "bitscore":
            is_possible = abs(number) <= MAX_RESIDUES and not 0 < number < 0.01
        else:
            is_possible = 0 <= number <= MAX_RESIDUES and number.is_integer()
        if not is_possible:
            hint = ", as numbers are written without commas" if "," in cell else ""
            raise ValueError(f"{cell[:40]!r} cannot be the {field.replace('_', ' ')}{hint}")
        return number if field in ("identity", "evalue", "bitscore") else int(number)


def is_standard(cells: Sequence[str]) -> bool:
    """Whether a row's first twelve cells agree with one another as the standard columns do."""
    try:
        _, length, mismatches, gaps, start, stop, _, _, evalue, _ = map(float, cells[2:12])
    except ValueError:
        return False
    # A translated query spans three bases for each column.
    return mismatches + gaps <= length and abs(stop - start) < 3 * length and (evalue <= 10 or not cells[10].isdigit())
