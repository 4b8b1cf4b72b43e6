from typing import Annotated

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import current_run
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class GoProteins(Query):
    """The proteins that are predicted to have a GO term.

    One row per protein, the likeliest first.
    """

    term: Annotated[str, "The term's identifier or name."]
    min_score: Annotated[float, "The least score.", Between(0, 1)] = 0.3
    run: Annotated[str | None, "The GO run. Default: the current one."] = None

    def rows(self, session: Session) -> Sql:
        run = current_run(session, "go", self.run)
        found = session.column(
            "select term from terms where aspect in ('MF', 'BP', 'CC') and lower($term) in (lower(term), lower(name))",
            term=self.term,
        )
        if not found:
            raise UsageError(f"there is no GO term {self.term!r}: the view `terms` lists them")
        return Sql(
            "select genome, protein, gene, description, score "
            "from go_predictions join proteins using (genome, protein) "
            "where run = $run and term = $term and score >= $least::float order by score desc, genome, protein",
            run=run,
            term=min(found),
            least=self.min_score,
        )
