from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.formats import annotations
from famhouse.formats.annotations.eggnog import read_eggnog
from famhouse.formats.annotations.hmmer import read_domtblout, read_kofamscan
from famhouse.formats.annotations.layout import Layout, layout_of, tabbed_lines
from famhouse.formats.annotations.plain import read_headerless
from famhouse.formats.files import InputFile
from famhouse.loaders.annotations.plain_table import plain_rows
from famhouse.loaders.loader import Load, Loader

_READERS = {"eggnog": read_eggnog, "kofamscan": read_kofamscan, "headerless": read_headerless}
_ANNOTATION = {"line": "int64"} | dict.fromkeys(["name", "kind", "term", "evidence"], "string")
_DOMAIN = {"line": "int64", **dict.fromkeys(["name", "library", "signature"], "string")}
_DOMAIN |= {"start": "int64", "stop": "int64", "evalue": "double"}
_NO_MORE = "null::varchar as genome, false as is_negated, null::varchar as fault"


class LoadAnnotations(Loader):
    """Load annotations: GAF, the output of InterProScan, eggNOG-mapper, KofamScan or HMMER, or a plain table.

    A table has the columns protein and term, or protein and a column for each kind, such as go, ec and ko.
    Annotations may come before their proteins. Each file is a source, named after the file.
    """

    genome: Annotated[str | None, "The genome or reference of the proteins, if their names alone do not tell."] = None

    kind = "annotations"

    def read(self, load: Load) -> None:
        session = load.session
        session.execute(Sql.beside(__file__, "new_annotations"))
        for source, file in load.each_source(None, load.files()):
            if (layout := layout_of(file)).format == "plain":
                whole, sample = plain_rows(load, source, file)
                session.keep("file_rows", sample.within("select *, null::varchar as fault, true as is_sample from {}"))
                scoped = "select * exclude (genome), coalesce(genome, $scope) as scope, $source as source from {}"
                whole = whole.within(scoped, scope=self.genome or "", source=source)
                # Rows that other files of the source may repeat must be compared with theirs.
                if len(load.sources[source].files) == 1:
                    load.write("annotations", whole, source)
                else:
                    session.execute(whole.within("insert into new_annotations by name {}"))
            else:
                session.keep("file_rows", self._rows(load, source, file, layout))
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
        weak = (
            "select source, name, scope, term from new_annotations group by all having bool_and(is_qualified is true)"
        )
        if session.rows("from new_annotations where is_qualified limit 1"):
            load.write("qualified_annotations", Sql(f"{weak} order by all"))
        load.write("domain_matches", Sql("select distinct * from new_matches order by all"))
        load.write("mentions", Sql.beside(__file__, "annotation_mentions"))
        load.write_term_mentions(Sql("select source, term, file, line from new_annotations where kind = 'go'"))

    def _rows(self, load: Load, source: str, file: InputFile, layout: Layout) -> Sql:
        """A file's annotations, each with its `fault` if it has one."""
        format, first_line, delimiter = layout
        keep_matches = (
            "insert into new_matches by name select $source as source, name, $scope as scope, library, signature, "
            "start, stop, evalue, digest from {}"
        )
        if format in _READERS:
            load.spool("table_rows", _ANNOTATION, _READERS[format](file))
            return Sql(f"select *, {_NO_MORE} from table_rows")
        if format == "domtblout":
            load.spool("domains", _DOMAIN, read_domtblout(file))
            domains = Sql("select *, null as digest from domains", source=source, scope=self.genome or "")
            load.session.execute(domains.within(keep_matches))
            return Sql(f"select line, name, null::varchar as kind, null::varchar as term, {_NO_MORE} from domains")
        if delimiter:
            load.spool("lines", {"line": "int64", "text": "string"}, tabbed_lines(file, delimiter))
        else:
            from famhouse.formats.blocks import numbered_lines

            load.spool_tables("lines", numbered_lines(file))
        parsed = Sql.beside(annotations.__file__, format, first_line=first_line)
        if format == "gaf":
            return parsed
        load.session.keep("matches", parsed)
        load.session.execute(Sql("from matches").within(keep_matches), source=source, scope=self.genome or "")
        return Sql.beside(__file__, "interproscan_annotations")

    def likeness(self) -> Sql:
        return Sql("select source, hash(name, scope, term) as key from store.annotations")
