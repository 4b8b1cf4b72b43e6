from pathlib import Path
from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import current_run, require_genomes
from famhouse.queries.lines import write_lines
from famhouse.queries.reports import Export
from famhouse.store.session import Session


class ExportCafa(Export):
    """Write every predicted GO term in CAFA's format: protein, term and score."""

    genome: Annotated[str | None, "Only this genome's proteins."] = None
    author: Annotated[str, "The team's name, for the header."] = "famhouse"
    run: Annotated[str | None, "The GO run. Default: the current one."] = None

    def write(self, session: Session, path: Path) -> None:
        run = current_run(session, "go", self.run)
        require_genomes(session, [self.genome] if self.genome else [])
        chosen = Sql(
            "from go_predictions where run = $run and genome = coalesce($genome, genome)", run=run, genome=self.genome
        )
        shared = "select protein from {} group by protein having min(genome) <> max(genome) order by protein limit 1"
        if protein := session.value(chosen.within(shared)):
            raise UsageError(f"several genomes have a protein {protein!r}, and CAFA names no genome: give --genome")
        header = [
            "AUTHOR " + "_".join(self.author.split()),
            "MODEL 1",
            "KEYWORDS sequence alignment, machine learning.",
        ]
        lines = chosen.within(
            "select concat_ws(chr(9), protein, term, printf('%.2f', score)) from {} order by protein, score desc, term"
        )
        write_lines(session, path, header, lines, ["END"])
