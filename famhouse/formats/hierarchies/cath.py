"""CATH. A node is a number: class `1`, architecture `1.10`, topology `1.10.8`, superfamily `1.10.8.10`.

Domain list    1oaiA00  1  10  8  10  1  1  1  1  1  59  1.000
CATH-B         1oaiA00  v4_3_0  1.10.8.10  561-619:A
Names          1.10.8  1oaiA00  :Helicase, Ruva Protein
Sequences      >cath|4_1_0|1oaiA00/561-619
"""

import re
from functools import cache

from famhouse.formats.files import InputFile, matching_lines
from famhouse.formats.hierarchies.outline import Outline, Placement, dotted_path

CODE = re.compile(r"\d\.\d+\.\d+\.\d+")
LIST = re.compile(rf"(\d\w{{4,}})\s+(?:(\d(?:\s+\d+){{3}})(?:\s+\d+){{6}}\s+[\d.]+|\w+\s+({CODE.pattern})\s+\S+)")
NAMES = re.compile(r"(\d(?:\.\d+){0,3})\s+(?:\S+\s+)?:(.*)")
_HEADER = re.compile(r"cath\|[^|]*\|([^/]+)")
cath_path = cache(dotted_path)


def domain_of(name: str) -> str | None:
    """The domain that a sequence of CATH's is named for."""
    header = _HEADER.match(name)
    return header[1] if header else None


def read_list(file: InputFile, outline: Outline) -> None:
    outline.scheme = "cath"
    for line, row in matching_lines(file, LIST, "CATH's domain list"):
        outline.place(row[1], Placement(file, line, cath_path(row[3] or ".".join(row[2].split()))))


def read_names(file: InputFile, outline: Outline) -> None:
    outline.scheme = "cath"
    outline.descriptions |= {row[1]: row[2] for _, row in matching_lines(file, NAMES, "CATH's names") if row[2]}
