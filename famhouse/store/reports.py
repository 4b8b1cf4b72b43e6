"""What a named query, a figure and an export are. They live with the queries, or with the analysis they use."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from famhouse.errors import DataError, unknown
from famhouse.store.session import Session

if TYPE_CHECKING:
    import altair as alt


@dataclass(frozen=True, kw_only=True)
class Query:
    """`famhouse query NAME`, where SQL alone will not do."""

    def rows(self, session: Session) -> Any:
        """An `Sql`, or anything that `Session.register` takes."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Figure:
    """`famhouse plot NAME`. The dashboard shows the same chart."""

    def chart(self, session: Session) -> "alt.TopLevelMixin":
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Export:
    """`famhouse export NAME`."""

    def write(self, session: Session, path: Path) -> None:
        raise NotImplementedError


class NotRunError(DataError):
    """What was asked needs an analysis that has not been run."""


def current_run(session: Session, analysis: str, run: str | None = None, target: str | None = None) -> str:
    """`run` if it is a run of the analysis; without it, the latest current one, of `target` if that is given."""
    rows = session.rows(
        "select run, target from runs where analysis = $analysis order by is_current desc, snapshot desc",
        analysis=analysis,
    )
    names = [name for name, its_target in rows if run is not None or target in (None, its_target)]
    if not names:
        command = analysis.replace("-", " ", 1) if analysis.startswith("evaluate-") else f"run {analysis}"
        raise NotRunError(f"this needs `famhouse {command}`" + (f" for {target}" if target else "") + " first")
    if run is not None and run not in names:
        raise unknown(f"{analysis} run", run, names)
    return run or str(names[0])
