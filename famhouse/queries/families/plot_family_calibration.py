from typing import Annotated, Any

from famhouse.queries.families.tested import TestFigure, by_method
from famhouse.store.session import Session


class PlotFamilyCalibration(TestFigure):
    """The errors made in the leave-one-out test against those that the confidence promised."""

    evalues: Annotated[bool, "Show the hybrid method's E-values instead, as its paper does."] = False

    def chart(self, session: Session) -> Any:
        import altair as alt
        import pandas as pd

        points = self.points(session, "evalue_points" if self.evalues else "calibration_points")
        ends = [points[["promised", "made"]].to_numpy().min() / 2, 1]
        scale = alt.Scale(type="log", domain=ends, nice=False)
        titles = ("E-value", "Errors among calls at least as good") if self.evalues else ("1 - confidence", "Errors")
        x, y = alt.X("promised", title=titles[0], scale=scale), alt.Y("made", title=titles[1], scale=scale)
        ideal = alt.Chart(pd.DataFrame({"promised": ends, "made": ends})).mark_line(color="#999999").encode(x, y)
        marks = alt.Chart(points).mark_point(filled=True).encode(x, y, by_method(points), tooltip=list(points))
        if not self.evalues:
            marks = marks.encode(
                alt.Size("calls", title="Calls").scale(range=[30, 300]),
                shape=alt.when(alt.datum.errors == 0).then(alt.value("triangle-down")).otherwise(alt.value("circle")),
            )
        note = [] if self.evalues else "A triangle is a band with no error."
        return (ideal + marks).properties(title=alt.Title("Calibration", subtitle=note), width=360, height=360)
