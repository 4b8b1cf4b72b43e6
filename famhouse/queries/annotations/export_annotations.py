from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.lookup import require_genomes
from famhouse.queries.reports import Export
from famhouse.store.result import Result
from famhouse.store.session import Session


class ExportAnnotations(Export):
    """Write a row per protein for a paper's supplement, as TSV, CSV or xlsx by the file's extension.

    It has what was loaded, and in columns of their own what the current runs inferred. Lists are joined by semicolons.
    """

    genome: Annotated[Sequence[str], "Only these genomes. Default: all."] = ()

    suffix = ".tsv"

    def write(self, session: Session, path: Path) -> None:
        require_genomes(session, self.genome, "genome")
        Result(session, Sql.beside(__file__, "supplement", genomes=self.genome)).write(path)
