"""The options that choose a scored hierarchy, and look-ups within it."""

from dataclasses import dataclass
from typing import Annotated, Any

from famhouse.core.options import Command
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError, unknown
from famhouse.lookup import NotRunError, choose_run
from famhouse.queries.numbering import find_member
from famhouse.store.session import Session


@dataclass(frozen=True)
class Scores:
    """One hierarchy's rows in the score tables."""

    session: Session
    run: str
    hierarchy: str
    alignment: str

    def sql(self, name: str, **parameters: Any) -> Sql:
        """The query in `name.sql`, for this run and hierarchy."""
        return Sql.beside(
            __file__, name, run=self.run, hierarchy=self.hierarchy, alignment=self.alignment, **parameters
        )

    def rows_of(self, view: str) -> Sql:
        rows = f"select * from {view} where run = $run and hierarchy = $hierarchy"
        return Sql(rows, run=self.run, hierarchy=self.hierarchy)

    def node(self, name: str | None) -> str:
        """A node, checked; by default, the root."""
        nodes: list[str] = self.session.column(self.rows_of("node_llrs").within("select node from {} order by ordinal"))
        if name is not None and name not in nodes:
            raise unknown("node", name, nodes)
        return name or nodes[0]

    def node_with_patterns(self, name: str | None) -> str:
        node = self.node(name)
        if not self.session.value(self.rows_of("node_llrs").within("select patterns from {} where node = $n", n=node)):
            raise DataError(f"no pattern sets {node} apart: `famhouse query unsupported-nodes` says why")
        return node

    def member(self, name: str) -> str:
        return find_member(self.session, self.rows_of("member_llrs"), name)


class Scored(Command):
    """A query, figure or export of what `run llr`, `run hierarchy` or `run discover` found."""

    hierarchy: Annotated[str | None, "The hierarchy. Default: the one that was scored last."] = None
    run: Annotated[str | None, "The run that scored it. Default: the current one."] = None

    def scores(self, session: Session) -> Scores:
        scored = session.rows(
            "select run, hierarchy, alignment from hierarchy_llrs join runs using (run) "
            "order by count(*) over (partition by run) = 1 desc, is_current desc, snapshot desc, hierarchy"
        )
        if self.run is not None:
            if self.run not in (runs := {run for run, *_ in scored}):
                raise unknown("run with LLRs", self.run, runs, "Use `famhouse run llr`.")
            scored = [row for row in scored if row[0] == self.run]
        if self.hierarchy is not None:
            known = session.column("select hierarchy from hierarchies union select hierarchy from hierarchy_llrs")
            if self.hierarchy not in known:
                raise unknown("hierarchy", self.hierarchy, known)
            scored = [row for row in scored if row[1] == self.hierarchy]
        if not scored and self.run is not None:
            raise UsageError(f"the run {self.run} did not score {self.hierarchy}")
        if not scored:
            raise NotRunError(f"this needs `famhouse run llr --hierarchy {self.hierarchy or 'NAME'}` first")
        if (number := sum(row[0] == scored[0][0] for row in scored)) > 1:
            raise UsageError(f"{scored[0][0]} scored {number:,} hierarchies, such as {scored[0][1]}: add --hierarchy")
        choose_run(session, scored[0][0])
        return Scores(session, *scored[0])
