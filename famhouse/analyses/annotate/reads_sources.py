"""The base of the steps that take names and terms from annotated proteins, the sources."""

from collections.abc import Sequence
from typing import Annotated, Self

from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.lookup import require_genomes
from famhouse.store.session import Session


class ReadsSources(ReadsHits):
    """A step that reads the hits of the genomes' sequences against the sources."""

    learn_from: Annotated[
        Sequence[str], "Take names and terms only from these genomes and references. Default: all."
    ] = ()

    needs_every_genome = False

    def sources(self) -> Sql:
        every = (
            "from store.annotation_sources where len($learn_from::varchar[]) = 0 or list_contains($learn_from, genome)"
        )
        return Sql(every, learn_from=self.learn_from)

    def needed_pairs(self) -> Sql:
        return Sql(
            "from (select distinct genome as query_genome from chosen), "
            "(select distinct genome as subject_genome from annotated) where query_genome <> subject_genome"
        ).using(chosen=self.chosen(), annotated=self.sources())

    def bind(self, session: Session) -> Self:
        require_genomes(session, self.learn_from)
        step = super().bind(session)
        if not session.rows(self.needed_pairs().within("from {} limit 1")):
            raise DataError(
                "there is nothing to annotate from: no other genome or reference has names, EC numbers or KOs. "
                "Use `famhouse fetch swissprot`, or load an annotated genome."
            )
        return step
