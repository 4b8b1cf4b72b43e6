from pathlib import Path
from typing import Annotated

from famhouse import queries
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.lookup import current_run
from famhouse.queries.lines import write_lines
from famhouse.queries.reports import Export
from famhouse.store.session import Session


class ExportGaf(Export):
    """Write each protein's most specific predicted GO terms as GAF 2.2, with the evidence code IEA.

    Terms that GO forbids in such annotations are left out.
    """

    genome: Annotated[str | None, "Only this genome's proteins."] = None
    min_score: Annotated[float, "The least score. GAF has no column for scores.", Between(0, 1)] = 0.5
    run: Annotated[str | None, "The GO run. Default: the current one."] = None
    reference: Annotated[str, "The method's reference, such as your paper's PMID:123."] = "GO_REF:0000120"
    database: Annotated[
        str | None, "The registered prefix of proteins with no UniProt, RefSeq or INSDC accession. Default: the genome."
    ] = None

    def write(self, session: Session, path: Path) -> None:
        specific = queries.GoTerms(genome=self.genome, min_score=self.min_score, run=self.run).rows(session)
        run = current_run(session, "go", self.run)
        date = session.value("select strftime(finished_at, '%Y-%m-%d') from runs where run = $run", run=run)
        header = ["!gaf-version: 2.2", "!generated-by: famhouse", f"!date-generated: {date}"]
        write_lines(
            session,
            path,
            header,
            specific.within(Sql.beside(__file__, "gaf").text, reference=self.reference, database=self.database),
        )
