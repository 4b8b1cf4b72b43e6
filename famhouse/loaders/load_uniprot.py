"""`famhouse load uniprot`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from famhouse.core.sql import Sql
from famhouse.errors import InputError
from famhouse.formats.files import InputFile
from famhouse.loaders.load_annotations import write_term_mentions
from famhouse.loaders.loader import Load
from famhouse.loaders.proteins import ProteinLoader

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, kw_only=True)
class LoadUniprot(ProteinLoader):
    """Load UniProt's flat files, XML, JSON or TSV exports: annotate the proteins that are loaded, add the others.

    The records of a proteome join its FASTA, whichever is loaded first. A file of many organisms, such as
    Swiss-Prot, needs --reference or --split.
    """

    kind = "uniprot"
    derived_tables = frozenset({"proteins"})

    def read(self, load: Load) -> None:
        self.read_proteins(load, [load.open(path) for path in self.files])
        for file, line, cause in load.session.rows(Sql.beside(__file__, "entry_refusals")):
            raise InputError(file, line, cause)
        load.write("uniprot_entries", Sql.beside(__file__, "new_entries"))
        load.write("annotations", Sql.beside(__file__, "entry_annotations"))
        write_term_mentions(load, Sql("select source, unnest(go) as term, file, line from new_proteins"))

    def tables(self, load: Load, file: InputFile) -> Iterator["pa.Table"]:
        import pyarrow.compute as pc

        for table in _entries(file, load.session.resources.threads):
            features = pc.binary_join(table["features"], "\n")
            yield (
                table.drop_columns("features")
                .append_column("features", features)
                .append_column("protein", table["accession"])
            )

    def earlier_places(self) -> str:
        return "select distinct genome, is_reference, is_named from store.uniprot_entries where source = $source"

    def likeness(self) -> Sql:
        return Sql("select source, accession as key from store.uniprot_entries")


def _entries(file: InputFile, threads: int) -> Iterator["pa.Table"]:
    from famhouse.formats import uniprot_flat, uniprot_json, uniprot_tsv, uniprot_xml
    from famhouse.formats.blocks import parsed_blocks
    from famhouse.formats.uniprot import as_tables

    head = file.head().lstrip()
    if re.search(r"^ID   ", head, re.M):
        return parsed_blocks(file, uniprot_flat.OPENING, uniprot_flat.parse_block, threads)
    if head.startswith("<") and "<uniprot" in head:
        return as_tables(uniprot_xml.read_xml(file))
    if re.match(r'\[?\s*\{\s*"', head):
        return as_tables(uniprot_json.read_json(file))
    if head.startswith(">"):
        raise file.error(1, "this is FASTA: load it with `load proteome`")
    if re.search(r"\b(entry|accession)\b", head, re.I) and not head.startswith("<"):
        return as_tables(uniprot_tsv.read_tsv(file))
    raise file.error(1, "this is not UniProt's flat file, XML or JSON, nor a table with the column Entry")
