from typing import TYPE_CHECKING, Annotated, Any

from famhouse.core.options import Between
from famhouse.queries.reports import Figure
from famhouse.queries.subgroups.picks import OfSubgroups
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pandas as pd

    from famhouse.methods.trees import Tree

MAX_COLOURS, MAX_NAMED_TIPS = 18, 60
OTHERS, GREY = "others", "#b0b0b0"


class PlotSubgroupTree(OfSubgroups, Figure):
    """The family's tree, coloured by subgroup. Dots mark the representatives."""

    tips: Annotated[int, "A larger tree is thinned evenly to about so many tips.", Between(2, 20_000)] = 1000

    def chart(self, session: Session) -> Any:
        import altair as alt
        import numpy as np

        from famhouse.methods.trees import Tree

        run = self.chosen_run(session)
        members = session.frame("select * from subgroups where run = $run order by member", run=run)
        stored = "select parent, length, member from store.subgroup_trees where run = $run order by node"
        tree = Tree.of_named(session.rows(stored, run=run), members.member.tolist())
        coloured = members.subgroup[~members.is_dropout].value_counts().index[:MAX_COLOURS]
        members["colour"] = members.subgroup.where(members.subgroup.isin(coloured), OTHERS)
        leaders = np.flatnonzero(members.is_representative & (members.colour != OTHERS))
        tree = tree.pruned(np.union1d(tree.tips[:: -(-len(members) // self.tips)], leaders))
        nodes, shown = _drawn(tree, members), len(tree.tips)

        names = sorted(coloured, key=lambda name: (len(name), name))
        title = f"Subgroups: {run}" + (f" ({shown:,} of {len(members):,} members)" if shown < len(members) else "")
        is_named = shown <= MAX_NAMED_TIPS
        base = alt.Chart(nodes).encode(
            alt.X("x", title="Distance from the root").axis(grid=False), alt.Y("y", axis=None).scale(reverse=True)
        )
        colour = alt.Color("colour:N", title="Subgroup").scale(domain=names).legend(symbolType="square")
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
        text = named.mark_text(align="left", dx=7, fontSize=10, color="#222222")
        layers.append(text.encode(text="member" if is_named else "subgroup"))
        return alt.layer(*layers, title=title, width=560, height=min(720, 14 * shown))


def _drawn(tree: "Tree", members: "pd.DataFrame") -> "pd.DataFrame":
    """Each node's place and its parent's. A clade takes the colour of its tips if they all have one."""
    import numpy as np

    tips = members.iloc[tree.tips]
    colours, is_tip = tips.colour.to_numpy(), tree.is_tip
    stretch = np.concatenate([[0], np.cumsum(colours[1:] != colours[:-1])])
    (x, y), above = tree.layout(), np.array(tree.parents).clip(0)
    first = tips.iloc[tree.start].reset_index()
    return first[["subgroup"]].assign(
        member=first.member.where(is_tip, ""),
        is_representative=first.is_representative & is_tip,
        colour=first.colour.where(stretch[tree.start] == stretch[tree.stop - 1], OTHERS),
        x=x.round(4),
        y=y.round(2),
        parent_x=x[above].round(4),
        parent_y=y[above].round(2),
    )
