from famhouse.core.sql import Sql
from famhouse.queries.hierarchies.pair import Pair
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class Compare(Pair, Query):
    """Match the nodes and subtrees of two hierarchies.

    One row per node of each, in pre-order, with the second's children reordered to follow the first's. Two sets
    of members correspond if they share 90% of the larger, and roughly if they share more than half.
    """

    def rows(self, session: Session) -> Sql:
        return self.comparison(session).within("select * exclude (side, ordinal) from {} order by side, ordinal")
