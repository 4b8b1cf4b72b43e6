"""`famhouse run clusters`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from famhouse.analyses.search.reads_hits import ReadsHits
from famhouse.core.options import Between
from famhouse.core.sql import Sql

if TYPE_CHECKING:
    from famhouse.analyses.work import Work


@dataclass(frozen=True, kw_only=True)
class Clusters(ReadsHits):
    """Group the genomes' proteins into families by Markov clustering (MCL) of their hits."""

    inflation: Annotated[float, "Higher gives smaller, tighter clusters.", Between(1.1, 30)] = 2.0
    evalue: Annotated[float, "Hits with a larger E-value are not edges.", Between(0, 0.99)] = 0.01

    analysis = "clusters"
    outputs = ("clusters", "run_genomes", "group_history")

    def compute(self, work: "Work") -> None:
        from famhouse.analyses.clusters.graph import similarity_graph
        from famhouse.analyses.clusters.mcl import markov_clusters
        from famhouse.analyses.common.stable_ids import name_groups

        digests = work.session.arrays(self.scope().within("select distinct digest from {} order by 1"))["digest"]
        graph = similarity_graph(work.session, digests, self.hit_rows(), self.evalue)
        work.session.register(
            "found", {"member": digests, "label": markov_clusters(graph, self.inflation, work.threads)}
        )
        before = Sql("select digest as member, cluster as name from store.clusters where run = $run", run=work.run)
        named = name_groups(work, Sql("from found"), before, "C", digits=6)
        work.write("clusters", named.within("select member as digest, name as cluster from {}"))
        work.write_genomes()

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
