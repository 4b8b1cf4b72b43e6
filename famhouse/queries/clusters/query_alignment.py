from typing import Any

from famhouse.queries.clusters.sample import OfSample
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class Alignment(OfSample, Query):
    """The aligned sequences of an orthogroup or a cluster, in the order of their tree.

    One row per distinct sequence; `identical` counts the proteins that have it. `export alignment` has every protein.
    """

    def rows(self, session: Session) -> Any:
        rows, tree = self.sample(session)
        return rows.take(tree.tips)
