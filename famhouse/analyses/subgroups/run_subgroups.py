from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from famhouse.analyses.common.upstream import run_of_clusters, runs_that_wrote
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.errors import UsageError, unknown
from famhouse.lookup import current_run
from famhouse.store.session import Session


class Subgroups(Step):
    """Split a protein family into functional subgroups, with no threshold to choose.

    The family is a loaded alignment, a file of sequences, or a cluster. The subgroups are also a hierarchy
    with the run's name.
    """

    alignment: Annotated[str | None, "A loaded alignment or set of sequences; with --sequences, their name."] = None
    sequences: Annotated[Path | None, "A file of sequences to load and align."] = None
    release: Annotated[str | None, "With --sequences, a label for a release that replaces the last."] = None
    cluster: Annotated[str | None, "A cluster whose proteins to align."] = None
    clusters: Annotated[str | None, "With --cluster, the clusters run. Default: the current one."] = None
    method: Annotated[
        Literal["auto", "automata"], "`auto` is the more accurate; `automata` is that of Seo et al. (2014)."
    ] = "auto"
    root: Annotated[
        Literal["auto", "midpoint", "keep"], "The loaded tree's root. `auto` moves that of an unrooted tree."
    ] = "auto"

    analysis = "subgroups"
    version = 2
    outputs = (
        *("subgroups", "subgroup_levels", "subgroup_trees", "subgroup_descriptions", "group_history", "aligned_sets"),
        *("hierarchies", "hierarchy_nodes", "hierarchy_members", "alignment_rows", "member_sequences"),
    )
    target_fields = ("alignment", "cluster")

    def loads(self) -> tuple[Self, list[tuple[str, dict[str, Any]]]]:
        if (self.cluster is None) == (self.alignment is None and self.sequences is None):
            raise UsageError("name one family: --alignment NAME, --sequences FILE or --cluster ID")
        if self.cluster is None and (self.genomes or self.clusters):
            raise UsageError("--genomes and --clusters go only with --cluster")
        if self.sequences is None:
            if self.release:
                raise UsageError("--release goes only with --sequences")
            return self, []
        # With its extension, so that the run or a loaded alignment can have the plain name.
        name = self.alignment or ("stdin" if str(self.sequences) == "-" else self.sequences.name)
        load = {"files": [self.sequences], "name": name, "unaligned": True, "release": self.release}
        return replace(self, alignment=name, sequences=None, release=None), [("alignment", load)]

    def bind(self, session: Session) -> Self:
        if self.cluster is None:
            known = session.column("select distinct alignment from store.alignment_rows")
            if self.alignment not in known:
                raise unknown("alignment", str(self.alignment), known, "Use `famhouse load alignment`.")
            return self
        step = replace(self, clusters=current_run(session, "clusters", self.clusters))
        if not session.value(step.members().within("select count(*) from {}")):
            known = session.column("select distinct cluster from clusters where run = $run", run=step.clusters)
            if self.cluster in known:
                raise UsageError(f"{self.cluster} has no protein in {', '.join(self.genomes)}")
            raise unknown("cluster", self.cluster, known)
        return step

    def upstream(self, session: Session) -> list[Step | str]:
        if self.clusters:
            return run_of_clusters(session, self.clusters)
        return runs_that_wrote(session, alignment=self.alignment)

    def members(self) -> Sql:
        """The family: member, ordinal, description, aligned and sequence."""
        if self.cluster is None:
            return Sql("select * from store.alignment_rows where alignment = $alignment", alignment=self.alignment)
        return self.places().within("select *, null as aligned from {} join store.sequences using (digest)")

    def places(self) -> Sql:
        """Where a cluster's members lie in the warehouse's proteins."""
        return Sql.beside(__file__, "cluster_members", run=self.clusters, cluster=self.cluster, genomes=self.genomes)

    def tree(self) -> Sql:
        """The loaded tree's nodes."""
        nodes = "select node, parent, member, length from store.tree_nodes where alignment = $alignment"
        return Sql(nodes, alignment=self.alignment or "")

    def inputs(self) -> dict[str, Sql]:
        if self.cluster is not None:
            return {"the cluster's proteins": self.places().within("select member, genome, protein, digest from {}")}
        return {
            "the family's rows": self.members().within("select member, md5(coalesce(aligned, sequence)) from {}"),
            "the tree": self.tree(),
        }

    def compute(self, work: Work) -> None:
        from famhouse.analyses.subgroups.family import read_family, write_grouping
        from famhouse.methods.subgroups.grouping import group_alignment
        from famhouse.methods.trees import Tree

        family = read_family(work, str(self.alignment), self.members(), self.places() if self.cluster else None)
        nodes = work.session.rows(self.tree().within("select parent, length, member from {} order by node"))
        tree = Tree.of_named(nodes, family.members) if nodes else None
        if tree and (self.root == "midpoint" or (self.root == "auto" and not tree.is_rooted())):
            tree = tree.rooted_at_midpoint()
        by_member = "select [genome] from {} order by member"
        genomes = work.session.column(self.places().within(by_member)) if self.cluster else []
        write_grouping(work, family, group_alignment(family.codes, self.method, tree, self.seed, genomes))

    def summary(self, run: str) -> Sql:
        summary = Sql.beside(__file__, "summary", run=run)
        return summary.within("select * exclude (level, threshold) from {}") if self.method == "auto" else summary
