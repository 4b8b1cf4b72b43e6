from typing import Annotated

from famhouse import formats
from famhouse.core.sql import Sql
from famhouse.formats.annotation_tables import layout_of, read_eggnog, read_plain, tabbed_lines
from famhouse.formats.files import InputFile
from famhouse.loaders.loader import Load, Loader

_TABLE_COLUMNS = {"line": "int64"} | dict.fromkeys(["name", "genome", "kind", "term", "evidence"], "string")


class LoadAnnotations(Loader):
    """Load annotations: GAF, InterProScan's TSV, eggNOG-mapper's, or a table of protein, kind, term, evidence.

    They may come before their proteins. Each file is a source, named after the file.
    """

    genome: Annotated[str | None, "The genome or reference of the proteins, if their names alone do not tell."] = None

    kind = "annotations"

    def read(self, load: Load) -> None:
        session = load.session
        session.execute(Sql.beside(__file__, "new_annotations"))
        for source, file in load.each_source(None, load.files()):
            session.keep("file_rows", self._rows(load, source, file))
            for line, cause in session.rows(Sql.beside(__file__, "annotation_refusals")):
                raise file.error(line, cause)
            rows = "select *, $source as source, $file as file, coalesce(genome, $scope) as scope from file_rows"
            session.execute(
                f"insert into new_annotations by name select * exclude (genome, fault) from ({rows})",
                source=source,
                file=file.name,
                scope=self.genome or "",
            )
        load.write("annotations", Sql.beside(__file__, "distinct_annotations"))
        load.write("domain_matches", Sql("select distinct * from new_matches order by all"))
        load.write("mentions", Sql.beside(__file__, "annotation_mentions"))
        write_term_mentions(load, Sql("select source, term, file, line from new_annotations where kind = 'go'"))

    def _rows(self, load: Load, source: str, file: InputFile) -> Sql:
        """A file's annotations, each with its `fault` if it has one."""
        from famhouse.formats.blocks import numbered_lines

        format, first_line, delimiter = layout_of(file)
        if format in ("plain", "eggnog"):
            rows = read_plain(file) if format == "plain" else read_eggnog(file)
            load.spool("table_rows", _TABLE_COLUMNS | {"is_negated": "bool"}, rows)
            return Sql("select *, null::varchar as fault from table_rows")
        if delimiter:
            load.spool("lines", {"line": "int64", "text": "string"}, tabbed_lines(file, delimiter))
        else:
            load.spool_tables("lines", numbered_lines(file))
        parsed = Sql.beside(formats.__file__, format, first_line=first_line)
        if format == "gaf":
            return parsed
        load.session.keep("matches", parsed)
        matches = "select $source, name, $scope, library, signature, start, stop, evalue, digest from matches"
        load.session.execute(f"insert into new_matches {matches}", source=source, scope=self.genome or "")
        return Sql.beside(__file__, "interproscan_annotations")

    def likeness(self) -> Sql:
        return Sql("select source, hash(name, scope, term) as key from store.annotations")


def write_term_mentions(load: Load, uses: Sql) -> None:
    """Note where each GO term is first used, given rows of (source, term, file, line)."""
    first = "select source, term, unnest(min({'file': file, 'line': line})) from {} group by source, term"
    load.write("term_mentions", uses.within(first))
