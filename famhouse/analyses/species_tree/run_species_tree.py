from dataclasses import replace
from typing import Annotated, Self

from famhouse.analyses.common.upstream import run_of_clusters
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import current_run
from famhouse.pangenome.core import core_tree
from famhouse.store.session import Session


class SpeciesTree(Step):
    """Infer the tree of the genomes from their single-copy core, and keep it.

    `export species-tree`, `plot presence` and the dashboard then read it, and need not align the core again.
    """

    clusters: Annotated[str | None, "The run of orthogroups or clusters. Default: the current one."] = None
    bootstrap: Annotated[int, "How many replicates to draw.", Between(0, 10_000)] = 100

    analysis = "species-tree"
    outputs = ("core_trees",)

    def bind(self, session: Session) -> Self:
        if self.genomes:
            raise UsageError("the tree has the genomes of its clusters: give --genomes to `famhouse run orthogroups`")
        return replace(self, clusters=current_run(session, "clusters", self.clusters))

    def upstream(self, session: Session) -> list[Step | str]:
        return run_of_clusters(session, str(self.clusters))

    def scope(self) -> Sql:
        return Sql("select genome from store.coverage where run = $clusters", clusters=self.clusters)

    def inputs(self) -> dict[str, Sql]:
        """A computed clustering is upstream. Only a loaded one has links."""
        loaded = (
            "select cluster, genome, protein, digest from store.imported_clusters "
            "join store.current_links using (source, name, scope) where source = 'clusters:' || $clusters"
        )
        return {"the loaded clusters": Sql(loaded, clusters=self.clusters)}

    def compute(self, work: Work) -> None:
        tree, support, genomes = core_tree(work.session, str(self.clusters), self.bootstrap, self.seed)
        nodes = {"node": range(len(tree)), "parent": tree.parents, "genome": tree.labels(genomes)}
        work.write("core_trees", nodes | {"length": tree.lengths, "support": support})

    def summary(self, run: str) -> Sql:
        return Sql(
            "select count(genome) as genomes, count(*) - count(genome) as branches, "
            "count(*) filter (genome is null and support >= 95) as with_support_of_95 "
            "from store.core_trees where run = $run and node > 0",
            run=run,
        )
