"""Hierarchies as plain tables.

Members    member, and one of: path (`kinases/AGC/Akt`); node; superfamily and family. Perhaps taxid and phylum
Nodes      node, parent, and perhaps description

A path's parts are set apart by `/`, or in a table with no `/`, by `;` or `>`. If every path is a SCOP sccs or a
CATH number, they are read as such.
"""

from famhouse.formats.files import InputFile
from famhouse.formats.hierarchies import cath, scop
from famhouse.formats.hierarchies.hpt import REJECTED
from famhouse.formats.hierarchies.outline import Outline, Path, Placement, check_depth
from famhouse.formats.tables import MISSING, read_table, read_taxid

SYNONYMS = {
    **dict.fromkeys(["seq_id", "sequence_id", "id", "protein"], "member"),
    **dict.fromkeys(["tax_id", "taxon_id"], "taxid"),
    "sccs": "path",
}
LEVELS = ["superfamily", "family", "subfamily"]
BLANK = {*MISSING, "-", "none"}


def read_members(file: InputFile, outline: Outline, column: str) -> None:
    """Read a table that places members by `column`: path, node or family."""
    rows = list(read_table(file, ["member", column], SYNONYMS))
    if not rows:
        raise file.error(1, "the table has a header but no members")
    paths = _paths({row[column] for _, row in rows} - {""}, outline) if column != "node" else {}
    is_coded = outline.scheme != "plain"
    for line, row in rows:
        place: Path | str = row["node"] if column == "node" else paths.get(row[column], ())
        if column == "family" and not (is_coded and place):
            place = tuple(row[level] for level in LEVELS if row.get(level, "").lower() not in BLANK)
        if not row["member"] or not place:
            raise file.error(line, f"this row has no {column if row['member'] else 'member'}")
        if column != "node":
            check_depth(file, line, len(place))
        elif place in REJECTED and outline.declared and place not in outline.declared:
            continue
        phylum = None if row.get("phylum", "").lower() in BLANK else row["phylum"]
        outline.place(row["member"], Placement(file, line, place, read_taxid(file, line, row.get("taxid", "")), phylum))


def _paths(texts: set[str], outline: Outline) -> dict[str, Path]:
    for scheme, code, path_of in (("scop", scop.SCCS, scop.scop_path), ("cath", cath.CODE, cath.cath_path)):
        if texts and all(map(code.fullmatch, texts)):
            outline.scheme = scheme
            return {text: path_of(text) for text in texts}
    mark = next((mark for mark in "/;>" if any(mark in text for text in texts)), "/")
    return {text: tuple(filter(None, map(str.strip, text.split(mark)))) for text in texts}


def read_nodes(file: InputFile, outline: Outline) -> None:
    parents: dict[str, tuple[int, str | None]] = {}
    for line, row in read_table(file, ["node", "parent"]):
        if not (node := row["node"]):
            raise file.error(line, "this row names no node")
        if node in parents:
            raise file.error(line, f"{node} is listed twice: it is also at line {parents[node][0]}")
        parents[node] = line, row["parent"]
        if description := row.get("description"):
            outline.descriptions[node] = description
    for node, (line, parent) in parents.items():
        if parent == node or (parent not in parents and str(parent).lower() in BLANK):
            parents[node] = line, None
    outline.declare(file, parents)
