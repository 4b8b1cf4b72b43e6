from typing import Annotated, Literal

from famhouse import analyses
from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.store.session import Session

NUMBERED = (
    "select digest, length, digest = representative as is_representative, "
    "dense_rank() over (order by representative) - 1 as node "
    "from {} join (select distinct digest, length from store.proteins) using (digest)"
)


class Clusters(ReadsHits):
    """Group the genomes' proteins into families by Markov clustering (MCL) of their hits."""

    inflation: Annotated[float, "Higher gives smaller, tighter clusters.", Between(1.1, 30)] = 2.0
    evalue: Annotated[float, "Hits with a larger E-value are not edges.", Between(0, 0.99)] = 0.01
    representatives: Annotated[
        bool, "Search and cluster one of each group of near-identical sequences. Much faster for related strains."
    ] = False
    weighting: Annotated[
        Literal["auto", "evalue"],
        "`evalue` is TRIBE-MCL's -log10 E. `auto` is the same, but keeps fused proteins from joining families.",
    ] = "auto"

    analysis = "clusters"
    version = 2
    outputs = ("clusters", "group_history")

    def search(self) -> "analyses.Search":
        return analyses.Search(genomes=self.genomes, representatives=self.representatives)

    def upstream(self, session: Session) -> list[Step | str]:
        return [analyses.Dereplicate(genomes=self.genomes)] * self.representatives + super().upstream(session)

    def check_coverage(self, session: Session) -> None:
        # Representatives come from few of the genomes, so what their hits cover is judged once they are known.
        if not self.representatives:
            super().check_coverage(session)

    def compute(self, work: Work) -> None:
        import numpy as np

        from famhouse.analyses.common.hit_graph import graph_of_groups
        from famhouse.analyses.common.stable_ids import name_groups
        from famhouse.methods.mcl import markov_clusters

        session = work.session
        members = session.arrays(self._groups().within(NUMBERED))
        copies = np.bincount(members["node"])
        # Whichever member of a group a user searched stands for it. Our own set may hold more than was asked for.
        searched = members["is_representative"] | self.reads_imported_hits
        digests, nodes = members["digest"][searched], members["node"][searched]
        if self.representatives and self.reads_imported_hits:
            self._check_representatives(session)
        lengths = np.zeros_like(copies)
        np.maximum.at(lengths, members["node"], members["length"])
        known = lengths if self.weighting == "auto" else None
        graph = graph_of_groups(session, digests, nodes, copies, self.hits_one_way(), self.evalue, known)
        labels = markov_clusters(graph, self.inflation, work.threads, copies)
        found = Sql("from found").using(found={"member": members["digest"], "label": labels[members["node"]]})
        before = Sql("select digest as member, cluster as name from store.clusters where run = $run", run=work.run)
        named = name_groups(work, found, before, "C", digits=6)
        work.write("clusters", named.within("select member as digest, name as cluster from {}"))

    def _groups(self) -> Sql:
        """Each sequence with the one that stands for it in the graph: (digest, representative)."""
        if self.representatives:
            # A sequence that is too long to search would seem to have no relatives.
            rows = analyses.Dereplicate(genomes=self.genomes).rows()
            searchable = self.chosen() if self.reads_imported_hits else self.scope()
            return Sql("from grouped semi join searchable using (digest)").using(grouped=rows, searchable=searchable)
        return self.scope().within("select distinct digest, digest as representative from {}")

    def _check_representatives(self, session: Session) -> None:
        unsearched = self._groups().within(Sql.beside(__file__, "unsearched_genomes").text)
        for genome in session.column(unsearched, hit_set=self.hits, genomes=self.genomes):
            raise DataError(
                f"the hit set {self.hits!r} has no query for most proteins of {genome}, nor for any that is "
                "nearly identical to them: run `famhouse run search --representatives`"
            )

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
