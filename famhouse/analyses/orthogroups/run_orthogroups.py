from famhouse import analyses
from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.analyses.common.stable_ids import name_groups
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.store.session import Session

# A protein's key from one result to the next, which outlasts a release that renames it.
KEYED = (
    "select *, concat_ws(' ', digest, row_number() over (partition by genome, digest order by protein), genome) "
    "as member from {}"
)


class Orthogroups(ReadsHits):
    """Group the genomes' proteins by the gene of their last common ancestor that they descend from.

    There is no threshold to choose. Queries and pages over clusters prefer this run, and the view `orthologues`
    has its pairs.
    """

    analysis = "orthogroups"
    outputs = ("orthogroups", "group_history")

    def search(self) -> "analyses.Search":
        return analyses.Search(genomes=self.genomes, representatives=True)

    def upstream(self, session: Session) -> list[Step | str]:
        return [analyses.Dereplicate(genomes=self.genomes), *super().upstream(session)]

    def inputs(self) -> dict[str, Sql]:
        return super().inputs() | {"genomes' genes": Sql.beside(__file__, "loci").using(chosen=self.chosen())}

    def compute(self, work: Work) -> None:
        from famhouse.analyses.orthogroups.grouping import group_proteins

        loci = Sql.beside(__file__, "loci").using(chosen=self.scope())
        representatives = analyses.Dereplicate(genomes=self.genomes).rows()
        found = group_proteins(work.session, loci, representatives, self.hits_one_way(), self.reads_imported_hits)
        members = Sql("from members").using(members=work.session.arrow(found.within(KEYED)))
        before = Sql("select *, cluster as name from store.orthogroups where run = $run", run=work.run).within(KEYED)
        names = name_groups(work, members, before, "OG", digits=6)
        named = Sql("select *, name as cluster from found join names using (member)")
        work.write("orthogroups", named.using(found=members, names=names))

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
