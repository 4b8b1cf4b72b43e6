"""`famhouse query trait`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from famhouse.analyses.profiles.labels import Labelled
from famhouse.analyses.profiles.run_profiles import Profiles
from famhouse.analyses.profiles.stored import OfRun, find_source
from famhouse.core.console import log
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError
from famhouse.lookup import NotRunError, current_run
from famhouse.queries.reports import Query
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.profiles.profile import ProfileMatrix


@dataclass(frozen=True, kw_only=True)
class Trait(Labelled, OfRun, Query):
    """The proteins of a focus genome, or the clusters, by how well they follow a trait.

    One row for each, best first. `score` is a log odds ratio, and like `p_value` it allows for shared ancestry;
    `q_value` allows for the number of tests too. The focus itself, and genomes with no label, are left out.
    """

    focus: Annotated[str | None, "The genome whose proteins to score."] = None
    strict: Annotated[bool, "Only those in every genome with the trait and in none without."] = False

    def rows(self, session: Session) -> Sql:
        if not (labels := self.labels(session)) and self.trait is None:
            raise UsageError("name a --trait, or the genomes on either side with --present and --absent")
        profiles, names = self._profiles(session)
        keep_trait_scores(session, profiles, labels)
        named = "name as protein" if profiles.focus else "name as cluster, least_copies"
        return names.within(Sql.beside(__file__, "ranked").text.replace("{named}", named), strict=self.strict)

    def _profiles(self, session: Session) -> tuple["ProfileMatrix", Sql]:
        """The profiles, with (item, name, gene, description). Those of clusters are quickly made, and need no run."""
        try:
            source = find_source(session, self.run, self.focus, self.clusters)
        except NotRunError:
            if self.clusters is None or self.run is not None:
                raise
            from famhouse.analyses.profiles.cluster_profiles import cluster_profiles

            clusters = current_run(session, "clusters", self.clusters)
            return cluster_profiles(session, Profiles(clusters=clusters).copies()), Sql(
                "select item, cluster as name, gene, description "
                "from cluster_items join cluster_summary using (cluster) where run = $clusters",
                clusters=clusters,
            )
        return source.profiles(session), source.named_items()


def keep_trait_scores(session: Session, profiles: "ProfileMatrix", labels: dict[str, bool]) -> None:
    """Let SQL read each item's scores as `scored_items`."""
    from famhouse.analyses.profiles.association import TraitScorer

    scorer = TraitScorer(profiles)
    if not scorer.has_both_sides(labels):
        sides = [labels[genome] for genome in profiles.genomes if genome in labels]
        raise DataError(
            f"of the profiled genomes{f' besides {profiles.focus}' if profiles.focus else ''}, {sum(sides)} have the "
            f"trait and {len(sides) - sum(sides)} lack it: at least one of each is needed"
        )
    if labels.get(profiles.focus) is False:
        log.warning(f"{profiles.focus} lacks the trait, and so perhaps its genes: a --focus that has it will show more")
    session.register("scored_items", scorer.scores(labels))
