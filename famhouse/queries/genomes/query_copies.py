from famhouse.core.sql import Sql
from famhouse.queries.genomes.groups import OfGroup
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class Copies(OfGroup, Query):
    """How many copies of a cluster, a family or a superfamily each genome has.

    One row per genome that the run covered, by phylum. Those that lack it have 0.
    """

    def rows(self, session: Session) -> Sql:
        return self.copies(session)
