from typing import Any

from famhouse.queries.families.tested import TestFigure, by_method
from famhouse.store.session import Session


class PlotNewFamilies(TestFigure):
    """How well each method tells a new family: a member that is alone in its family is new once it is withheld."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        points = self.points(session, "novelty_curves")
        return (
            alt.Chart(points, title="New families in the leave-one-out test", width=480, height=320)
            .mark_line(interpolate="step-after", point=len(points) < 40)
            .encode(
                alt.X("known", title="Members of known families taken for new").axis(tickMinStep=1),
                alt.Y("unseen", title="Members of unseen families found").axis(tickMinStep=1),
                by_method(points),
                tooltip=["method", "unseen", "known"],
            )
        )
