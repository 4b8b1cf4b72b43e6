from famhouse.core.sql import Sql
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class UnsupportedNodes(Scored, Query):
    """The nodes of a hierarchy that the alignment does not support, as labelled or once optimized.

    One row per node, the worst first, with the reason.
    """

    def rows(self, session: Session) -> Sql:
        return self.scores(session).sql("unsupported_nodes")
