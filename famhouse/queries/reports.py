"""What a named query, a figure and an export are."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from famhouse.core.options import Command
from famhouse.store.session import Session

if TYPE_CHECKING:
    import altair as alt


class Query(Command):
    """`famhouse query NAME`, where SQL alone will not do."""

    def rows(self, session: Session) -> Any:
        """An `Sql`, or anything that `Session.register` takes."""
        raise NotImplementedError


class Figure(Command):
    """`famhouse plot NAME`. The dashboard shows the same chart."""

    def chart(self, session: Session) -> "alt.TopLevelMixin":
        raise NotImplementedError


class Export(Command):
    """`famhouse export NAME`."""

    # Where a file's extension chooses the format, that of standard output.
    suffix: ClassVar[str] = ""

    def writing_to(self, output: Path) -> Self:
        """The export with the defaults that depend on where it goes settled. `write` is given a temporary path."""
        return self

    def write(self, session: Session, path: Path) -> None:
        raise NotImplementedError
