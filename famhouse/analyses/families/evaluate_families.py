from collections.abc import Sequence
from typing import Annotated, Literal

from famhouse.analyses.families.run_family_alignments import FamilyAlignments
from famhouse.analyses.families.run_family_library import FamilyLibrary
from famhouse.analyses.families.uses_hierarchy import BY_MODELS, UsesHierarchy, Weighting
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.store.session import Session


class EvaluateFamilies(UsesHierarchy):
    """Withhold each member of a hierarchy in turn, and see whether each method finds its family."""

    methods: Annotated[
        Sequence[Literal["auto", "hybrid", "best-hmm", "best-hit"]], "The methods and baselines to test."
    ] = ("auto", "hybrid", "best-hmm", "best-hit")
    weighting: Weighting = 0.0
    sample: Annotated[int, "Withhold only about so many members, if there are more.", Between(1)] = 20_000

    analysis = "evaluate-families"
    outputs = ("family_tests",)

    def upstream(self, session: Session) -> list[Step | str]:
        steps = [FamilyLibrary] if BY_MODELS.isdisjoint(self.methods) else [FamilyLibrary, FamilyAlignments]
        return [step(**self.hierarchy_options) for step in steps]

    def compute(self, work: Work) -> None:
        from famhouse.methods.families.leave_one_out import Trials

        methods = sorted(set(self.methods))
        rows = self.trials(work, methods, self.weighting, self.sample)
        if not len(rows):
            raise DataError(
                f"there is nothing to test: no member tried has a superfamily in {self.hierarchy} with another "
                "member in a family. See --superfamily-depth and --sample."
            )
        for method in methods:
            work.write("family_tests", Trials(rows, method).tested(self.seed))

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "test_summary", run=run)
