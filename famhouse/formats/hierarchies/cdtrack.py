"""CDD's cdtrack.txt: a row per model, of accession, short name, PSSM, parent, root and more.

A parent of `N/A`, or of the model itself, means that it has none. A row whose `Lv` (live) column is 0 is of a
version that has been replaced.
"""

import re

from famhouse.formats.files import InputFile, matching_lines
from famhouse.formats.hierarchies.outline import Outline

_ACCESSION = r"[a-zA-Z]{2,5}\d{4,}"
CDTRACK = re.compile(rf"({_ACCESSION})\s+(\S+)\s+\d+\s+(N/A|{_ACCESSION})\s+(?:N/A|{_ACCESSION})(?:\s+\d+\s+(\d)\b)?.*")


def read_cdtrack(file: InputFile, outline: Outline) -> None:
    parents: dict[str, tuple[int, str | None]] = {}
    for line, row in matching_lines(file, CDTRACK, "CDD's cdtrack"):
        model, name, parent, is_live = row.groups()
        if is_live != "0" or model not in parents:
            parents[model] = line, None if parent in ("N/A", model) else parent
            outline.descriptions[model] = name
    outline.declare(file, parents)
