from typing import Annotated

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class MisalignedRegions(Scored, Query):
    """Stretches of sequences that look misaligned: they miss the patterns of every level, and the rest do not.

    One row per stretch, the surest first. `start` and `stop` are columns of the alignment, and `score` is how much
    better chance explains the stretch than the patterns do, in nats.
    """

    node: Annotated[str | None, "Only the members of this node's subtree."] = None
    min_score: Annotated[float, "The least score.", Between(0)] = 10.0

    def rows(self, session: Session) -> Sql:
        scores = self.scores(session)
        return scores.sql("misaligned_regions", node=scores.node(self.node), min_score=self.min_score)
