from typing import Any

from famhouse.errors import DataError
from famhouse.queries.hierarchies.pair import Pair
from famhouse.queries.images import COLOURS
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

VERDICTS = {"corresponding": COLOURS[0], "rough": COLOURS[1], "unmatched": "#999999"}
# In pixels.
ROW, INDENT, LETTER, GUTTER = 15, 16, 6.5, 160
MAX_NODES = 1000


class PlotCompare(Pair, Figure):
    """Two hierarchies side by side, with their subtrees coloured and linked by correspondence."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        nodes = session.frame(self.comparison(session))
        if nodes.ordinal.max() > MAX_NODES:
            raise DataError(f"a figure has room for {MAX_NODES:,} nodes a side: use `famhouse compare`")
        nodes["label"] = nodes.node + " (" + nodes.members.astype(str) + ")"
        reach = nodes.depth * INDENT + nodes.label.str.len() * LETTER + 12
        width = 2 * reach.max() + GUTTER
        # The second tree is the mirror image of the first.
        inward, edge = 3 - 2 * nodes.side, (nodes.side - 1) * width
        nodes["x"], nodes["label_end"] = edge + inward * nodes.depth * INDENT, edge + inward * reach
        nodes["link_start"] = edge + inward * reach.max()
        nodes["y"] = nodes.ordinal * ROW
        places = nodes.set_index(["side", "node"])
        nodes = nodes.join(places[["x", "y"]].add_suffix("_parent"), on=["side", "parent"])
        nodes["other_side"] = 3 - nodes.side
        nodes = nodes.join(places[["link_start", "y"]].add_suffix("_match"), on=["other_side", "subtree_match"])

        def at(x: str, y: str, *to: str) -> Any:
            ends = dict(zip(["x2", "y2"], to, strict=False))
            return alt.Chart().encode(
                alt.X(f"{x}:Q").scale(None).axis(None), alt.Y(f"{y}:Q").scale(None).axis(None), **ends
            )

        colour = alt.Color("subtree_correspondence:N", title="Subtree")
        colour = colour.scale(domain=list(VERDICTS), range=list(VERDICTS.values())).legend(orient="bottom")
        links = [at("label_end", "y", "link_start", "y"), at("link_start", "y", "link_start_match", "y_match")]
        branches = [at("x_parent", "y_parent", "x_parent", "y"), at("x_parent", "y", "x", "y")]
        facts = ["node:N", "members:Q", "subtree_match:N", "subtree_overlap:Q", "node_match:N", "node_overlap:Q"]
        return alt.layer(
            *(each.mark_rule(opacity=0.5).encode(colour).transform_filter("datum.y_match") for each in links),
            *(each.mark_rule(color="#555555").transform_filter("datum.depth") for each in branches),
            at("x", "y").mark_circle(size=70, opacity=1).encode(colour, tooltip=facts),
            *(
                at("x", "y")
                .mark_text(align=align, dx=dx, color="black")
                .encode(text="label:N")
                .transform_filter(alt.datum.side == side)
                for side, align, dx in ((1, "left", 8), (2, "right", -8))
            ),
            data=nodes,
        ).properties(title=f"{self.first} (left) and {self.second} (right)", width=width, height=nodes.y.max() + ROW)
