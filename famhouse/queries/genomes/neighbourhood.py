"""What the query and the figure of a gene's neighbours share."""

from collections.abc import Sequence
from typing import Annotated

from famhouse.core.options import Between, Command
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.lookup import find_protein, require_genomes
from famhouse.store.session import Session


class OfNeighbourhood(Command):
    """A report on the genes around a protein's."""

    protein: Annotated[str, "The protein: its identifier, accession, locus tag or gene symbol."]
    genome: Annotated[str | None, "Its genome, if the name alone does not settle it."] = None
    genes: Annotated[int, "How many genes on either side.", Between(1, 1000)] = 5
    genomes: Annotated[Sequence[str], "Only these other genomes, with commas between. Default: all."] = ()
    run: Annotated[str | None, "The clusters run. Default: the current one."] = None

    def neighbourhoods(self, session: Session, run: str | None) -> tuple[str, str, Sql]:
        """The genome and the protein, and the neighbourhoods of it and of the rest of its cluster in a run.

        `is_own` marks the protein's own.
        """
        require_genomes(session, self.genomes, "genome")
        genome, protein = find_protein(session, self.protein, self.genome)
        names = {"genome": genome, "protein": protein, "run": run, "genes": self.genes}
        if not session.rows("from genes where genome = $genome and protein = $protein", **names):
            raise DataError(f"no position is known for {protein}: load {genome} from GFF3 or GenBank, with --release")
        anchors = Sql(
            "select $genome as genome, $protein as protein union select genome, protein from clusters where run = $run "
            "and cluster in (select cluster from clusters where run = $run and genome = $genome and protein = $protein)"
        )
        around = Sql.beside(__file__, "neighbourhoods").using(anchors=anchors)
        near = Sql.beside(__file__, "named_neighbours", **names).using(around=around)
        if self.genomes:
            # Under the views' own names, so that each scan is of these genomes alone.
            only = {
                view: Sql(f"from main.{view} where genome in $only", only=[genome, *self.genomes])
                for view in ("genes", "clusters")
            }
            near = near.using(**only)
        return genome, protein, near
