from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError
from famhouse.lookup import require_genomes
from famhouse.queries.genomes.groups import OfGroup
from famhouse.queries.lines import write_lines
from famhouse.queries.reports import Export
from famhouse.store.result import last_statement, sql_errors
from famhouse.store.session import Session

_ALL = "select genome, protein from store.proteins where not is_reference or genome in (select unnest($genome))"


class ExportFasta(OfGroup, Export):
    """Write proteins as FASTA: all of them, or those of some genomes, a cluster, a family or a query.

    A header is in NCBI's style: `>NAME [gene=...] [protein=...] [genome=...]`. If an identifier is in two of the
    genomes, every name is `GENOME|PROTEIN`. The file is compressed if its name says so.
    """

    genome: Annotated[Sequence[str], "Only the proteins of these genomes or references."] = ()
    query: Annotated[str | None, "The proteins of this SQL query, which has the columns genome and protein."] = None

    def write(self, session: Session, path: Path) -> None:
        require_genomes(session, self.genome)
        with sql_errors():
            session.keep(
                "exported", self._wanted(session).within(Sql.beside(__file__, "exported").text), genome=self.genome
            )
        ((count, names),) = session.rows("select count(*), count(distinct protein) from exported")
        if not count:
            raise DataError("no protein fits those options, so there is nothing to write")
        write_lines(session, path, [], Sql.beside(__file__, "fasta", with_genome=names < count))

    def _wanted(self, session: Session) -> Sql:
        if (members := self.members(session)) is not None:
            if self.query is not None:
                raise UsageError("give only one of --cluster, --family and --query")
            return members
        if self.query is None:
            return Sql(_ALL)
        query = Sql(last_statement(session, self.query))
        if not {"genome", "protein"} <= set(session.column(query.within("describe select * from {}"))):
            raise UsageError("--query must have the columns genome and protein")
        return query
