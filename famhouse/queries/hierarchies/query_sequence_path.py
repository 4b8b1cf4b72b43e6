from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class SequencePath(Scored, Query):
    """A member's path from the root of a hierarchy, with how well it fits each node on the way.

    One row per node.
    """

    member: Annotated[str, "The member's name, or its accession."]

    def rows(self, session: Session) -> Sql:
        scores = self.scores(session)
        member = scores.member(self.member)
        path = scores.sql("sequence_path", member=member)
        if not session.rows(path):
            raise DataError(f"{member} has no path: {scores.run} rejects it, as more like a random sequence")
        return path
