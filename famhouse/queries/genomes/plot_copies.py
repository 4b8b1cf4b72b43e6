from typing import Any

from famhouse.queries.genomes.by_genome import bars_by_genome
from famhouse.queries.genomes.groups import OfGroup
from famhouse.queries.reports import Figure
from famhouse.store.session import Session


class PlotCopies(OfGroup, Figure):
    """How many copies of a cluster, a family or a superfamily each genome has, by phylum."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        rows = session.frame(copies := self.copies(session))
        name = session.value(
            "select description from store.family_names where run = $run and family = $family",
            run=copies.parameters["run"],
            family=self.family,
        )
        title = f"Copies of {self.cluster or self.family}{f' ({name})' if name else ''} in each genome"
        ticks = alt.Axis(format="d", tickCount=min(5, max(1, int(rows.copies.max()))))
        return bars_by_genome(rows, rows.genome.tolist(), title, 150).encode(
            alt.Y("copies:Q", title="Copies", axis=ticks),
            alt.Color("phylum:N", title="Phylum"),
            tooltip=["genome", "species", "phylum", "copies"],
        )
