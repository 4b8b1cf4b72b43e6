"""A table of members' known functions: a column `member`, and a column of labels.

The labels are in the first column that is called `label`, `function` or `path`, or else in the first other one.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from famhouse.formats.files import InputFile
from famhouse.formats.tables import column_name, read_table

MEMBER_HEADINGS = ("member", "entry", "accession", "protein", "id", "name")
LABEL_HEADINGS = ("label", "function", "path")
MISSING = {"", "-", "?", "na", "n/a", "nan", "null"}


def read_labels(file: InputFile, column: str | None = None) -> dict[str, str]:
    """Each member's label. One that has several gets them all, as one label."""
    found = defaultdict(set)
    heading = column and column_name(column)
    for line, row in _rows(file):
        heading = heading or next((name for name in (*LABEL_HEADINGS, *row) if name in row and name != "member"), None)
        if heading not in row:
            lacking = f"no column {column!r}: --column takes {', '.join(row)}" if column else "no column of labels"
            raise file.error(1, f"the table has {lacking}")
        if not row["member"]:
            raise file.error(line, "this row names no member")
        if row[heading].lower() not in MISSING:
            found[row["member"]].add(row[heading])
    if not found:
        raise file.error(1, "the table has a header but no labels")
    return {member: "; ".join(sorted(labels)) for member, labels in found.items()}


def _rows(file: InputFile) -> list[tuple[int, dict[str, str]]]:
    words = {column_name(cell.strip('"')) for cell in re.split(r"[\t,;\n]", file.head())}
    heading = next((name for name in MEMBER_HEADINGS if name in words), "member")
    return list(read_table(file, ["member"], {heading: "member"}))


def labels_of(members: Sequence[str], labels: Mapping[str, str]) -> list[str | None]:
    """Each member's label, if it has one. `P1`, `sp|P1|X` and `P1/5-90` fit one another where that is no guess."""
    by_accession = defaultdict(set)
    for name in labels.keys() - set(members):
        by_accession[_accession(name)].add(name)

    def label_of(member: str) -> str | None:
        # Two stretches of one protein are different domains.
        fitting = {labels[name] for name in by_accession[_accession(member)] if not ("/" in name and "/" in member)}
        return labels.get(member) or (fitting.pop() if len(fitting) == 1 else None)

    return [label_of(member) for member in members]


def _accession(name: str) -> str:
    return re.sub(r"^(?:sp|tr)\|([^|]+)\|.*|/\d+-\d+$", r"\1", name)
