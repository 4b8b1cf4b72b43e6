from famhouse.analyses.families.run_family_alignments import FamilyAlignments
from famhouse.analyses.families.run_family_library import FamilyLibrary
from famhouse.analyses.families.uses_hierarchy import Method, UsesHierarchy, Weighting
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.store.session import Session

# About so many members are withheld in turn. The hybrid method rebuilds models for each, and has less to learn.
SAMPLE = {"auto": 20_000, "hybrid": 2_500}


class FamilyCalibration(UsesHierarchy):
    """Fit a method's confidence to a library's leave-one-out test. `run families` does this when it must."""

    method: Method = "auto"
    weighting: Weighting = 0.0

    is_internal = True
    analysis = "family-calibration"
    version = 2
    outputs = ("family_calibrations",)

    def upstream(self, session: Session) -> list[Step | str]:
        steps = [FamilyLibrary] if self.method == "auto" else [FamilyLibrary, FamilyAlignments]
        return [step(**self.hierarchy_options) for step in steps]

    def compute(self, work: Work) -> None:
        from famhouse.methods.families.leave_one_out import Trials

        rows = self.trials(work, (self.method,), self.weighting, SAMPLE[self.method])
        learned = vars(Trials(rows, self.method).calibration())
        work.write("family_calibrations", {"parameter": list(learned), "numbers": list(learned.values())})

    def summary(self, run: str) -> Sql:
        return Sql("select parameter, numbers from store.family_calibrations where run = $run order by 1", run=run)
