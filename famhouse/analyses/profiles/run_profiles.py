from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

from famhouse import analyses
from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.analyses.common.upstream import run_of_clusters
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between, options_of
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError
from famhouse.lookup import NO, YES, current_run, require_genomes
from famhouse.store.session import Session


class Profiles(ReadsHits):
    """Find which genomes have each protein of a focus genome, or each cluster, and which of them evolve together.

    Every yes/no trait is scored too, as by `query trait`.
    """

    focus: Annotated[Sequence[str], "The genomes whose proteins to profile, or `all`. Default: all."] = ()
    clusters: Annotated[str | None, "Profile the clusters of this run, or these imported orthogroups, instead."] = None
    method: Annotated[
        Literal["auto", "apace", "procom", "rbh"],
        "auto weighs how likely each best hit is an orthologue. apace cuts each protein's normalised scores, "
        "procom cuts at an E-value, and rbh takes reciprocal best hits.",
    ] = "auto"
    cut: Annotated[Literal["two-means", "inflection"], "apace's cut. inflection is the paper's own."] = "two-means"
    iterate: Annotated[bool, "Work out apace's factors and conserved set in turn, as the paper does."] = False
    epsilon: Annotated[int | None, "How many genomes may lack a conserved protein. Default: a tenth.", Between(0)] = (
        None
    )
    evalue: Annotated[
        float | None, "A hit needs a lower E-value to be present. Default: auto 1e-3, procom 1e-10.", Between(0)
    ] = None
    partners: Annotated[int, "How many partners to keep for each protein.", Between(1, 1000)] = 20

    analysis = "profiles"
    outputs = ("profile_references", "profile_items", "profile_entries", "profile_partners", "trait_scores")
    target_fields = ("focus", "clusters")
    # What a cap hides is stored as unknown.
    needs_every_genome = False

    def bind(self, session: Session) -> Self:
        if self.clusters is not None:
            self._refuse(
                ["focus", "method", "cut", "iterate", "epsilon", "evalue", "hits"], "cannot go with --clusters"
            )
            # `clusters` is also the name of the default run, which need not have been done yet.
            if self.clusters != "clusters":
                current_run(session, "clusters", self.clusters)
            return self
        if self.method != "apace":
            self._refuse(["cut", "iterate"], "needs --method apace")
        step = replace(self, focus=() if self.focus == ("all",) else tuple(sorted(set(self.focus))))
        require_genomes(session, step.focus, "genome")
        if session.value(step.scope().within("select count(distinct genome) from {}")) < 2:
            raise DataError("profiles need two genomes or more: use `famhouse load proteome`")
        return super(Profiles, step).bind(session)

    def _refuse(self, names: list[str], because: str) -> None:
        for option in map(options_of(type(self)).__getitem__, names):
            if getattr(self, option.name) != option.default:
                raise UsageError(f"{option.flag} {because}")

    def check_coverage(self, session: Session) -> None:
        """A pair that an imported set lacks is stored as unknown, so it need not be refused."""

    def search(self) -> "analyses.Search":
        return analyses.Search(genomes=self.genomes, focus=self.focus)

    def chosen(self) -> Sql:
        """A focus is in scope whether or not --genomes names it."""
        return Step(genomes=self.genomes and (*self.genomes, *self.focus)).chosen()

    def scope(self) -> Sql:
        """Only a focus needs to have been searched, which `HitReader` sees to."""
        return self.chosen()

    def upstream(self, session: Session) -> list[Step | str]:
        return run_of_clusters(session, self.clusters) if self.clusters else super().upstream(session)

    def copies(self) -> Sql:
        """(cluster, genome, copies) of the clusters."""
        return Sql(
            "select cluster, genome, copies from store.cluster_copies where run = $clusters "
            "and (len($genomes::varchar[]) = 0 or genome in (select unnest($genomes::varchar[])))",
            clusters=self.clusters,
            genomes=self.genomes,
        )

    def traits(self) -> Sql:
        """(trait, genome, has_trait) of the yes/no traits."""
        return self.scope().within(Sql.beside(__file__, "yes_no_traits").text, yes=YES, no=NO)

    def inputs(self) -> dict[str, Sql]:
        if self.clusters is not None:
            return {"clusters": self.copies(), "yes/no traits": self.traits()}
        # Digests are hashes already, so their sum stands for a genome, and spares hashing millions of rows.
        summed = "select genome, count(*), sum(digest) from {} group by genome"
        inputs = {"genomes' sequences": self.scope().within(summed), "yes/no traits": self.traits()}
        if self.reads_imported_hits:
            inputs["the loaded hits"] = self.scope().within(
                Sql.beside(__file__, "imported_state").text, hit_set=self.hits
            )
        return inputs

    def compute(self, work: Work) -> None:
        from famhouse.analyses.profiles.results import profile_clusters, profile_genomes
        from famhouse.methods.profiles.presence import Method

        if self.clusters is not None:
            profile_clusters(work, self.clusters, self.copies(), self.partners, self.traits())
        else:
            method = Method(self.method, self.cut, self.iterate, self.epsilon, self.evalue)
            profile_genomes(work, self, self.focus, method, self.partners, self.traits())

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
