from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from famhouse.core.sql import Sql
from famhouse.errors import InputError
from famhouse.formats.files import InputFile
from famhouse.loaders.annotations.load_annotations import write_term_mentions
from famhouse.loaders.loader import Load
from famhouse.loaders.proteins.protein_loader import ProteinLoader

if TYPE_CHECKING:
    import pyarrow as pa


class LoadUniprot(ProteinLoader):
    """Load UniProt's flat files, XML, JSON or TSV exports: annotate the proteins that are loaded, add the others.

    The records of a proteome join its FASTA, whichever is loaded first. A file of many organisms, such as
    Swiss-Prot, needs --reference or --split.
    """

    kind = "uniprot"
    derived_tables = frozenset({"proteins"})

    def read(self, load: Load) -> None:
        load.session.execute(self.read_proteins(load, load.files()).within("create temp view entries as {}"))
        # A genome can have records from several sources, so naming the genome does not say which is meant.
        load.sources = {id: replace(source, is_named_by_file=not self.source) for id, source in load.sources.items()}
        for file, line, cause in load.session.rows(Sql.beside(__file__, "entry_refusals")):
            raise InputError(file, line, cause)
        load.write("uniprot_entries", Sql.beside(__file__, "new_entries"))
        load.write("annotations", Sql.beside(__file__, "entry_annotations"))
        write_term_mentions(load, Sql("select source, unnest(go) as term, file, line from entries"))

    def tables(self, load: Load, file: InputFile) -> Iterator["pa.Table"]:
        import pyarrow.compute as pc

        from famhouse.formats.uniprot_files import read_entries

        for table in read_entries(file, load.session.resources.threads):
            features = pc.binary_join(table["features"], "\n")
            yield (
                table.drop_columns("features")
                .append_column("features", features)
                .append_column("protein", table["accession"])
            )

    def earlier_places(self) -> str:
        return "select distinct genome, is_reference, is_named from store.uniprot_entries where source = $source"

    def likeness(self) -> Sql:
        return Sql.beside(__file__, "entry_likeness", genome=self.genome or self.reference)
