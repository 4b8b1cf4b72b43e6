"""`famhouse load proteome`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from famhouse.core.console import progress
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.formats.fasta import read_fasta
from famhouse.formats.files import InputFile
from famhouse.formats.headers import parse_header
from famhouse.loaders.loader import Load, Loader
from famhouse.loaders.proteins import RAW_COLUMNS, write_proteins


@dataclass(frozen=True, kw_only=True)
class LoadProteome(Loader):
    """Load proteins from FASTA. Each file is a genome, named after the file."""

    genome: Annotated[str | None, "Load all the files as this one genome."] = None
    reference: Annotated[str | None, "Load them as this reference: proteins to learn from, not a genome."] = None

    kind = "proteome"
    naming_option = "--genome"

    def read(self, load: Load) -> None:
        if self.genome and self.reference:
            raise UsageError("give --genome or --reference, not both")
        files = [load.open(path) for path in self.files]
        name = self.genome or self.reference or self.source
        groups = [files] if name else [[file] for file in files]
        owned = [(load.source(name, group), name or group[0].stem, group) for group in groups]
        rows = (
            row
            for source, genome, group in progress(owned, "Reading proteomes", len(owned))
            for file in group
            for row in self._rows(source, genome, file)
        )
        load.spool("raw_proteins", RAW_COLUMNS, rows)
        write_proteins(load)

    def _rows(self, source: str, genome: str, file: InputFile) -> Iterator[tuple[Any, ...]]:
        for line, name, rest, sequence in read_fasta(file):
            yield (
                source,
                file.name,
                line,
                genome,
                bool(self.reference),
                name,
                *parse_header(name, rest),
                sequence,
            )

    def likeness(self) -> Sql:
        # Related strains share sequences and WP_ accessions, so those count only if this is called a release.
        if self.release:
            return Sql("select source, digest as key from store.proteins")
        return Sql("select source, accession as key from store.proteins where not starts_with(accession, 'WP_')")
