from typing import Annotated, Any

from famhouse.lookup import NotRunError, current_run
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

CURVES = {"ass": "ASS", "ass_representatives": "ASS of representatives"}
_LATEST = "select run from runs semi join subgroup_levels using (run) order by snapshot desc"


class PlotSubgroupLevels(Figure):
    """The curves of Subgrouping Automata by level of the tree: ASS, ASS of representatives, and t."""

    run: Annotated[str | None, "A run of --method automata. Default: the latest."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt

        run = current_run(session, "subgroups", self.run or session.value(_LATEST))
        levels = session.frame("select * from subgroup_levels where run = $run order by level", run=run)
        if levels.empty:
            raise NotRunError(f"{run} has no levels: this needs `famhouse run subgroups --method automata`")
        chosen = levels[levels.is_chosen]
        crossing = chosen.threshold.dropna()
        subtitle = f"Cut at level {chosen.level.item()}; " + (
            f"the curves cross at {crossing.item():.0%}" if len(crossing) else "the curves do not cross"
        )
        level = alt.X("level:Q", title="Level").axis(tickMinStep=1, format="d").scale(zero=False, nice=False)
        cut = alt.Chart(chosen).mark_rule(color="#555555", strokeDash=[4, 3]).encode(level)
        has_points = len(levels) <= 100
        similarity = (
            alt.Chart(levels.rename(columns=CURVES).melt("level", list(CURVES.values()), "curve", "similarity"))
            .mark_line(point=has_points)
            .encode(
                level,
                alt.Y("similarity:Q", title="Average sequence similarity").axis(format="%"),
                alt.Color("curve:N", title=None).legend(orient="top"),
                tooltip=["level", "curve", alt.Tooltip("similarity:Q", format=".1%")],
            )
        )
        t_values = (
            alt.Chart(levels)
            .mark_line(color="#333333", point=has_points and {"color": "#333333"})
            .encode(level, alt.Y("t_value:Q", title="t"), tooltip=["level", "subgroups", "t_value"])
        )
        return alt.vconcat(
            (similarity + cut).properties(width=520, height=240),
            (t_values + cut).properties(width=520, height=130),
            title=alt.Title(f"Subgrouping Automata: {run}", subtitle=subtitle),
        )
