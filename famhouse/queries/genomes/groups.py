"""The options that name a cluster or a family."""

from typing import Annotated

from famhouse.core.options import Command
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import current_run, require_cluster
from famhouse.store.session import Session


class OfGroup(Command):
    """A figure or an export of one group of proteins."""

    cluster: Annotated[str | None, "The proteins of this cluster."] = None
    family: Annotated[
        str | None, "The proteins with a domain of this family (confidence 0.5 or more) or superfamily."
    ] = None
    run: Annotated[str | None, "The run of the cluster or the family. Default: the current one."] = None

    def members(self, session: Session) -> Sql | None:
        """The group's (genome, protein), with its run as `$run`. None if no group was named."""
        if self.cluster is not None and self.family is not None:
            raise UsageError("give only one of --cluster and --family")
        if self.cluster is not None:
            run = current_run(session, "clusters", self.run)
            require_cluster(session, run, self.cluster)
            return Sql(
                "from store.cluster_members where run = $run and cluster = $cluster", run=run, cluster=self.cluster
            )
        if self.family is None:
            return None
        run = current_run(session, "families", self.run)
        members = Sql(
            "from store.trusted_domains where run = $run and $family in (family, superfamily)",
            run=run,
            family=self.family,
        )
        if not session.rows(members.within("from {} limit 1")):
            raise UsageError(f"{run} found no domain of {self.family!r}: the view `family_summary` lists what it did")
        return members

    def copies(self, session: Session) -> Sql:
        """How many copies of the group each genome of its run has."""
        if (members := self.members(session)) is None:
            raise UsageError("name a --cluster or a --family")
        of_cluster = Sql("from store.member_genes where run = $run and cluster = $cluster", **members.parameters)
        of_family = members.within(
            "select distinct genome, coalesce(gene_id, digest::varchar) "
            "from {} left join store.genes using (genome, protein)"
        )
        copies = of_family if self.cluster is None else of_cluster
        return copies.within(Sql.beside(__file__, "copies").text)
