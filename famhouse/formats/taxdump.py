"""NCBI's taxonomy dump: rows of cells that end in a tab and `|`.

nodes.dmp    taxid, parent, rank, ...
names.dmp    taxid, name, unique name, class of name
merged.dmp   old taxid, new taxid
"""

import re
from pathlib import Path

from famhouse.formats.files import InputFile

_FIRST_LINES = {
    "nodes": r"\d+\t\|\t\d+\t\|\t[a-z ]+\t\|",
    "merged": r"\d+\t\|\t\d+\t\|\s*$",
    "names": r"\d+\t\|\t.*\t\|\tscientific name\t\|",
}


def dump_kind(file: InputFile) -> str:
    """`nodes`, `names` or `merged`, told by the file's content."""
    head = file.head()
    for kind, line in _FIRST_LINES.items():
        if re.search(f"^{line}", head, re.M):
            return kind
    raise file.error(1, "this is not nodes.dmp, names.dmp or merged.dmp of NCBI's taxonomy")


def dump_files(folder: Path) -> list[InputFile]:
    """The files of an unpacked dump that are read."""
    return [InputFile.of(path) for kind in _FIRST_LINES for path in sorted(folder.glob(f"{kind}.dmp*"))]
