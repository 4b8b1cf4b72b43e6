from collections.abc import Iterator
from typing import TYPE_CHECKING

from famhouse.core.sql import Sql
from famhouse.formats.files import InputFile
from famhouse.formats.proteomes import proteome_files, read_proteome
from famhouse.loaders.loader import Load
from famhouse.loaders.proteins.protein_loader import ProteinLoader

if TYPE_CHECKING:
    import pyarrow as pa


class LoadProteome(ProteinLoader):
    """Load proteins from FASTA or GenBank files, or folders of them. Each file is a genome, named after the file."""

    kind = "proteome"
    naming_option = "--genome"

    def read(self, load: Load) -> None:
        proteins = self.read_proteins(load, load.files(proteome_files)).within("from {} where length > 0")
        load.write("proteins", proteins)
        load.write("protein_aliases", proteins.within("from {} where alias <> protein"))

    def tables(self, load: Load, file: InputFile) -> Iterator["pa.Table"]:
        return read_proteome(file)

    def earlier_places(self) -> str:
        return "select distinct genome, is_reference, true from store.proteins where source = $source"

    def likeness(self) -> Sql:
        # Related strains share sequences and WP_ accessions, so those count only if this is called a release.
        if self.release:
            return Sql("select source, digest as key from store.proteins")
        return Sql(
            "select source, coalesce(split_part(accession, '.', 1), protein || digest) as key "
            "from store.proteins where not starts_with(key, 'WP_')"
        )
