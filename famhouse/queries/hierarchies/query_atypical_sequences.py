from typing import Annotated

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class AtypicalSequences(Scored, Query):
    """The members of a hierarchy that fail a node on their path, or that were moved or rejected.

    One row per member, the worst first. A member fails a node if it lowers its LLR and lacks over a quarter of
    its patterns. One that fails a single node may be of a new subgroup; one that fails every level is more likely
    a pseudogene or an error.
    """

    node: Annotated[str | None, "Only the members of this node's subtree, by label or by assignment."] = None
    percentile: Annotated[float, "Also the members up to this percentile of their node.", Between(0, 100)] = 0.0

    def rows(self, session: Session) -> Sql:
        scores = self.scores(session)
        return scores.sql("atypical_sequences", node=self.node and scores.node(self.node), percentile=self.percentile)
