"""For an analysis that needs the hits of some sequences against others, rather than all against all."""

from typing import Any, Self

from famhouse.analyses.common.reads_hits import OURS, ReadsHits
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.store.session import Session


class OwnSearch(ReadsHits):
    """The prerequisite of such an analysis. It extends the same hit set as `run search`."""

    is_internal = True

    def sequences(self) -> Sql:
        """A row for each sequence that takes part: digest, length, is_focus, is_query and is_subject."""
        raise NotImplementedError

    @classmethod
    def before(cls, step: ReadsHits, session: Session, **options: Any) -> list[Step | str]:
        """The search that a step needs. It keeps its plain name while it uses the engine that it would choose."""
        if step.reads_imported_hits:
            return []
        is_plain = step.search().bind(session).hit_set == step.hits and not session.rows(
            "from store.sources where kind = 'hits'"
        )
        return [cls(genomes=step.genomes, hits=None if is_plain else step.hits, **options)]

    def bind(self, session: Session) -> Self:
        step = super().bind(session)
        if step.reads_imported_hits:
            raise UsageError(f"{step.hits!r} was loaded and cannot be extended: give --hits search:builtin")
        return step

    def upstream(self, session: Session) -> list[Step | str]:
        return []

    def inputs(self) -> dict[str, Sql]:
        return {"sequences": self.sequences()}

    def compute(self, work: Work) -> None:
        from famhouse.analyses.common.hit_sets import extend_hit_set

        extend_hit_set(work, str(self.hits).removeprefix(OURS), self.sequences())

    def summary(self, run: str) -> Sql:
        return self.sequences().within(
            "select count(*) filter (is_query) as queries, count(*) filter (is_subject) as annotated from {}"
        )
