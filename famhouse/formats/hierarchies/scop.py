"""SCOP and SCOPe. A node is an sccs: class `a`, fold `a.1`, superfamily `a.1.1`, family `a.1.1.2`.

ASTRAL     >d1dlwa_ a.1.1.1 (A:) Hemoglobin {Ciliate [TaxId: 5885]}
dir.cla    d1dlwa_  1dlw  A:  a.1.1.1  14982  cl=46456,cf=46457,...
dir.des    46458  sf  a.1.1  -  Globin-like
dir.hie    46458  46457  46459,46463

Family 0 holds domains that were matched to a superfamily and to none of its families: they sit at the
superfamily. Each sccs states its own ancestors, so dir.hie is checked and adds nothing.
"""

import re
from collections.abc import Iterable
from functools import cache

from famhouse.formats.fasta import Record
from famhouse.formats.files import InputFile, matching_lines
from famhouse.formats.hierarchies.outline import Outline, Path, Placement, dotted_path

SCCS = re.compile(r"[a-l]\.\d+\.\d+\.\d+")
CLA = re.compile(rf"(\S+)\s+\S+\s+\S+\s+({SCCS.pattern})\s+\d+\s+cl=\S*px=\d+")
DES = re.compile(r"\d+\s+(cl|cf|sf|fa|dm|sp|px)\s+([a-l](?:\.\d+){0,3})\s+(\S+)\s*(.*)")
HIE = re.compile(r"\d+\s+(?:-|\d+)\s+(?:-|\d+(?:,\d+)*)")
_ASTRAL = re.compile(rf"{SCCS.pattern}(?!\S)")
_TAXID = re.compile(r"\[TaxId: ?(\d{1,9})\]")


@cache
def scop_path(sccs: str) -> Path:
    return dotted_path(sccs.removesuffix(".0") if sccs.count(".") == 3 else sccs)


def is_astral(record: Record) -> bool:
    return bool(_ASTRAL.match(record.description))


def read_astral(file: InputFile, records: Iterable[Record], outline: Outline) -> None:
    outline.scheme = "scop"
    for record in records:
        if not (sccs := _ASTRAL.match(record.description)):
            raise file.error(record.line, f"{record.name} has no class such as a.1.1.2 after its name")
        taxid = _TAXID.search(record.description)
        path = scop_path(sccs[0])
        outline.place(record.name, Placement(file, record.line, path, int(taxid[1]) if taxid else None))


def read_cla(file: InputFile, outline: Outline) -> None:
    outline.scheme = "scop"
    for line, row in matching_lines(file, CLA, "SCOP's dir.cla"):
        outline.place(row[1], Placement(file, line, scop_path(row[2])))


def read_des(file: InputFile, outline: Outline) -> None:
    outline.scheme = "scop"
    for line, row in matching_lines(file, DES, "SCOP's dir.des"):
        level, sccs, domain, description = row.groups()
        if level == "px":
            outline.place(domain, Placement(file, line, scop_path(sccs)))
        elif level not in ("dm", "sp"):
            outline.descriptions[sccs] = description


def read_hie(file: InputFile, outline: Outline) -> None:
    outline.scheme = "scop"
    for _ in matching_lines(file, HIE, "SCOP's dir.hie"):
        pass
