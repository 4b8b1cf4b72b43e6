from typing import Annotated, Any

from famhouse.errors import unknown
from famhouse.queries.go.evaluated import OfEvaluation
from famhouse.store.session import Session

OUTCOMES = {"predicted": "Predicted", "matched": "With a right term", "under_threshold": "Under the threshold"}


class PlotGoGrid(OfEvaluation):
    """`consensus` over its paper's grid: the proteins predicted, what became of them, and their accuracy."""

    inflation: Annotated[float, "The inflation of the second and third panels."] = 2.0
    cutoff: Annotated[int, "The cutoff of the third panel."] = 2

    def chart(self, session: Session) -> Any:
        import altair as alt
        import pandas as pd

        run, grid = self.rows(session, "from go_grid where run = $run order by inflation, cutoff")
        for name, value in (("inflation", self.inflation), ("cutoff", self.cutoff)):
            if value not in set(grid[name]):
                raise unknown(f"evaluated {name}", f"{value:g}", {f"{each:g}" for each in grid[name]})
        row = grid[grid["inflation"] == self.inflation]
        (counts,) = row.loc[row["cutoff"] == self.cutoff, "histogram"]

        def bars(rows: pd.DataFrame, title: str, across: str, within: str) -> Any:
            return (
                alt.Chart(rows, title=alt.Title(title, fontSize=12), width=240, height=220)
                .mark_bar()
                .encode(
                    alt.X(f"{across}:O").axis(labelAngle=0),
                    alt.XOffset(f"{within}:N", sort=None),
                    alt.Y("Proteins:Q"),
                    alt.Color(f"{within}:N", sort=None).legend(orient="bottom"),
                    tooltip=list(rows.columns),
                )
            )

        predicted = grid[["inflation", "cutoff", "predicted"]].set_axis(["Inflation", "Cutoff", "Proteins"], axis=1)
        outcomes = row.rename(columns=OUTCOMES | {"cutoff": "Cutoff"}).melt(
            "Cutoff", list(OUTCOMES.values()), "Outcome", "Proteins"
        )
        tenths = pd.DataFrame({"low": [i / 10 for i in range(10)], "Proteins": list(counts)})
        title = alt.Title(f"Accuracy at inflation {self.inflation:g}, cutoff {self.cutoff}", fontSize=12)
        histogram = (
            alt.Chart(tenths.assign(high=tenths["low"] + 0.1), title=title, width=240, height=220)
            .mark_bar()
            .encode(
                alt.X("low:Q", bin="binned", title="Share of a protein's terms predicted"),
                alt.X2("high"),
                alt.Y("Proteins:Q"),
            )
        )
        return alt.hconcat(
            bars(predicted, "Proteins with a prediction", "Inflation", "Cutoff"),
            bars(outcomes, f"Outcomes at inflation {self.inflation:g}", "Cutoff", "Outcome"),
            histogram,
            title=f"Cluster consensus: {run}",
        ).resolve_scale(color="independent", xOffset="independent")
