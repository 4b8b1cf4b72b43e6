from typing import TYPE_CHECKING, Annotated, Any, Literal

from famhouse.core.options import Between
from famhouse.queries.numbering import find_member
from famhouse.queries.reports import Figure
from famhouse.queries.subgroups.of_subgroups import WithFunctions
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pandas as pd

    from famhouse.methods.trees import Tree

MAX_COLOURS, MAX_NAMED_TIPS = 18, 60
# In pixels: a labelled tip's line, and the height of a tree without labels. A taller picture cannot be saved as PNG.
LINE, HEIGHT, MAX_HEIGHT = 12, 720, 15_000
TEXTS, MAX_TEXT = ("member", "description"), 70
OTHERS, GREY, INK = "(others)", "#b0b0b0", "#222222"


class PlotSubgroupTree(WithFunctions, Figure):
    """The family's tree, coloured by subgroup. Dots mark the representatives.

    A labelled tip also shows its function, if --labels gives one.
    """

    tips: Annotated[int, "A larger tree is thinned evenly to about so many tips.", Between(2, 20_000)] = 1000
    tip_labels: Annotated[
        Literal["auto", "member", "description", "none"],
        "What to write at every tip. `auto` is `member` for up to 60 tips, and beyond that `none`.",
    ] = "auto"
    member: Annotated[str | None, "A member to mark and label, however large the tree."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt
        import numpy as np

        run, (members, tree) = self.chosen_run(session), self.tree(session)
        marked = self.member and find_member(session, self.grouped(session), self.member)
        kept = set(members.subgroup[~members.is_dropout])
        coloured = [name for name in self.chosen_subgroups(session, with_dropouts=True) if name in kept][:MAX_COLOURS]
        members["colour"] = members.subgroup.where(members.subgroup.isin(coloured), OTHERS)
        members["text"], members["is_marked"] = self._texts(members), (members.member == marked).astype(int)
        leaders = np.flatnonzero((members.is_representative & (members.colour != OTHERS)) | (members.is_marked == 1))
        most = min(self.tips, MAX_HEIGHT // LINE - MAX_COLOURS) if self.tip_labels in TEXTS else self.tips
        tree = tree.pruned(np.union1d(tree.tips[:: -(-len(members) // most)], leaders))
        nodes, shown = _drawn(tree, members), len(tree.tips)

        title = f"Subgroups: {run}" + (f" ({shown:,} of {len(members):,} members)" if shown < len(members) else "")
        is_named = self.tip_labels in TEXTS or (self.tip_labels == "auto" and shown <= MAX_NAMED_TIPS)
        base = alt.Chart(nodes).encode(
            alt.X("x", title="Distance from the root").axis(grid=False),
            alt.Y("y", axis=None).scale(reverse=True, nice=False, padding=8),
        )
        colour = alt.Color("colour:N", title="Subgroup").scale(domain=coloured)
        colour = colour.legend(symbolType="square", orient="top", columns=9)
        layers = []
        for lines in (base.encode(x2="parent_x"), base.encode(alt.X("parent_x"), y2="parent_y")):
            layers += [
                lines.transform_filter(alt.datum.colour == OTHERS).mark_rule(color=GREY),
                lines.transform_filter(alt.datum.colour != OTHERS).mark_rule().encode(colour),
            ]
        tips = base.transform_filter(alt.datum.member != "").encode(tooltip=["member", "subgroup"])
        dots = tips.transform_filter(alt.datum.is_representative & (alt.datum.colour != OTHERS))
        layers.append(dots.mark_circle(size=45, opacity=1).encode(colour))
        # The names of thin subgroups would overlap.
        wide = members.subgroup.value_counts(normalize=True).loc[lambda share: share > 1 / MAX_NAMED_TIPS].index
        named = tips if is_named else dots.transform_filter(alt.FieldOneOfPredicate(field="subgroup", oneOf=list(wide)))
        text = named.transform_filter(alt.datum.is_marked == 0).mark_text(align="left", dx=7, fontSize=10, color=INK)
        layers.append(text.encode(text="text" if is_named else "subgroup"))
        mine = tips.transform_filter(alt.datum.is_marked == 1)
        layers.append(mine.mark_point(shape="diamond", size=70, filled=True, opacity=1, color=INK))
        layers.append(mine.mark_text(align="left", dx=7, fontSize=10, fontWeight="bold", color=INK).encode(text="text"))
        height = LINE * shown if is_named else min(HEIGHT, LINE * shown)
        return alt.layer(*layers, title=title, width=560, height=height)

    def _texts(self, members: "pd.DataFrame") -> list[str]:
        described = members.description.fillna("") if self.tip_labels == "description" else [""] * len(members)
        parts = zip(members.member, described, self.functions(members.member.tolist()), strict=True)
        return [" ".join(filter(None, [name, text[:MAX_TEXT], label and f"[{label}]"])) for name, text, label in parts]


def _drawn(tree: "Tree", members: "pd.DataFrame") -> "pd.DataFrame":
    """Each node's place and its parent's. A clade takes the colour of its tips if they all have one."""
    import numpy as np

    tips = members.iloc[tree.tips]
    is_tip = tree.is_tip
    (x, y), above = tree.layout(), np.array(tree.parents).clip(0)
    first = tips.iloc[tree.start].reset_index()
    return first[["subgroup"]].assign(
        is_marked=first.is_marked * is_tip,
        text=first.text.where(is_tip, ""),
        member=first.member.where(is_tip, ""),
        is_representative=first.is_representative & is_tip,
        colour=first.colour.where(tree.is_uniform(tips.colour.to_numpy()), OTHERS),
        x=x.round(4),
        y=y.round(2),
        parent_x=x[above].round(4),
        parent_y=y[above].round(2),
    )
