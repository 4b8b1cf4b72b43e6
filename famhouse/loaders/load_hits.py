"""`famhouse load hits`."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import duckdb

from famhouse.core.sql import Sql
from famhouse.formats.files import InputFile
from famhouse.formats.hit_tables import hit_rows, layout_of
from famhouse.loaders.loader import Load, Loader
from famhouse.store.manifest import scan


@dataclass(frozen=True, kw_only=True)
class LoadHits(Loader):
    """Load the tabular hits of BLAST, DIAMOND or MMseqs2. The files become one hit set."""

    columns: Annotated[str | None, 'The columns, if not the usual twelve: "qseqid sseqid evalue ...".'] = None
    query_genome: Annotated[str | None, "The genome of the queries, if their names alone do not tell."] = None
    subject_genome: Annotated[str | None, "The genome of the subjects."] = None

    kind = "hits"

    def read(self, load: Load) -> None:
        files = [load.open(path) for path in self.files]
        source = load.source(None, files)
        scopes = {"query_scope": self.query_genome or "", "subject_scope": self.subject_genome or ""}
        for file in files:
            layout = layout_of(file, self.columns)
            rows = hit_rows(_decompressed(file, load.scratch), layout)
            scoped = (
                "select *, $prefix || $query_scope as query_scope, $prefix || $subject_scope as subject_scope from {}"
            )
            try:
                load.write("imported_hits", rows.within(scoped, prefix=f"{source}\t", **scopes), source)
            except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
                line = re.search(r"Line: (\d+)", str(error))
                raise file.error(int(line[1]) if line else None, "this is not a row of hits") from None
        hits = scan([staged.path for staged in load.staged])
        names = (
            f"select distinct query as name, $query_scope as scope from {hits} "
            f"union select distinct subject, $subject_scope from {hits}"
        )
        load.write("mentions", Sql(f"select *, $file as file from ({names})", file=files[0].name, **scopes), source)


def _decompressed(file: InputFile, scratch: Path) -> Path:
    with file.binary() as content, file.path.open("rb") as raw:
        if content.read(64) == raw.read(64):
            return file.path
    with file.binary() as content, tempfile.NamedTemporaryFile(dir=scratch, delete=False) as plain:
        shutil.copyfileobj(content, plain, 1 << 20)
    return Path(plain.name)
