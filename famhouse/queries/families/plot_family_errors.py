from typing import Any

from famhouse.queries.families.tested import TestFigure, by_method
from famhouse.store.session import Session


class PlotFamilyErrors(TestFigure):
    """Right against wrong calls in the leave-one-out test, from each method's strongest call down."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        points = self.points(session, "error_curves")
        return (
            alt.Chart(points, title="Families in the leave-one-out test", width=480, height=320)
            .mark_line(interpolate="step-after", point=len(points) < 40)
            .encode(
                alt.X("false", title="False positives").axis(tickMinStep=1),
                alt.Y("true", title="True positives").scale(zero=False),
                by_method(points),
                tooltip=["method", "true", "false"],
            )
        )
