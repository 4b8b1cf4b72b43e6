from famhouse.analyses.families.run_family_library import FamilyLibrary
from famhouse.analyses.families.uses_hierarchy import UsesHierarchy
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.store.session import Session


class FamilyAlignments(UsesHierarchy):
    """Align a library's members to each model of their superfamily. `--method hybrid` does this when it must."""

    analysis = "family-alignments"
    outputs = ("family_alignments",)

    def upstream(self, session: Session) -> list[Step | str]:
        return [FamilyLibrary(**self.hierarchy_options)]

    def compute(self, work: Work) -> None:
        from famhouse.analyses.families.pieces import in_shards
        from famhouse.methods.families.models import align_members

        models = Sql.beside(__file__, "unaligned_members", library=work.upstream[0], loaded=self.hierarchy)
        if len(rows := work.session.arrow(models)):
            seconds = rows["cells"].to_numpy() * 1e-8
            work.write("family_alignments", in_shards(work, "Aligning members", align_members, rows, seconds))

    def summary(self, run: str) -> Sql:
        return Sql("select count(*) as alignments from store.family_alignments where run = $run", run=run)
