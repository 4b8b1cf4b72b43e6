"""`famhouse run family-library`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from famhouse.analyses.common.upstream import runs_that_wrote
from famhouse.analyses.families.uses_hierarchy import UsesLibrary
from famhouse.analyses.runner.step import Step
from famhouse.core.sql import Sql
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.runner.work import Work


@dataclass(frozen=True, kw_only=True)
class FamilyLibrary(UsesLibrary):
    """Build a hierarchy's profile HMMs and align its members to them. `run families` does this when it must."""

    analysis = "family-library"
    outputs = ("family_models", "family_references", "family_alignments")

    def upstream(self, session: Session) -> list[Step | str]:
        return runs_that_wrote(session, self.hierarchy)

    def inputs(self) -> dict[str, Sql]:
        models = "select model, seed, md5(hmm) from store.hmms where library = $library"
        inputs = {"the loaded models": Sql(models, library=self.hmms or self.hierarchy)}
        return inputs if self.hmms else inputs | {"the hierarchy": self.members()}

    def members(self) -> Sql:
        return Sql.beside(__file__, "members", hierarchy=self.hierarchy, depth=self.superfamily_depth)

    def compute(self, work: "Work") -> None:
        from famhouse.analyses.families.library import build_library, take_plain_library

        if self.hmms:
            take_plain_library(work, self.hmms)
        else:
            build_library(work, str(self.hierarchy), self.members())

    def summary(self, run: str) -> Sql:
        return Sql(
            "select count(distinct superfamily) as superfamilies, count(*) as models, "
            '(select count(*) from store.family_references where run = $run) as "references" '
            "from store.family_models where run = $run",
            run=run,
        )
