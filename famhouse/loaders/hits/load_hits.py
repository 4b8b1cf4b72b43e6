from typing import Annotated

import duckdb

from famhouse.core.console import log, progress
from famhouse.core.sql import Sql
from famhouse.formats.files import InputFile
from famhouse.formats.hits.blast_xml import is_xml, read_blast_xml
from famhouse.formats.hits.layout import COLUMNS
from famhouse.formats.hits.table import Start, find_start, hits_query, read_hits
from famhouse.loaders.loader import Load, Loader
from famhouse.store.manifest import pattern, scan
from famhouse.store.staging import constant


class LoadHits(Loader):
    """Load the hits of BLAST, DIAMOND or MMseqs2, from tables or BLAST's XML. The files become one hit set."""

    columns: Annotated[str | None, 'The columns, if not the usual twelve: "qseqid sseqid evalue ...".'] = None
    query_genome: Annotated[str | None, "The genome of the queries, if their names alone do not tell."] = None
    subject_genome: Annotated[str | None, "The genome of the subjects."] = None

    kind = "hits"

    def read(self, load: Load) -> None:
        files = load.files()
        source = load.source(None, files)
        load.session.execute("set preserve_insertion_order = false")
        load.session.execute("create temp table hit_names (name varchar, scope varchar, file varchar)")
        for file in progress(files, "Reading hits", len(files)):
            # Of many searches, one may well have found nothing.
            if not file.path.stat().st_size and any(other.path.stat().st_size for other in files):
                load.problem(source, file, None, "empty file", file.name)
            elif is_xml(file.head()):
                load.spool("new_hits", COLUMNS, read_blast_xml(file))
                self._write(load, source, file, Sql("from new_hits"))
            elif start := find_start(file, self.columns):
                if lacking := [field for field in ("evalue", "bitscore") if field not in start.layout.places]:
                    log.warning(f"{file.name} has no {' and no '.join(lacking)}, which analyses need")
                if not self._write_quickly(load, source, file, start):
                    load.spool("new_hits", COLUMNS, read_hits(file, start, bool(self.columns)))
                    self._write(load, source, file, Sql("from new_hits"))
        load.write("mentions", Sql("select name, scope, min(file) as file from hit_names group by all"), source)

    def likeness(self) -> Sql:
        return Sql.beside(__file__, "hit_likeness")

    def _write(self, load: Load, source: str, file: InputFile, rows: Sql) -> None:
        """Stage a file's hits, and note the names that they use."""
        scopes = {"queries": self.query_genome or "", "subjects": self.subject_genome or ""}
        of_query, of_subject = (constant(f"{source}\t{genome}") for genome in scopes.values())
        scoped = f"select *, {of_query} as query_scope, {of_subject} as subject_scope from ({rows.text})"
        load.write("imported_hits", Sql(scoped), source)
        hits = scan([load.staged[-1].path])
        load.session.execute(
            f"insert into hit_names select query, $queries, $file from (select distinct query from {hits}) "
            f"union all select subject, $subjects, $file from (select distinct subject from {hits})",
            file=file.name,
            **scopes,
        )

    def _write_quickly(self, load: Load, source: str, file: InputFile, start: Start) -> bool:
        """Let DuckDB read a table. If anything in it is odd, nothing is kept, and it must be read row by row."""
        if not (rows := hits_query(file, start, load.scratch)):
            return False
        try:
            self._write(load, source, file, rows)
        except (duckdb.InvalidInputException, duckdb.ConversionException):
            return False
        load.session.keep("statistics", f"from parquet_metadata({pattern(load.staged[-1].path)})")
        if load.session.value(Sql.beside(__file__, "odd_hits", file=file.name, fields=list(start.layout.places))):
            load.staged.pop()
            load.session.execute("delete from hit_names where file = $file", file=file.name)
            return False
        return True
