from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.lookup import current_run, require_genomes
from famhouse.queries.reports import Query
from famhouse.store.session import Session

_HAS_RUN = "from runs where analysis = $analysis"
_CLUSTERING = (
    "select run from runs where is_current and not is_stale and run in (select run from store.cluster_members)"
)


class SuggestedNames(Query):
    """Names for a genome's uncharacterised proteins, the surest first.

    They are the products that `run annotate` inferred. Without that run, a protein is named only if it is its genome's
    one member of a cluster, and over three quarters of that cluster's `characterised` members are `agreeing`.
    """

    genome: Annotated[str, "The genome."]
    run: Annotated[str | None, "The clusters run. Default: the current one."] = None

    def rows(self, session: Session) -> Sql:
        require_genomes(session, [self.genome])
        if not session.rows(_HAS_RUN, analysis="annotate"):
            run = current_run(session, "clusters", self.run, needs="run annotate")
            return Sql.beside(__file__, "cluster_names", run=run, genome=self.genome)
        annotation = current_run(session, "annotate")
        run = current_run(session, "clusters", self.run) if self.run else session.value(_CLUSTERING)
        return Sql.beside(__file__, "inferred_names", annotation=annotation, run=run, genome=self.genome)
