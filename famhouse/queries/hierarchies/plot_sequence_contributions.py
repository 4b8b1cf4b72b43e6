from typing import Annotated, Any

from famhouse.errors import DataError
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.images import COLOURS
from famhouse.queries.reports import Figure
from famhouse.store.session import Session


class PlotSequenceContributions(Scored, Figure):
    """Histograms of what a subtree's members contribute: in all, and to each contrast on the path to it."""

    node: Annotated[str | None, "The node. Default: the root."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt

        scores = self.scores(session)
        node = scores.node(self.node)
        bins = session.frame(scores.sql("contribution_bins", node=node))
        if bins.empty:
            raise DataError(f"{node} has no members in {scores.run}")
        return (
            alt.Chart(bins, width=240, height=140)
            .mark_bar()
            .encode(
                alt.X("low:Q", title="subLLR per unit of weight (nats)").bin("binned"),
                alt.X2("high:Q"),
                alt.Y("members:Q", title="Members").axis(tickMinStep=1),
                color=alt.when(alt.datum.low < 0).then(alt.value(COLOURS[5])).otherwise(alt.value(COLOURS[0])),
                tooltip=["low", "high", "members"],
            )
            .facet(alt.Facet("panel:N", title=None, sort=list(bins.panel.unique())), columns=3)
            .resolve_scale(x="independent", y="independent")
            .properties(title=f"What the members of {node} contribute to {scores.hierarchy}")
        )
