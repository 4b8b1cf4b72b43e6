from famhouse.core.sql import Sql
from famhouse.lookup import current_run, serving_as
from famhouse.queries.genomes.neighbourhood import OfNeighbourhood
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class Neighbours(OfNeighbourhood, Query):
    """The genes on either side of a protein's gene. It needs positions, as GFF3 and GenBank give.

    One row per gene, from upstream to downstream; `place` is 0 for the protein's own. `gap` is the bases since the
    gene above, and is negative where they overlap. Once there are clusters, `genomes_near` counts the genomes in which
    the gene's cluster lies this near to the protein's.
    """

    def rows(self, session: Session) -> Sql:
        is_clustered = self.run or session.rows("from runs where analysis in $kinds", kinds=serving_as("clusters"))
        *_, near = self.neighbourhoods(session, current_run(session, "clusters", self.run) if is_clustered else None)
        return near.within(
            "select place, protein, locus_tag, contig, start, stop, strand, "
            "left_end - lag(right_end) over (partition by anchor order by place) as gap, "
            "gene, description, cluster, genomes_near from {} where is_own order by anchor, place"
        )
