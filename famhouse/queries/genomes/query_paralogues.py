from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.lookup import current_run, require_genomes
from famhouse.queries.reports import Query
from famhouse.store.session import Session

_EXPANDED = "select cluster from store.cluster_copies where run = $run and genome = $genome and copies > 1"


class Paralogues(Query):
    """The clusters of which a genome has several copies, beside the number that other genomes have.

    One row per cluster, the greatest expansion first. `usual_copies` is the median among the other genomes that
    have the cluster. A copy is a gene, as in `gene_copies`, and `members` has one name for each.
    """

    genome: Annotated[str, "The genome."]
    run: Annotated[str | None, "The clusters run. Default: the current one."] = None

    def rows(self, session: Session) -> Sql:
        require_genomes(session, [self.genome])
        names = {"run": current_run(session, "clusters", self.run), "genome": self.genome}
        # As constants the clusters reach the scans, so the copies of no others are counted.
        return Sql.beside(__file__, "paralogues", expanded=session.column(_EXPANDED, **names) or [""], **names)
