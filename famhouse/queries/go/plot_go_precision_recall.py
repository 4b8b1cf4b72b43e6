from typing import Any

from famhouse.queries.go.evaluated import OfEvaluation, by_aspect, by_method
from famhouse.store.session import Session


class PlotGoPrecisionRecall(OfEvaluation):
    """Precision against recall for each method of GO prediction, with a dot at its Fmax."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        run, rows = self.rows(
            session,
            "select curves.* exclude (run), fmax, curves.threshold = metrics.threshold as is_best "
            "from go_curves as curves join go_metrics as metrics using (run, method, aspect) "
            "where run = $run order by method, aspect, curves.threshold",
        )
        curves = by_method(rows).encode(
            alt.X("recall:Q", title="Recall").scale(domain=[0, 1]),
            alt.Y("precision:Q", title="Precision").scale(domain=[0, 1]),
        )
        best = curves.transform_filter("datum.is_best").mark_circle(size=70, opacity=1)
        layers = curves.mark_line().encode(order="threshold:Q") + best.encode(
            tooltip=["method:N", alt.Tooltip("fmax:Q", format=".3f"), "threshold:Q"]
        )
        return by_aspect(layers, f"Precision and recall: {run}")
