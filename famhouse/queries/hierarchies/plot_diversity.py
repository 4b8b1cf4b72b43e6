from typing import Annotated, Any

from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.reports import Figure
from famhouse.store.session import Session


class PlotDiversity(Scored, Figure):
    """Each node's sequence diversity against its number of phyla.

    Patterns of a node that is low in both may come of recent descent rather than of selection.
    """

    against: Annotated[str | None, "Another scored hierarchy, to show beside it."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt
        import pandas as pd

        scores = [self.scores(session), *([Scored(hierarchy=self.against).scores(session)] if self.against else [])]
        columns = (
            "select hierarchy, node, members, phyla, sequence_diversity, "
            "if(members = own_members, 'node', 'subtree') as kind from {} order by ordinal"
        )
        nodes = pd.concat(session.frame(each.rows_of("node_llrs").within(columns)) for each in scores)
        return (
            alt.Chart(nodes, title="Sequence and taxonomic diversity", width=480, height=320)
            .mark_point(size=60)
            .encode(
                alt.X("phyla:Q", title="Phyla (TxDv)").axis(tickMinStep=1, format="d"),
                alt.Y("sequence_diversity:Q", title="Sequence diversity (SqDv, %)"),
                alt.Color("hierarchy:N", title="Hierarchy"),
                alt.Shape("kind:N", title="Members of a"),
                tooltip=["node", "members", "phyla", "sequence_diversity"],
            )
        )
