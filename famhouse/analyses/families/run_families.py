"""`famhouse run families`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Self

from famhouse.analyses.families.run_family_calibration import FamilyCalibration
from famhouse.analyses.families.run_family_library import FamilyLibrary
from famhouse.analyses.families.uses_hierarchy import Method, UsesLibrary, Weighting
from famhouse.analyses.runner.step import Step
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import require_any_genome
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.runner.work import Work


@dataclass(frozen=True, kw_only=True)
class Families(UsesLibrary):
    """Find the domains of the genomes' proteins, and give each its superfamily and family, with a confidence."""

    method: Method = "auto"
    weighting: Weighting = 0.0
    evalue: Annotated[float, "The largest superfamily E-value to report.", Between(0, 0.01)] = 1e-4

    analysis = "families"
    outputs = ("family_domains", "family_sequences", "run_genomes")

    def bind(self, session: Session) -> Self:
        require_any_genome(session)
        if self.hmms and (self.method != "auto" or self.weighting):
            raise UsageError("a plain library has no members to compare with: leave out --method and --weighting")
        if self.weighting and self.method != "hybrid":
            raise UsageError("--weighting goes with --method hybrid")
        return super().bind(session)

    def upstream(self, session: Session) -> list[Step | str]:
        library = FamilyLibrary(hmms=self.hmms, **self.hierarchy_options)
        calibration = FamilyCalibration(method=self.method, weighting=self.weighting, **self.hierarchy_options)
        return [library] if self.hmms else [library, calibration]

    def inputs(self) -> dict[str, Sql]:
        return self.scope_inputs()

    def compute(self, work: "Work") -> None:
        from famhouse.analyses.families.assign import assign

        assign(work, self)

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
