from typing import Annotated, Any

from famhouse.core.options import Between
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.images import COLOURS
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

BLOCK, LETTER, LINE = 80, 10, 13


class PlotContrastAlignment(Scored, Figure):
    """Typical members of a subtree with its pattern residues marked, under a bar for each pattern's subLLR.

    Below them are the commonest residues of the foreground and the background at the pattern positions. Blocks of
    80 columns that have no pattern are left out.
    """

    node: Annotated[str | None, "The node. Default: the root."] = None
    sequences: Annotated[int, "How many members to show.", Between(1, 50)] = 8

    def chart(self, session: Session) -> Any:
        import altair as alt

        scores = self.scores(session)
        node = scores.node_with_patterns(self.node)
        cells = session.frame(scores.sql("contrast_cells", node=node, sequences=self.sequences))
        y = alt.Y("label:N", title=None).scale(domain=list(cells.label.unique())).axis(ticks=False, domain=False)
        strength = alt.Y("llr:Q", title="subLLR").scale(domain=[0, cells.llr.max()]).axis(tickCount=2)
        panels = []
        for _, block in cells.groupby((cells.position - 1) // BLOCK):
            patterns = block.dropna(subset="llr").drop_duplicates("position")
            if patterns.empty:
                continue
            columns = list(range(block.position.min(), block.position.max() + 1))
            x = alt.X("position:O", title=None).scale(domain=columns, paddingInner=0, paddingOuter=0)
            bars = alt.Chart(patterns, width=LETTER * len(columns), height=40).mark_bar(
                color=COLOURS[5], stroke="white"
            )
            grid = alt.Chart(block, width=LETTER * len(columns), height=LINE * cells.label.nunique())
            grid = grid.encode(x.axis(values=columns[9::10], labelAngle=0), y)
            ink = alt.when("isValid(datum.residues)").then(alt.value("black")).otherwise(alt.value("#999999"))
            marks = grid.mark_rect(color="#ffd98a").transform_filter("datum.is_match")
            letters = grid.mark_text(font="monospace").encode(text="letter:N", color=ink)
            top = bars.encode(x.axis(None), strength, tooltip=["position", "residues", "llr"])
            panels.append(alt.vconcat(top, marks + letters, spacing=2))
        return alt.vconcat(*panels, title=f"The contrast alignment of {node} in {scores.hierarchy}")
