from dataclasses import replace
from typing import Annotated, Self

from famhouse import analyses
from famhouse.analyses.common.upstream import SCORE_TABLES, run_of_clusters
from famhouse.analyses.discover.settings import Settings
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import NotRunError, current_run, require_any_genome
from famhouse.store.session import Session


class Discover(Step):
    """Find the subfamilies within each large cluster or superfamily, and the residues that set them apart.

    The supported ones become a hierarchy with the run's name, which `run families` applies to other genomes.
    """

    clusters: Annotated[str | None, "The clusters to start from. Default: the current ones, or else orthogroups."] = (
        None
    )
    families: Annotated[str | None, "Start from the superfamilies of this families run instead."] = None
    min_members: Annotated[int, "Leave groups with fewer distinct sequences whole.", Between(4)] = 10
    min_subfamily: Annotated[int, "The fewest distinct sequences in a subfamily.", Between(2)] = 3
    shuffles: Annotated[int, "A subfamily must score higher than in so many shuffled alignments.", Between(1)] = 19

    analysis = "discover"
    version = 4
    outputs = (
        *("subfamilies", "discover_groups", "subgroups", "group_history", "alignment_rows", "member_sequences"),
        *("hierarchies", "hierarchy_nodes", "hierarchy_members", *SCORE_TABLES),
    )
    target_fields = ("families",)

    def bind(self, session: Session) -> Self:
        require_any_genome(session)
        if self.families and self.clusters:
            raise UsageError("give --clusters or --families, not both")
        if self.families:
            return replace(self, families=current_run(session, "families", self.families))
        # Orthogroups have parted most paralogues already.
        plain = "select run from runs where analysis = 'clusters' order by is_current desc, snapshot desc"
        try:
            return replace(self, clusters=current_run(session, "clusters", self.clusters or session.value(plain)))
        except NotRunError:
            default = analyses.Clusters(genomes=self.genomes).default_name
            if self.clusters not in (None, default):
                raise
            return replace(self, clusters=default)

    def upstream(self, session: Session) -> list[Step | str]:
        return [self.families] if self.families else run_of_clusters(session, str(self.clusters), self.genomes)

    def grouped(self) -> Sql:
        """The proteins or domains of every group."""
        return Sql.beside(__file__, "grouped", clusters=self.clusters, families=self.families, genomes=self.genomes)

    def inputs(self) -> dict[str, Sql]:
        phyla = self.scope().within("select genome, phylum from genomes semi join {} using (genome)")
        return {"genomes' groups": self.grouped(), "phyla": phyla}

    def compute(self, work: Work) -> None:
        from famhouse.analyses.discover.groups import discover

        work.claim_name("hierarchies", "hierarchy")
        work.claim_name("alignment_rows", "alignment")
        large = Sql.beside(__file__, "pieces", least=self.min_members).using(scoped=self.grouped())
        pieces = Sql("from kept").using(kept=work.session.arrow(large))
        discover(work, pieces, Settings(self.min_subfamily, self.shuffles, self.seed, bool(self.families)))

    def examine(self, work: Work, sequences: Sql, hits: Sql) -> Sql:
        from famhouse.methods.subgroups.placement import Pattern, place

        families = Sql.beside(__file__, "nearest_families", run=work.run).using(sequences=sequences, found=hits)
        placed = [
            {"digest": digest, "subfamily": found[0], "signature": found[1]}
            for digest, sequence, rows, patterns in work.session.rows(families)
            if (found := place(sequence, rows, [Pattern(*each) for each in patterns]))
        ]
        columns = "digest bigint, subfamily varchar, signature varchar"
        return Sql(f"select unnest($placed::struct({columns})[], max_depth := 2)", placed=placed)

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
