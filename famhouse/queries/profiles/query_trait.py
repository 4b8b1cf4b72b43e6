from typing import TYPE_CHECKING, Annotated

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import NotRunError, current_run
from famhouse.queries.profiles.labels import Labelled, trait_scores
from famhouse.queries.profiles.stored import OfRun, find_source
from famhouse.queries.reports import Query
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.profiles.matrix import ProfileMatrix


class Trait(Labelled, OfRun, Query):
    """The proteins of a focus genome, the clusters or a presence matrix's genes, by how well they follow a trait.

    One row for each, best first. `score` is a log odds ratio, and like `p_value` it allows for shared ancestry;
    `q_value` allows for the number of tests too. The focus itself, and genomes with no label, are left out.
    """

    focus: Annotated[str | None, "The genome whose proteins to score."] = None
    strict: Annotated[bool, "Only those in every genome with the trait and in none without."] = False

    def rows(self, session: Session) -> Sql:
        if not (labels := self.labels(session)) and self.trait is None:
            raise UsageError("name a --trait, or the genomes on either side with --present and --absent")
        profiles, names, partial = self._profiles(session)
        named = "name as protein" if profiles.focus else "name as cluster, least_copies"
        ranked = Sql.beside(__file__, "ranked").text.replace("{named}", named)
        return Sql(ranked, strict=self.strict).using(names=names, scored_items=trait_scores(profiles, labels, partial))

    def _profiles(self, session: Session) -> tuple["ProfileMatrix", Sql, list[int]]:
        """The profiles, their (item, name, gene, description), and the partial ones. Those of clusters need no run."""
        from famhouse.methods.profiles.matrix import cluster_profiles

        if (
            f"presence:{self.clusters}" in session.manifest.owners("presence_genomes")
            and self.run is self.focus is None
        ):
            copies = session.arrow(
                "select gene as cluster, genome, copies from presence where matrix = $name", name=self.clusters
            )
            profiles, items = cluster_profiles(copies, session.resources.memory)
            names = "select item, cluster as name, null::varchar as gene, null::varchar as description from items"
            return profiles, Sql(names).using(items=items), []
        try:
            source = find_source(session, self.run, self.focus, self.clusters)
        except NotRunError:
            if self.clusters is None or self.run is not None:
                raise
            run = current_run(session, "clusters", self.clusters)
            copies = session.arrow("from store.cluster_copies where run = $run", run=run)
            profiles, items = cluster_profiles(copies, session.resources.memory)
            names = "select item, cluster as name, gene, description from items join cluster_summary using (cluster)"
            return profiles, Sql(f"{names} where run = $run", run=run).using(items=items), []
        return source.profiles(session), source.named_items(), source.partial_items(session)
