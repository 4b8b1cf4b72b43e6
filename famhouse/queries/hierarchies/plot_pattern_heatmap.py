from typing import Annotated, Any

from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.images import COLOURS
from famhouse.queries.numbering import site_names
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

SIDES = {"foreground": COLOURS[0], "background": COLOURS[5], "no part": "#cccccc", "rejected": "#333333"}
CELL, MAX_COLUMNS = 15, 250


class PlotPatternHeatmap(Scored, Figure):
    """How many of each node's members match each pattern of one contrast.

    Above it is what each foreground node contributes to the contrast, and beside it what each pattern does.
    """

    node: Annotated[str | None, "The node whose patterns to show. Default: the root."] = None
    member: Annotated[str | None, "The sequence to number by. Default: the alignment's columns."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt

        scores = self.scores(session)
        node = scores.node_with_patterns(self.node)
        cells = session.frame(scores.sql("pattern_matches", node=node))
        member = self.member and scores.member(self.member)
        sites = (
            cells.position.map(site_names(session, scores.alignment, member)).radd(" at ") if member else cells.position
        )
        cells["pattern"] = cells.residues + sites.astype(str)
        nodes, patterns = cells.drop_duplicates("label"), cells.drop_duplicates("pattern")
        left_out = f"The first {MAX_COLUMNS} of {len(nodes):,} nodes" if len(nodes) > MAX_COLUMNS else ""
        nodes = nodes.head(MAX_COLUMNS)
        x = alt.X("label:N", title="Node (members)").scale(domain=list(nodes.label))
        y = alt.Y("pattern:N", title=f"Pattern and site in {member}" if member else "Pattern and column").scale(
            domain=list(patterns.pattern)
        )
        width, height = max(CELL * len(nodes), 90), CELL * len(patterns)

        sign = alt.when(alt.datum.node_llr < 0).then(alt.value(COLOURS[5])).otherwise(alt.value(COLOURS[2]))
        contributions = (
            alt.Chart(nodes, width=width, height=90)
            .mark_bar()
            .encode(x.axis(None), alt.Y("node_llr:Q", title="Node's subLLR"), color=sign, tooltip=["label", "node_llr"])
        )
        side = alt.Color("side:N", title="Partition").scale(domain=list(SIDES), range=list(SIDES.values()))
        side = side.legend(orient="none", legendX=width + 14, legendY=-80)
        sides = alt.Chart(nodes, width=width, height=8).mark_rect().encode(x.axis(None), side)
        percent = alt.Color("percent:Q", title="Matches (%)").scale(domain=[0, 100], scheme="blues")
        matches = (
            alt.Chart(cells[cells.label.isin(nodes.label)], width=width, height=height)
            .mark_rect()
            .encode(x, y, percent, tooltip=["label", "pattern", "percent"])
        )
        strengths = (
            alt.Chart(patterns, width=100, height=height)
            .mark_bar(color="#777777")
            .encode(alt.X("llr:Q", title="Pattern's subLLR").axis(tickCount=3), y.axis(None))
        )
        title = alt.Title(f"The patterns of {node} in {scores.hierarchy}", subtitle=left_out)
        return alt.vconcat(
            contributions, sides, alt.hconcat(matches, strengths, spacing=6), spacing=4, bounds="flush", title=title
        )
