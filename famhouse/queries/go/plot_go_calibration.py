from typing import Any

from famhouse.queries.go.evaluated import OfEvaluation, by_aspect, by_method
from famhouse.store.session import Session


class PlotGoCalibration(OfEvaluation):
    """How often predicted GO terms are true, against their score. A calibrated method follows the diagonal."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        run, rows = self.rows(
            session,
            "select * exclude (run) from go_calibration where run = $run and method <> 'frequency' "
            "order by method, aspect, bin",
        )
        panel = by_method(rows)
        diagonal = panel.transform_aggregate(groupby=["aspect"], bins="count()").mark_rule(strokeDash=[4, 4])
        ends = {"x": alt.datum(0), "y": alt.datum(0), "x2": alt.datum(1), "y2": alt.datum(1)}
        curves = panel.mark_line(point=True).encode(
            alt.X("score:Q", title="Score").scale(domain=[0, 1]),
            alt.Y("observed:Q", title="Share that are true").scale(domain=[0, 1]),
            tooltip=["method:N", "predictions:Q", alt.Tooltip("observed:Q", format=".3f")],
        )
        return by_aspect(diagonal.encode(color=alt.value("#999999"), **ends) + curves, f"Calibration: {run}")
