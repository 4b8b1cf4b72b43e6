"""`famhouse query profile-groups`."""

from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.lookup import current_run
from famhouse.queries.profiles.stored import find_source
from famhouse.queries.reports import Query
from famhouse.store.session import Session

_GROUPS = """
    select genome, profile_group, present_in, group_size,
        list(coalesce(gene, protein) order by gene, protein) as members
    from profile_groups
    left join store.proteins using (genome, protein)
    where run = $run and group_size > 1 and ($focus::varchar is null or genome = $focus)
    group by genome, profile_group, present_in, group_size
    order by genome, present_in desc, group_size desc, profile_group
"""


class ProfileGroups(Query):
    """The groups of proteins, or of clusters, that are present in exactly the same genomes.

    One row per focus genome and group of two or more, the most widespread first.
    """

    focus: Annotated[str | None, "Only this focus genome's."] = None
    run: Annotated[str | None, "The profiles run. Default: the newest current one that fits."] = None

    def rows(self, session: Session) -> Sql:
        if self.focus is None:
            return Sql(_GROUPS, run=current_run(session, "profiles", self.run), focus=None)
        return Sql(_GROUPS, **find_source(session, self.run, self.focus, None).key)
