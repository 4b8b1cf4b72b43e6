from typing import Annotated

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.queries.reports import Query
from famhouse.store.session import Session

_MEANT = """
    select term from terms where lower($term) in (lower(term), lower(name))
    union all
    select $term where exists (from store.annotations where term = $term)
"""


class TermCounts(Query):
    """How many proteins of each genome have a term, or one below it.

    One row per genome. `known` is null if the genome has no annotations of the term's kind, and `predicted` if
    the current GO run has not covered it.
    """

    term: Annotated[str, "The identifier or name of a GO term, an InterPro entry, a keyword and so on."]
    min_score: Annotated[float, "The least score of a prediction.", Between(0, 1)] = 0.3

    def rows(self, session: Session) -> Sql:
        if not (found := session.column(_MEANT, term=self.term)):
            raise UsageError(f"there is no term {self.term!r}: the views `terms` and `annotations` list them")
        return Sql.beside(__file__, "term_counts", term=min(found), min_score=self.min_score)
