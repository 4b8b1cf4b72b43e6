from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.numbering import numbering
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class Signature(Scored, Query):
    """The signature residues of a node, in the numbering of a chosen sequence.

    One row per pattern position, the strongest first. `number` counts from the start of the whole protein, where
    the member's name (P42336/748-1064) or its link to a protein says where it starts.
    """

    node: Annotated[str | None, "The node. Default: every node on the member's path, or else the root."] = None
    member: Annotated[str | None, "The sequence to number by. Default: the node's most typical member."] = None

    def rows(self, session: Session) -> Sql:
        scores = self.scores(session)
        if self.member is not None:
            node, member = self.node and scores.node(self.node), scores.member(self.member)
        else:
            node = scores.node_with_patterns(self.node)
            typical = "select member from {} where node = $node order by matches desc, llr desc, member limit 1"
            member = session.value(scores.rows_of("path_llrs").within(typical, node=node))
        return scores.sql("signature", node=node, member=member).using(numbered=numbering(scores.alignment, member))
