"""Reads an alignment in whichever format it is."""

import re

from famhouse.formats.alignments.blocks import CLUSTAL, STOCKHOLM, read_clustal, read_stockholm
from famhouse.formats.alignments.cma import CMA, read_cma
from famhouse.formats.alignments.phylip import PHYLIP, read_phylip
from famhouse.formats.fasta import Record, read_fasta
from famhouse.formats.files import InputFile

FASTA = re.compile(r"(?:\s|[;#].*\n)*>")
# HH-suite writes structure and its confidence as rows of an A3M.
_NOT_A_SEQUENCE = re.compile(r"(?:ss|sa|aa)_(?:pred|conf|dssp)")


def is_alignment(head: str) -> bool:
    return any(start.match(head) for start in (STOCKHOLM, FASTA, CMA, PHYLIP, CLUSTAL))


def read_records(file: InputFile) -> list[Record]:
    """The rows of an alignment, with their letters and gaps as they stand."""
    head = file.head()
    if STOCKHOLM.match(head):
        return read_stockholm(file)
    if FASTA.match(head):
        return [record for record in read_fasta(file) if not _NOT_A_SEQUENCE.fullmatch(record.name)]
    if CMA.match(head):
        return [record for rows in read_cma(file) for record in rows.records]
    if PHYLIP.match(head):
        return read_phylip(file)
    if CLUSTAL.match(head):
        return read_clustal(file)
    remedy = ": give a tree with --tree" if head.lstrip().startswith(("(", "[&")) else ""
    raise file.error(1, f"this is not an alignment in FASTA, A2M, A3M, Clustal, Stockholm, PHYLIP or cma{remedy}")
