from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from famhouse.core.console import progress
from famhouse.core.sql import Sql
from famhouse.errors import InputError
from famhouse.formats.files import InputFile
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
        files = load.files()

        def read(sources: list[str]) -> Sql:
            load.spool_tables("entries_read", _tables(files, load.session.resources.threads))
            return Sql(
                "select *, accession as protein, null::varchar as locus_tag, null::varchar as contig from entries_read"
            )

        proteins = self.read_proteins(load, [[file] for file in files], read)
        load.session.execute(proteins.within("create temp view entries as {}"))
        # A genome can have records from several sources, so naming the genome does not say which is meant.
        load.sources = {id: replace(source, is_named_by_file=not self.source) for id, source in load.sources.items()}
        for file, line, cause in load.session.rows(Sql.beside(__file__, "entry_refusals")):
            raise InputError(file, line, cause)
        load.write("uniprot_entries", Sql.beside(__file__, "new_entries"))
        load.write("annotations", Sql.beside(__file__, "entry_annotations"))
        load.write_term_mentions(Sql("select source, unnest(go) as term, file, line from entries"))

    def earlier_places(self) -> str:
        return "select distinct genome, is_reference, is_named from store.uniprot_entries where source = $source"

    def likeness(self) -> Sql:
        return Sql.beside(__file__, "entry_likeness", genome=self.genome or self.reference)


def _tables(files: list[InputFile], threads: int) -> Iterator["pa.Table"]:
    """The files' entries, each with the number of its file as `place` and its own as `serial`."""
    import numpy as np
    import pyarrow.compute as pc

    from famhouse.formats.uniprot import SCHEMA
    from famhouse.formats.uniprot_files import read_entries

    count = 0
    for place, file in enumerate(progress(files, "Reading proteins", len(files))):
        for table in chain([SCHEMA.empty_table()], read_entries(file, threads)):
            yield (
                table.drop_columns("features")
                .append_column("features", pc.binary_join(table["features"], "\n"))
                .append_column("serial", [np.arange(count, count := count + len(table))])
                .append_column("place", [np.full(len(table), place)])
            )
