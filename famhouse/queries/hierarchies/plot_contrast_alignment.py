import json
from typing import Annotated, Any

from famhouse.core.options import Between
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.images import COLOURS
from famhouse.queries.numbering import numbering
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

BLOCK, LETTER, LINE = 80, 10, 13
KEY = {
    "Strength of a pattern": COLOURS[5],
    "Residue that matches it": "#ffd98a",
    "Letter at a pattern": "black",
    "Letter elsewhere": "#999999",
}
NOTE = "Below the consensus: the two commonest residues inside the node (foreground) and in the rest of its parent"


class PlotContrastAlignment(Scored, Figure):
    """Typical members of a subtree with its pattern residues marked, under a bar for each pattern's subLLR.

    Below them are the commonest residues of the foreground and the background at the pattern positions. Blocks of
    80 columns that have no pattern are left out.
    """

    node: Annotated[str | None, "The node. Default: the root."] = None
    sequences: Annotated[int, "How many members to show.", Between(1, 50)] = 8
    member: Annotated[str | None, "The sequence to show first and number by. Default: the alignment's columns."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt

        scores = self.scores(session)
        node = scores.node_with_patterns(self.node)
        member = self.member and scores.member(self.member)
        cells = session.frame(scores.sql("contrast_cells", node=node, sequences=self.sequences, member=member))
        numbers = {position: position for position in cells.position.unique().tolist()}
        if member:
            numbered = numbering(scores.alignment, member).within("select position, number from {} where number > 0")
            numbers = dict(session.rows(numbered))
        ticks = {position: number for position, number in numbers.items() if number % 10 == 0}
        cells["number"] = cells.position.map(numbers)
        key = alt.Color("key:N", title=None).scale(domain=list(KEY), range=list(KEY.values()))
        key = key.legend(orient="top", symbolType="square", symbolOpacity=1, labelLimit=400)
        bar, matching, _, _ = KEY
        y = alt.Y("label:N", title=None).scale(domain=list(cells.label.unique())).axis(ticks=False, domain=False)
        strength = alt.Y("llr:Q", title="subLLR").scale(domain=[0, cells.llr.max()]).axis(tickCount=2)
        panels = []
        for _, block in cells.groupby((cells.position - 1) // BLOCK):
            patterns = block.dropna(subset="llr").drop_duplicates("position")
            if patterns.empty:
                continue
            columns = list(range(block.position.min(), block.position.max() + 1))
            x = alt.X("position:O", title=None).scale(domain=columns, paddingInner=0, paddingOuter=0)
            bars = alt.Chart(patterns.assign(key=bar), width=LETTER * len(columns), height=40).mark_bar(stroke="white")
            grid = alt.Chart(
                block.assign(key=matching), width=LETTER * len(columns), height=LINE * cells.label.nunique()
            )
            marked = [position for position in columns if position in ticks]
            labels = f"{json.dumps({position: ticks[position] for position in marked})}[datum.value]"
            grid = grid.encode(x.axis(values=marked, labelAngle=0, labelExpr=labels), y)
            ink = alt.when("isValid(datum.residues)").then(alt.value("black")).otherwise(alt.value("#999999"))
            marks = grid.mark_rect().encode(key).transform_filter("datum.is_match")
            letters = grid.mark_text(font="monospace").encode(text="letter:N", color=ink)
            top = bars.encode(x.axis(None), strength, key, tooltip=["position", "number", "residues", "llr"])
            panels.append(alt.vconcat(top, marks + letters, spacing=2))
        numbered_as = f"Sites are numbered as in {member}." if member else "Numbers are the alignment's columns."
        subtitle = [f"{NOTE} (background),", f"each with its frequency in tenths. {numbered_as}"]
        title = alt.Title(f"The contrast alignment of {node} in {scores.hierarchy}", subtitle=subtitle)
        return alt.vconcat(*panels, title=title)
