"""What `run go` and `evaluate go` share: the method's options, and the inputs that its result depends on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

from famhouse.analyses.go.reads_go import ReadsGo
from famhouse.analyses.go.run_go_search import GoSearch
from famhouse.analyses.runner.step import Step
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError, unknown
from famhouse.store.session import Session

NONE = "none"
FEATURES = {"auto": ("interpro",), "consensus": ("interpro", "keyword")}


class LearnsGo(ReadsGo):
    """A step that fits a method of GO prediction."""

    method: Annotated[
        Literal["auto", "consensus"],
        "auto learns to weigh every kind of evidence; consensus passes on the terms that a whole cluster shares.",
    ] = "auto"
    features: Annotated[
        Sequence[str],
        "The kinds of annotation that describe a protein, or `none`. Default: interpro; for consensus, keyword too.",
    ] = ()
    using: Annotated[
        Sequence[str], "auto: the families and profiles runs to draw on, or `none`. Default: the current ones."
    ] = ()
    lineage: Annotated[
        str | None,
        "auto: the annotated genome whose term frequencies apply to all genomes, or `none`. Default: for each "
        "genome, itself or a close relative, if there is one.",
    ] = None
    inflation: Annotated[float, "consensus: MCL's inflation. Higher gives tighter clusters.", Between(1.1, 30)] = 2.0
    cutoff: Annotated[int, "consensus: the fewest annotated members of a cluster that predicts.", Between(1)] = 2
    match: Annotated[
        float, "consensus: the cluster must share more than this part of a protein's features.", Between(0, 1)
    ] = 0.5

    def kinds(self, method: str) -> list[str]:
        """The kinds of annotation that a method takes as features."""
        return [kind for kind in self.features or FEATURES[method] if kind != NONE]

    @property
    def all_kinds(self) -> list[str]:
        return self.kinds(self.method)

    @property
    def required_match(self) -> float | None:
        """With no features, consensus goes by the cluster alone."""
        return self.match if self.kinds("consensus") else None

    @property
    def runs_used(self) -> list[str]:
        return [name for name in self.using if name != NONE]

    def selections(self) -> dict[str, Sql]:
        return super().selections() | {
            "models": Sql.beside(__file__, "models", runs=self.runs_used),
            "features": Sql.beside(__file__, "features", kinds=self.all_kinds),
            "vocabulary": Sql.beside(__file__, "vocabulary", further_terms=[]),
            "targets": Sql.beside(__file__, "targets", genomes=self.genomes),
            "organisms": Sql.beside(__file__, "organisms"),
        }

    def bind(self, session: Session) -> Self:
        if "go" in self.features:
            raise UsageError("--features cannot include go: those are the terms to predict")
        if self.features:
            kinds = {*session.column("select distinct kind from annotations"), *FEATURES["consensus"], NONE}
            for kind in sorted(set(self.features) - kinds):
                raise unknown("kind of annotation", kind, kinds)
        return replace(super().bind(session), using=self._runs_to_use(session))

    def _runs_to_use(self, session: Session) -> Sequence[str]:
        """Never empty, so that a run that is redone keeps to the runs that it first used."""
        runs = dict(
            session.rows("select run, is_current from runs where analysis in ('families', 'profiles') order by run")
        )
        for name in sorted(set(self.using) - {*runs, NONE}):
            raise unknown("families or profiles run", name, runs)
        chosen = self.using or tuple(name for name, is_current in runs.items() if is_current)
        return chosen if chosen and self.method == "auto" else (NONE,)

    def upstream(self, session: Session) -> list[Step | str]:
        return [*GoSearch.before(self, session, evidence=self.evidence, learn_from=self.learn_from), *self.runs_used]

    def inputs(self) -> dict[str, Sql]:
        # Which sequence has which model is up to the upstream runs. To ask would have every commit check again.
        mapped = Sql(
            "select distinct 0::bigint as digest, term from term_mappings where $any", any=bool(self.runs_used)
        )
        facts = self.facts().using(**self.selections() | {"models": mapped})
        return super().inputs() | {"annotations, ontology or taxa": facts}

    def facts(self) -> Sql:
        """A query over `selections` for all that the result depends on besides hits and upstream runs."""
        return Sql.beside(__file__, "facts")
