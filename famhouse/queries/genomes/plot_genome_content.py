from typing import Any

from famhouse.lookup import current_run
from famhouse.queries.genomes.by_genome import bars_by_genome
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

COLOURS = {"every genome": "#0072b2", "some genomes": "#a0cbe8", "this one alone": "#e69f00"}
_CONTENT = """
    select genome, species, core_proteins, proteins - core_proteins - unique_proteins, unique_proteins
    from genome_summary where clusters is not null order by proteins desc, genome
"""


class PlotGenomeContent(Figure):
    """Each genome's proteins, by whether their clusters are core, accessory or unique."""

    def chart(self, session: Session) -> Any:
        import altair as alt

        run = current_run(session, "clusters")
        wide = session.frame(_CONTENT).set_axis(["genome", "species", *COLOURS], axis="columns")
        rows = wide.melt(["genome", "species"], var_name="found_in", value_name="proteins")
        return bars_by_genome(rows, wide.genome.tolist(), f"Core, accessory and unique proteins: {run}", 220).encode(
            alt.Y("proteins:Q", title="Proteins"),
            alt.Color("found_in:N", title="In a cluster of").scale(domain=list(COLOURS), range=list(COLOURS.values())),
            alt.Order("found_in:N"),
            tooltip=["genome", "species", "found_in", "proteins"],
        )
