from typing import Annotated, Any

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.lookup import current_run
from famhouse.queries.reports import Figure
from famhouse.store.session import Session


class PlotDivergenceEvents(Figure):
    """How many superfamilies have each number of paralogous, and of orthologous, events."""

    confidence: Annotated[float, "The least confidence in a family.", Between(0, 1)] = 0.9
    level: Annotated[int, "The level of the families, below the superfamily.", Between(1)] = 1
    run: Annotated[str | None, "The families run. Default: the current one."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt

        options = vars(self) | {"run": current_run(session, "families", self.run)}
        counts = Sql.beside(__file__, "query_divergence_events", **options).within(
            "select kind, events, count(*) as superfamilies "
            "from (select unnest(['paralogous', 'orthologous']) as kind, unnest([paralogous, orthologous]) as events "
            "from {}) where events > 0 group by kind, events order by kind, events"
        )
        bars, kinds = session.frame(counts), ["paralogous", "orthologous"]
        events = list(range(1, int(max(bars["events"], default=1)) + 1))
        return (
            alt.Chart(bars, title="Divergence of families within superfamilies", width=480, height=300)
            .mark_bar()
            .encode(
                alt.X("events:O", title="Events in the superfamily").scale(domain=events).axis(labelAngle=0),
                alt.XOffset("kind:N").scale(domain=kinds),
                alt.Y("superfamilies:Q", title="Superfamilies").axis(tickMinStep=1),
                alt.Color("kind:N", title="Kind of event").scale(domain=kinds),
                tooltip=["kind:N", "events:O", "superfamilies:Q"],
            )
        )
