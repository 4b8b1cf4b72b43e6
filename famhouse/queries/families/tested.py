"""What the figures of `evaluate families` share."""

from typing import TYPE_CHECKING, Annotated

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.lookup import current_run
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd

METHODS = ["auto", "hybrid", "best-hit", "best-hmm"]


class TestFigure(Figure):
    """A figure of one level of the leave-one-out test."""

    level: Annotated[int, "The level of the families, below the superfamily.", Between(1)] = 1
    run: Annotated[str | None, "The `evaluate families` run. Default: the current one."] = None

    def points(self, session: Session, query: str) -> "pd.DataFrame":
        """The rows of a query beside this module."""
        run = current_run(session, "evaluate-families", self.run)
        points = session.frame(Sql.beside(__file__, query), run=run, level=self.level)
        if points.empty:
            raise DataError(f"{run} has no test at level {self.level} for this figure to show")
        return points


def by_method(points: "pd.DataFrame") -> "alt.Color":
    """Colours that are the same for a method in every figure."""
    import altair as alt

    shown = [method for method in METHODS if method in set(points["method"])]
    return alt.Color("method", title="Method").scale(domain=METHODS).legend(values=shown)
