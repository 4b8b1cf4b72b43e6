from typing import Self

from famhouse.analyses.common.reads_hits import OURS
from famhouse.analyses.go.reads_go import ReadsGo
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.store.session import Session


class GoSearch(ReadsGo):
    """Search the genomes' sequences against the annotated ones. `run go` does this itself.

    It extends the same hit set as `run search`, so no pair of sequences is searched twice.
    """

    analysis = "go-search"

    def bind(self, session: Session) -> Self:
        step = super().bind(session)
        if step.reads_imported_hits:
            raise UsageError(f"{step.hits!r} was loaded and cannot be extended: give --hits search:builtin")
        return step

    def upstream(self, session: Session) -> list[Step | str]:
        return []

    def inputs(self) -> dict[str, Sql]:
        return {"sequences": self._corpus()}

    def compute(self, work: Work) -> None:
        from famhouse.analyses.common.hit_sets import extend_hit_set

        extend_hit_set(work, str(self.hits).removeprefix(OURS), self._corpus())

    def summary(self, run: str) -> Sql:
        return self._corpus().within(
            "select count(*) filter (is_query) as queries, count(*) filter (is_subject) as annotated from {}"
        )

    def _corpus(self) -> Sql:
        return Sql("from corpus").using(**self.selections())
