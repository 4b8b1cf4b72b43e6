"""Tabular hits: BLAST's outfmt 6, which DIAMOND and MMseqs2 also write."""

import glob
from pathlib import Path

from famhouse.core.sql import Sql, literal
from famhouse.formats.files import InputFile

STANDARD = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
# The stored column and type of each field that is kept.
FIELDS = {
    "qseqid": ("query", "varchar"),
    "sseqid": ("subject", "varchar"),
    "pident": ("identity", "float"),
    "evalue": ("evalue", "double"),
    "bitscore": ("bitscore", "float"),
    "qstart": ("query_start", "integer"),
    "qend": ("query_stop", "integer"),
    "sstart": ("subject_start", "integer"),
    "send": ("subject_stop", "integer"),
}


def layout_of(file: InputFile, columns: str | None) -> list[str]:
    """The fields of a file's rows."""
    fields = (columns or STANDARD).split()
    found = len(file.head().strip().partition("\n")[0].split("\t"))
    if found != len(fields):
        raise file.error(1, f"rows have {found} columns, not {len(fields)}: name them with --columns")
    return fields


def hit_rows(path: Path, fields: list[str]) -> Sql:
    """A query over a plain file of hits."""
    typed = [FIELDS.get(field, (f"unused{i}", "varchar")) for i, field in enumerate(fields)]
    columns = ", ".join(f"{literal(name)}: {literal(kind)}" for name, kind in typed)
    # MMseqs2 writes a fraction, and no alignment has an identity of 1% or less.
    percent = " replace (if(identity <= 1, 100 * identity, identity) as identity)" if "pident" in fields else ""
    return Sql(
        f"select *{percent} from read_csv({literal(glob.escape(str(path)))}, columns = {{{columns}}}, "
        "delim = '\t', quote = '', escape = '', header = false, auto_detect = false, compression = 'none', "
        "hive_partitioning = false)"
    )
