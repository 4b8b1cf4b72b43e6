from typing import Annotated

from famhouse.core.console import log
from famhouse.core.sql import Sql
from famhouse.queries.profiles.stored import OfRun
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class Partners(OfRun, Query):
    """The proteins, or the clusters, whose profiles are most like one's own.

    One row per partner, best first. A paralogue shares a best hit with the protein, so its profile is alike
    whatever it does.
    """

    protein: Annotated[str, "An identifier, accession or gene symbol; with --clusters, a cluster or a matrix's gene."]
    genome: Annotated[str | None, "The protein's genome, if its name alone does not tell."] = None

    def rows(self, session: Session) -> Sql:
        source, item, name = self.find(session, self.protein, self.genome)
        if not (found := dict(source.partners(item))):
            log.warning(f"{name} has no partners: its profile is the same in every genome, or like no other")
        query = Sql.beside(__file__, "partners_of", item=item, partners=list(found), scores=list(found.values()))
        return query.using(entries=source.entries([item, *found]), names=source.named_items(list(found)))
