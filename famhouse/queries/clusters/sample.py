"""What the figure of a cluster's tree and the query of its alignment share."""

from typing import TYPE_CHECKING, Annotated

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.lookup import require_cluster
from famhouse.queries.clusters.clustering import OfCluster
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pyarrow as pa

    from famhouse.methods.trees import Tree


class OfSample(OfCluster):
    """A report on as many of a cluster's proteins as can be read."""

    sequences: Annotated[int, "The most distinct sequences: the commonest, and of all phyla.", Between(2, 1000)] = 100

    def sample(self, session: Session) -> tuple["pa.Table", "Tree"]:
        """A row for each chosen sequence, with the column `aligned`, and the tree of those rows."""
        from famhouse.methods.alignment import aligned_rows
        from famhouse.methods.orthology.phylogeny import tree_with_support
        from famhouse.methods.residues import encode_rows

        require_cluster(session, run := self.chosen_run(session), self.cluster)
        chosen = session.arrow(Sql.beside(__file__, "sample"), run=run, cluster=self.cluster, most=self.sequences)
        if not len(chosen):
            raise DataError(f"no protein of {self.cluster} has a sequence in the warehouse")
        rows = aligned_rows(chosen["sequence"].to_pylist())
        tree = tree_with_support(encode_rows(rows), replicates=0)[0]
        return chosen.drop_columns("sequence").append_column("aligned", [rows]), tree
