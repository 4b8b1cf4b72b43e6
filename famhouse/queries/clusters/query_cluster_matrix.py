from typing import Annotated, Any

from famhouse.lookup import current_run
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class ClusterMatrix(Query):
    """The number of copies of each cluster in each genome.

    One row per cluster, and a column per genome.
    """

    run: Annotated[str | None, "The clusters run. Default: the current one."] = None

    def rows(self, session: Session) -> Any:
        import numpy as np
        import pyarrow as pa

        run = current_run(session, "clusters", self.run)
        members = session.arrow(
            "select cluster, genome from store.member_genes where run = $run and genome is not null", run=run
        )
        (rows, clusters), (columns, genomes) = (
            members[name].to_pandas().factorize(sort=True) for name in ("cluster", "genome")
        )
        counts = np.zeros((len(genomes), len(clusters)), np.int32)
        np.add.at(counts, (columns, rows), 1)
        return pa.table([pa.array(clusters), *counts], names=["cluster", *genomes])
