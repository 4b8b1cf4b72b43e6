from famhouse.core.sql import Sql
from famhouse.queries.reports import Query
from famhouse.queries.subgroups.picks import Picks
from famhouse.store.session import Session


class Representatives(Picks, Query):
    """Diverse, full-length members of a family to test, favouring subgroups with no characterised enzyme.

    One row per pick, best first, with its nearest characterised member and their percent identity.
    """

    def rows(self, session: Session) -> Sql:
        return self.picks(session).within("select * exclude (sequence) from {} order by rank")
