from typing import Any

from famhouse.queries.clusters.sample import OfSample
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

WIDTH = 480


class PlotGeneTree(OfSample, Figure):
    """The tree of an orthogroup's or a cluster's distinct sequences, rooted at its midpoint and coloured by phylum."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        from famhouse.queries.tree_panels import CELL, branches

        rows, tree = self.sample(session)
        x, y = (each[tree.is_tip] for each in tree.layout())
        tips = rows.take(tree.tips).drop(["aligned"]).to_pandas().assign(x=x, y=y).fillna({"gene": ""})
        tips["label"] = [
            " ".join(filter(None, [tip.genome, tip.protein, tip.gene]))
            + f" (and {tip.identical - 1:,} identical)" * (tip.identical > 1)
            for tip in tips.itertuples()
        ]
        at_tips = alt.Chart(tips).encode(x="x:Q", y="y:Q", tooltip=["genome", "protein", "phylum:N"])
        dots = at_tips.mark_circle(size=45, opacity=1)
        if tips.phylum.notna().any():
            dots = dots.encode(alt.Color("phylum:N", title="Phylum").legend(orient="left"))
        names = at_tips.mark_text(align="left", dx=7, fontSize=11, color="#222222").encode(text="label:N")
        total = int(tips.distinct_sequences.iloc[0])
        note = f"{len(tips)} of {total:,} distinct sequences" if total > len(tips) else ""
        return alt.layer(
            branches(tree, alt.Axis(title="Substitutions per site", grid=False, tickCount=6)),
            dots,
            names,
            title=alt.Title(f"The gene tree of {self.cluster}", subtitle=note),
            width=WIDTH,
            height=CELL * len(tips),
        )
