"""`famhouse run clusters`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from famhouse.analyses.search.reads_hits import ReadsHits
from famhouse.analyses.search.run_dereplicate import Dereplicate
from famhouse.analyses.search.run_search import Search
from famhouse.analyses.step import Step
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.work import Work


@dataclass(frozen=True, kw_only=True)
class Clusters(ReadsHits):
    """Group the genomes' proteins into families by Markov clustering (MCL) of their hits."""

    inflation: Annotated[float, "Higher gives smaller, tighter clusters.", Between(1.1, 30)] = 2.0
    evalue: Annotated[float, "Hits with a larger E-value are not edges.", Between(0, 0.99)] = 0.01
    representatives: Annotated[
        bool, "Search and cluster one of each group of near-identical sequences. Much faster for related strains."
    ] = False

    analysis = "clusters"
    outputs = ("clusters", "run_genomes", "group_history")

    def search(self) -> Search:
        return Search(genomes=self.genomes, representatives=self.representatives)

    def upstream(self, session: Session) -> list[Step | str]:
        return [Dereplicate(genomes=self.genomes)] * self.representatives + super().upstream(session)

    def check_coverage(self, session: Session) -> None:
        # Representatives come from few of the genomes, so what their hits cover is judged once they are known.
        if not self.representatives:
            super().check_coverage(session)

    def compute(self, work: "Work") -> None:
        import numpy as np

        from famhouse.analyses.clusters.graph import graph_of_nodes
        from famhouse.analyses.clusters.mcl import markov_clusters
        from famhouse.analyses.common.stable_ids import name_groups

        session = work.session
        self._number_nodes(session)
        members = session.arrays("select digest, node from cluster_members")
        copies = np.bincount(members["node"])
        labels = markov_clusters(
            graph_of_nodes(session, len(copies), self.hit_rows(), self.evalue), self.inflation, work.threads, copies
        )
        session.register("found", {"member": members["digest"], "label": labels[members["node"]]})
        before = Sql("select digest as member, cluster as name from store.clusters where run = $run", run=work.run)
        named = name_groups(work, Sql("from found"), before, "C", digits=6)
        work.write("clusters", named.within("select member as digest, name as cluster from {}"))
        work.write_genomes()

    def _number_nodes(self, session: Session) -> None:
        """Give each sequence its node, in `cluster_members`; `graph_nodes` has those whose hits are edges."""
        if self.representatives:
            groups = Dereplicate(genomes=self.genomes).rows()
        else:
            groups = self.scope().within("select distinct digest, digest as representative from {}")
        numbered = (
            "select *, (dense_rank() over (order by representative) - 1)::integer as node, "
            "count(*) over (partition by representative) as copies from {}"
        )
        session.keep("cluster_members", groups.within(numbered))
        # Whichever member of a group a user searched stands for it. Our own set may hold more than was asked for.
        session.keep(
            "graph_nodes", "from cluster_members where digest = representative or $any", any=self.reads_imported_hits
        )
        if self.representatives and self.reads_imported_hits:
            for genome in session.column(
                Sql.beside(__file__, "unsearched_genomes"), hit_set=self.hits, genomes=self.genomes
            ):
                raise DataError(
                    f"the hit set {self.hits!r} has no query for most proteins of {genome}, nor for any that is "
                    "nearly identical to them: run `famhouse run search --representatives`"
                )

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
