"""Tells UniProt's formats apart."""

import re
from collections.abc import Iterator

import pyarrow as pa

from famhouse.formats import uniprot_flat, uniprot_json, uniprot_tsv, uniprot_xml
from famhouse.formats.blocks import parsed_blocks
from famhouse.formats.files import InputFile
from famhouse.formats.uniprot import as_tables, once_each


def read_entries(file: InputFile, threads: int) -> Iterator[pa.Table]:
    """The entries of a file of any of them, in tables of `uniprot.SCHEMA`."""
    head = file.head().lstrip()
    if re.search(r"^ID   ", head, re.M):
        return parsed_blocks(file, uniprot_flat.OPENING, uniprot_flat.parse_block, threads)
    if head.startswith("<") and "<uniprot" in head:
        return as_tables(file, uniprot_xml.read_xml(file))
    if re.match(r'\[?\s*\{\s*"', head):
        return as_tables(file, once_each(uniprot_json.read_json(file)))
    if head.startswith(">"):
        raise file.error(1, "this is FASTA: load it with `load proteome`")
    if re.search(r"\b(entry|accession|from\W+to)\b", head, re.I) and not head.startswith("<"):
        return as_tables(file, once_each(uniprot_tsv.read_tsv(file)))
    raise file.error(1, "this is not UniProt's flat file, XML or JSON, nor a table with the column Entry")
