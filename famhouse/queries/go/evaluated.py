"""What the figures of a GO evaluation share."""

from typing import TYPE_CHECKING, Annotated, Any

from famhouse.lookup import current_run
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("auto", "auto+frequency", "neighbours", "best-hit", "consensus", "interpro2go", "frequency")
ASPECTS = {"MF": "Molecular function", "BP": "Biological process", "CC": "Cellular component"}


class OfEvaluation(Figure):
    """A figure of the results of `evaluate go`."""

    run: Annotated[str | None, "The evaluation. Default: the current one."] = None

    def rows(self, session: Session, query: str) -> "tuple[str, pd.DataFrame]":
        """The evaluation's name, and the rows of a query that takes it as `$run`."""
        run = current_run(session, "evaluate-go", self.run)
        return run, session.frame(query, run=run)


def by_method(rows: "pd.DataFrame") -> Any:
    """A square panel, coloured by method, for `by_aspect` to repeat."""
    import altair as alt

    methods = [name for name in METHODS if name in set(rows["method"])]
    panel = alt.Chart(rows.replace({"aspect": ASPECTS}), width=240, height=240)
    return panel.encode(alt.Color("method:N", title=None).scale(domain=methods))


def by_aspect(layers: Any, title: str) -> Any:
    import altair as alt

    column = alt.Column("aspect:N", title=None, sort=list(ASPECTS.values())).header(labelFontSize=12)
    return layers.facet(column=column).properties(title=title)
