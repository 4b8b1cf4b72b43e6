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
from famhouse.pangenome.copies import copies_of, is_matrix
from famhouse.store.session import Session


class Profiles(ReadsHits):
    """Find which genomes have each protein of a focus genome, or each cluster, and which of them evolve together.

    Every yes/no trait is scored too, as by `query trait`.
    """

    focus: Annotated[Sequence[str], "The genomes whose proteins to profile, or `all`. Default: all."] = ()
    clusters: Annotated[
        str | None, "Instead: the clusters of this run, imported orthogroups, or a presence matrix."
    ] = None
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
    rounds: Annotated[
        int,
        "How often auto searches with profiles for the orthologues that the hits miss; 0 for never.",
        Between(0, 20),
    ] = 4
    orthogroups: Annotated[
        str | None, "The orthogroups that auto heeds. Default: those of `run orthogroups`, if that has been done."
    ] = None

    analysis = "profiles"
    version = 2
    outputs = (
        "profile_references",
        "profile_items",
        "profile_entries",
        "remote_hits",
        "profile_partners",
        "trait_scores",
    )
    target_fields = ("focus", "clusters")
    # What a cap hides is stored as unknown.
    needs_every_genome = False

    def bind(self, session: Session) -> Self:
        if self.clusters is not None:
            self._refuse(
                ["focus", "method", "cut", "iterate", "epsilon", "evalue", "hits", "rounds", "orthogroups"],
                "cannot go with --clusters",
            )
            # `clusters` is also the name of the default run, which need not have been done yet.
            if self.clusters != "clusters" and not is_matrix(session, self.clusters):
                current_run(session, "clusters", self.clusters)
            return self
        if self.method != "apace":
            self._refuse(["cut", "iterate"], "needs --method apace")
        step = replace(self, focus=() if self.focus == ("all",) else tuple(sorted(set(self.focus))))
        if self.method != "auto":
            self._refuse(["rounds", "orthogroups"], "needs --method auto")
        elif self.orthogroups is not None:
            current_run(session, "clusters", self.orthogroups)
        elif session.rows("from runs where run = 'orthogroups' and analysis = 'orthogroups'"):
            step = replace(step, orthogroups="orthogroups")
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
        """Only a focus needs to have been searched, which `HitReader` sees to. A matrix has genomes of its own."""
        if self.clusters is None:
            return self.chosen()
        return Sql.beside(__file__, "clustered_genomes", clusters=self.clusters, genomes=self.genomes).using(
            chosen=self.chosen()
        )

    def upstream(self, session: Session) -> list[Step | str]:
        if self.clusters is not None:
            return [] if is_matrix(session, self.clusters) else run_of_clusters(session, self.clusters)
        return [*super().upstream(session), *(run_of_clusters(session, self.orthogroups) if self.orthogroups else ())]

    def traits(self) -> Sql:
        """(trait, genome, has_trait) of the yes/no traits."""
        return self.scope().within(Sql.beside(__file__, "yes_no_traits").text, yes=YES, no=NO)

    def inputs(self) -> dict[str, Sql]:
        inputs = {"yes/no traits": self.traits(), "the species tree": Sql("from species_trees")}
        if self.clusters is not None:
            return inputs | {"clusters": copies_of(self.clusters, self.genomes)}
        # Digests are hashes already, so their sum stands for a genome, and spares hashing millions of rows.
        summed = "select genome, count(*), sum(digest) from {} group by genome"
        inputs["genomes' sequences"] = self.scope().within(summed)
        if self.method == "auto":
            inputs["genomes' genes"] = Sql.beside(__file__, "gene_order").using(chosen=self.scope())
        if self.orthogroups is not None:
            inputs["orthogroups"] = Sql(
                "select cluster, genome, digest from clusters where run = $run", run=self.orthogroups
            )
        if self.reads_imported_hits:
            inputs["the loaded hits"] = self.scope().within(
                Sql.beside(__file__, "imported_state").text, hit_set=self.hits
            )
        return inputs

    def compute(self, work: Work) -> None:
        from famhouse.analyses.profiles.results import Settings, profile_clusters, profile_genomes
        from famhouse.methods.profiles.presence import Method

        settings = Settings(self.partners, self.traits(), self.rounds, self.orthogroups)
        if self.clusters is not None:
            profile_clusters(work, self.clusters, self.genomes, settings)
        else:
            method = Method(self.method, self.cut, self.iterate, self.epsilon, self.evalue)
            profile_genomes(work, self, self.focus, method, settings)

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
