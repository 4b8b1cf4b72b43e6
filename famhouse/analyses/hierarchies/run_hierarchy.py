from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Self

from famhouse.analyses.common.upstream import SCORE_TABLES, runs_that_wrote
from famhouse.analyses.hierarchies.scoring import (
    Scoring,
    alignment_of,
    member_rows,
    tree_rows,
)
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.hierarchies.family import Family
    from famhouse.methods.hierarchies.moves import Limits


class Hierarchy(Scoring):
    """Infer a hierarchy of subgroups from an alignment, or improve a given one, and score it.

    The result is a hierarchy like any loaded one, under the run's name.
    """

    alignment: Annotated[str, "The alignment. Default: that of --start."] = ""
    start: Annotated[str | None, "A hierarchy to improve. Default: start from the root alone."] = None
    restarts: Annotated[int, "Independent searches, whose best subtrees are recombined.", Between(1, 1000)] = 4
    min_members: Annotated[int, "The fewest sequences in a subgroup.", Between(2)] = 50
    min_phyla: Annotated[int, "The fewest phyla in a subgroup.", Between(0)] = 0
    min_nats: Annotated[float, "The least subLLR of a subgroup, per unit of its weight.", Between(0)] = 5.0
    max_depth: Annotated[int, "The most levels below the root, unless --start has more.", Between(1, 50)] = 4
    max_nodes: Annotated[int, "The most nodes, unless --start has more.", Between(1, 5000)] = 500

    analysis = "hierarchy"
    version = 2
    outputs = (*SCORE_TABLES, "hierarchies", "hierarchy_nodes", "hierarchy_members")
    target_fields = ("alignment",)

    def bind(self, session: Session) -> Self:
        alignment = alignment_of(session, self.start) if self.start else self.alignment
        if not alignment:
            raise UsageError("give an alignment with --alignment, or a hierarchy to improve with --start")
        if self.alignment not in ("", alignment):
            raise UsageError(f"the hierarchy {self.start!r} is over {alignment!r}, not {self.alignment!r}")
        self.check_alignment(session, alignment)
        return replace(self, alignment=alignment)

    def upstream(self, session: Session) -> list[Step | str]:
        return runs_that_wrote(session, self.start, self.alignment)

    def inputs(self) -> dict[str, Sql]:
        return {"members": self._members(), "tree": tree_rows(self.start)}

    def _members(self) -> Sql:
        return member_rows(self.start, self.alignment, all_rows=True)

    def compute(self, work: Work) -> None:
        from famhouse.analyses.hierarchies.family import read_family, search_in_shards
        from famhouse.methods.hierarchies.hierarchy import Hierarchy
        from famhouse.methods.hierarchies.optimize import optimize
        from famhouse.methods.hierarchies.report import Report
        from famhouse.methods.hierarchies.search import Restarts, name_nodes

        loaded = "select count(*) from store.hierarchies where hierarchy = $run and source <> 'run:' || $run"
        if work.run == self.start or work.session.value(loaded, run=work.run):
            raise UsageError(f"there is a hierarchy {work.run!r} already: choose another --name")
        family = read_family(work.session, self._members(), tree_rows(self.start))
        scorer, limits = self.scorer(family), self._limits(family)
        start = optimize(scorer, family.labelled).hierarchy if self.start else Hierarchy.bare(len(family.members))
        restarts = Restarts(scorer.codes, scorer.weights, scorer.priors, limits, start, self.seed)
        fit, support = restarts.combine(search_in_shards(work, restarts, self.restarts))
        if len(fit.hierarchy) == 1:
            log.info(
                f"No subgroup of {self.min_members} or more among {counted(len(family.members), 'sequence')} has "
                "patterns of its own; --min-members allows smaller ones"
            )

        names = work.run, self.alignment, name_nodes(fit.hierarchy, family.labelled, family.nodes), family.members
        tables = Report(scorer, fit, *names, family.phylum_of, labelled=fit, support=support).tables()
        for table, rows in tables.items():
            work.write(table, rows)
        self._write_hierarchy(work, tables)

    def _limits(self, family: "Family") -> "Limits":
        from famhouse.methods.hierarchies.moves import Limits

        if self.min_phyla > (known := int(family.phylum_of.max()) + 1):
            raise DataError(
                f"--min-phyla is {self.min_phyla}, but the rows of {self.alignment!r} are of "
                f"{counted(known, 'known phylum', 'known phyla')}. Phyla come from a hierarchy that is loaded over "
                "the alignment, or from the genomes of its rows."
            )
        return Limits(
            members=self.min_members,
            nats_per_weight=self.min_nats,
            depth=max(self.max_depth, *family.labelled.depths),
            nodes=max(self.max_nodes, len(family.nodes)),
            phyla=self.min_phyla,
            phylum_of=family.phylum_of,
        )

    def _write_hierarchy(self, work: Work, tables: dict[str, Any]) -> None:
        work.write("hierarchies", {"hierarchy": [work.run], "alignment": [self.alignment], "scheme": ["plain"]})
        work.write("hierarchy_nodes", tables["node_llrs"])
        members = (
            "select hierarchy, member, assigned_node as node, taxid, phylum from placed join {} using (member) "
            "where assigned_node is not null"
        )
        work.write("hierarchy_members", self._members().within(members).using(placed=tables["member_llrs"]))

    def summary(self, run: str) -> Sql:
        return Sql(
            "select hierarchy, llr, root_llr, nonroot_llr, nodes, members, rejected from hierarchy_llrs "
            "where run = $run",
            run=run,
        )
