"""The options that choose two hierarchies to compare."""

from typing import Annotated

from famhouse.core.options import Command
from famhouse.core.sql import Sql
from famhouse.errors import DataError, unknown
from famhouse.store.session import Session


def check_hierarchy(session: Session, name: str) -> None:
    if name not in (known := session.column("select hierarchy from hierarchies")):
        raise unknown("hierarchy", name, known, "Use `famhouse load hierarchy` or `famhouse run hierarchy`.")


class Pair(Command):
    """A query or figure of two hierarchies."""

    first: Annotated[str, "A hierarchy."]
    second: Annotated[str, "Another, over the same alignment."]

    def comparison(self, session: Session) -> Sql:
        check_hierarchy(session, self.first)
        check_hierarchy(session, self.second)
        shared = (
            "select member from hierarchy_members where hierarchy = $first "
            "intersect select member from hierarchy_members where hierarchy = $second limit 1"
        )
        if not session.rows(shared, first=self.first, second=self.second):
            raise DataError(f"{self.first} and {self.second} have no member in common: they must share an alignment")
        return Sql.beside(__file__, "compare", first=self.first, second=self.second)
