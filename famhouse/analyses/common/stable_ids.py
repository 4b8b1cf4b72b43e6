"""Keeps the identifiers of clusters and subgroups the same from one result of a run to the next."""

from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql


def name_groups(work: Work, new: Sql, old: Sql, prefix: str, digits: int = 1) -> Sql:
    """A query for (member, name): each member of `new` with its group's lasting identifier.

    `new` gives (member, label) with labels of any kind, and `old` gives the run's last (member, name). A new
    group inherits an old one's identifier when each is the other's largest overlap. The others are numbered
    onwards, largest first, so that no identifier is used twice. The changes go to `group_history`, which
    must be among the step's outputs. Call this once per run.
    """
    groups = {"new_groups": new, "old_groups": old}
    numbering = Sql.beside(__file__, "group_names", run=work.run, prefix=prefix, digits=digits)
    names = work.session.arrow(numbering.using(**groups))
    work.write("group_history", Sql.beside(__file__, "group_events", run=work.run).using(**groups, group_names=names))
    return Sql("select member, name from new_groups join group_names using (label)").using(
        new_groups=new, group_names=names
    )
