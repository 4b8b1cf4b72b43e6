from typing import Any

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.queries.genomes.by_genome import bars_by_genome
from famhouse.queries.genomes.groups import OfGroup
from famhouse.queries.reports import Figure
from famhouse.store.session import Session


class PlotCopies(OfGroup, Figure):
    """How many copies of a cluster, a family or a superfamily each genome has, by phylum."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        if (members := self.members(session)) is None:
            raise UsageError("name a --cluster or a --family")
        of_cluster = Sql("from store.member_genes where run = $run and cluster = $cluster", **members.parameters)
        of_family = members.within("select distinct genome, gene_id from {} join gene_copies using (genome, protein)")
        copies = of_family if self.cluster is None else of_cluster
        rows = session.frame(copies.within(Sql.beside(__file__, "copies").text))
        name = session.value(
            "select description from store.family_names where run = $run and family = $family",
            run=members.parameters["run"],
            family=self.family,
        )
        title = f"Copies of {self.cluster or self.family}{f' ({name})' if name else ''} in each genome"
        ticks = alt.Axis(format="d", tickCount=min(5, max(1, int(rows.proteins.max()))))
        return bars_by_genome(rows, rows.genome.tolist(), title, 150).encode(
            alt.Y("proteins:Q", title="Copies", axis=ticks),
            alt.Color("phylum:N", title="Phylum"),
            tooltip=["genome", "species", "phylum", "proteins"],
        )
