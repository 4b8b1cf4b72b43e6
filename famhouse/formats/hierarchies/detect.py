"""Tells the files of a hierarchy apart by their content."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from famhouse.formats.alignments.detect import is_alignment
from famhouse.formats.files import InputFile, data_lines
from famhouse.formats.hierarchies import cath, plain, scop
from famhouse.formats.hierarchies.cdtrack import CDTRACK, read_cdtrack
from famhouse.formats.hierarchies.hpt import HPT, read_hpt
from famhouse.formats.hierarchies.outline import Outline
from famhouse.formats.tables import find_header

# In the order of reading: a file that names nodes comes before those that put members in them.
READERS: dict[str, Callable[[InputFile, Outline], None]] = {
    "hpt": read_hpt,
    "cdtrack": read_cdtrack,
    "nodes": plain.read_nodes,
    "cla": scop.read_cla,
    "des": scop.read_des,
    "hie": scop.read_hie,
    "cath list": cath.read_list,
    "cath names": cath.read_names,
    **{column: partial(plain.read_members, column=column) for column in ("path", "node", "family")},
}
_FIRST_ROWS = {
    "hpt": HPT,
    "cdtrack": CDTRACK,
    "cla": scop.CLA,
    "des": scop.DES,
    "hie": scop.HIE,
    "cath list": cath.LIST,
    "cath names": cath.NAMES,
}
_HEADERS = {
    "seeds": ["model", "seed"],
    "path": ["member", "path"],
    "node": ["member", "node"],
    "family": ["member", "family"],
    "nodes": ["node", "parent"],
}


def kind_of(file: InputFile) -> str:
    """One of `READERS`, or `sequences`, or `seeds` for a table of the member that each HMM was built from."""
    head = file.head()
    if is_alignment(head):
        return "sequences"
    top = [line for _, line in islice(data_lines(file), 5)]
    if kind := next((kind for line in top for kind, row in _FIRST_ROWS.items() if row.fullmatch(line)), None):
        return kind
    if kind := next((kind for kind, columns in _HEADERS.items() if find_header(file, columns, plain.SYNONYMS)), None):
        return kind
    if head.startswith("HMMER"):
        raise file.error(1, "these are HMMs: give them with --hmms")
    raise file.error(
        1,
        "this is not a table with the columns member and path, nor sequences, nor a file of SCOP, CATH, BPPS or CDD",
    )
