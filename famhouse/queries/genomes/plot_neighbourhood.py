from typing import Annotated, Any

from famhouse.core.console import counted
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.lookup import current_run
from famhouse.queries.genomes.neighbourhood import OfNeighbourhood
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

WIDTH, ROW_HEIGHT, MAX_COLOURS = 760, 26, 18
# The colours of Tableau 20, less its greys, the strong ones first.
COLOURS = (
    "#e45756 #4c78a8 #f58518 #54a24b #b79a20 #439894 #d67195 #b279a2 #9e765f "
    "#ff9d98 #9ecae9 #ffbf79 #88d27a #f2cf5b #83bcb6 #fcbfd2 #d6a5c9 #d8b5a5"
)


class PlotNeighbourhood(OfNeighbourhood, Figure):
    """The genes around a protein's and around the others of its cluster, coloured by cluster."""

    limit: Annotated[int, "The most neighbourhoods to show: those most like the protein's own.", Between(1, 500)] = 30

    def chart(self, session: Session) -> Any:
        import altair as alt

        genome, protein, near = self.neighbourhoods(session, current_run(session, "clusters", self.run))
        arrows = session.frame(Sql.beside(__file__, "arrows", rows=self.limit, colours=MAX_COLOURS).using(near=near))
        rows = arrows.drop_duplicates("row").sort_values("row")
        coloured = arrows.dropna(subset="colour").drop_duplicates("colour").sort_values("colour")["group"].tolist()
        colour = alt.Fill("group:N", title="Cluster").scale(
            domain=[*coloured, "other"], range=[*COLOURS.split()[: len(coloured)], "#dddddd"]
        )
        down = alt.Scale(domain=[len(rows) + 0.6, 0.4], nice=False, zero=False)
        genes = (
            alt.Chart(arrows)
            .mark_area(stroke="#555555", strokeWidth=0.5, opacity=1)
            .encode(
                alt.X("kb:Q", title="Distance from the gene's start (kb)")
                .scale(nice=False, padding=6)
                .axis(grid=False),
                alt.Y("top:Q", stack=None, axis=None, scale=down),
                colour,
                y2="bottom:Q",
                detail=["row:N", "place:N"],
                tooltip=["genome:N", "protein:N", "gene:N", "description:N", "cluster:N", "contig:N", "start:Q"],
            )
        )
        labels = alt.Chart(rows).mark_text(align="right", dx=-6, limit=260)
        labels = labels.encode(alt.Y("row:Q", axis=None, scale=down), text="label:N", x=alt.value(0))
        total = int(rows["total"].iloc[0])
        note = f"{len(rows)} of {total:,} loci" if total > len(rows) else counted(total, "locus", "loci")
        note += ", each turned to read from left to right. A row that stops short is at the end of its contig."
        title = alt.Title(f"Around {protein} of {genome}", subtitle=note)
        return (genes + labels).properties(title=title, width=WIDTH, height=ROW_HEIGHT * len(rows))
