"""What the reports on a run of subgroups share."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from famhouse.core.console import log
from famhouse.core.options import Command
from famhouse.core.sql import Sql
from famhouse.errors import DataError, unknown
from famhouse.lookup import current_run
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pandas as pd

    from famhouse.methods.trees import Tree


class OfSubgroups(Command):
    """A report on one run of subgroups."""

    run: Annotated[str | None, "The subgroups run. Default: the current one."] = None
    alignment: Annotated[str | None, "Instead of --run, the alignment or cluster whose current run to take."] = None

    def chosen_run(self, session: Session) -> str:
        return current_run(session, "subgroups", self.run, self.alignment)

    def grouped(self, session: Session) -> Sql:
        """The run's members, with their subgroups, rows and sequences."""
        return Sql.beside(__file__, "grouped_rows", run=self.chosen_run(session))

    def chosen_subgroups(
        self, session: Session, names: Sequence[str] = (), *, with_dropouts: bool = False
    ) -> list[str]:
        """The subgroups of these names, checked. By default, all of them, the largest first."""
        run = self.chosen_run(session)
        by_size = (
            "select subgroup, is_dropout from subgroups where run = $run "
            "group by 1, 2 order by is_dropout, count(*) desc, length(subgroup), subgroup"
        )
        is_dropout = dict(session.rows(by_size, run=run))
        for name in (name for name in names if name not in is_dropout):
            raise unknown("subgroup", name, is_dropout)
        if not (
            chosen := [*dict.fromkeys(names)] or [name for name in is_dropout if with_dropouts or not is_dropout[name]]
        ):
            raise DataError(f"{run} has only dropouts: no two of its members are alike enough for a subgroup")
        return chosen

    def tree(self, session: Session) -> "tuple[pd.DataFrame, Tree]":
        """The members in the order of their names, and their tree."""
        from famhouse.methods.trees import Tree

        named = "select member, subgroup, is_dropout, is_representative, description from {} order by member"
        members = session.frame(self.grouped(session).within(named))
        stored = "select parent, length, member from store.subgroup_trees where run = $run order by node"
        return members, Tree.of_named(session.rows(stored, run=self.chosen_run(session)), members.member.tolist())


class WithFunctions(OfSubgroups):
    """A report that may be told what some members do."""

    labels: Annotated[Path | None, "A table of the characterised members: member and label."] = None
    column: Annotated[str | None, "Its column of labels. Default: label, function, path, or the first other."] = None

    def functions(self, members: list[str]) -> list[str | None]:
        """The label of each member that has one."""
        from famhouse.formats.files import InputFile
        from famhouse.formats.labels import labels_of, read_labels

        if self.labels is None:
            return [None] * len(members)
        with TemporaryDirectory() as scratch:
            file = InputFile.of(self.labels, Path(scratch))
            labels = read_labels(file, self.column)
        if not any(functions := labels_of(members, labels)):
            raise file.error(None, f"none of its names, such as {min(labels)!r}, is a member, such as {members[0]!r}")
        if (absent := len(labels) - sum(function is not None for function in functions)) > 0:
            log.warning(f"{absent:,} of the {len(labels):,} names in {file.name} are not in the family")
        return functions
