from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.analyses.search.run_dereplicate import Dereplicate
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import require_any_genome, require_genomes
from famhouse.store.session import Session


class Search(Step):
    """Search the genomes' sequences against each other. No pair of sequences is ever searched twice."""

    focus: Annotated[Sequence[str], "Search only these genomes against the rest, both ways."] = ()
    engine: Annotated[
        Literal["auto", "builtin", "sensitive", "diamond", "blast", "mmseqs", "phmmer"],
        "auto keeps to the engine used before, else takes builtin. sensitive is builtin, slower and reaching further.",
    ] = "auto"
    references: Annotated[Sequence[str], "References to search as well."] = ()
    orphans: Annotated[bool, "With --engine sensitive: search only the proteins with no hit in another genome."] = False
    representatives: Annotated[bool, "Search only one of each group of near-identical sequences."] = False

    analysis = "search"
    target_fields = ("focus",)

    @property
    def hit_set(self) -> str:
        return f"search:{self.engine}"

    def bind(self, session: Session) -> Self:
        require_any_genome(session)
        require_genomes(session, tuple(name for name in self.focus if name not in self.references), "genome")
        require_genomes(session, self.references, "reference")
        if self.representatives and (self.focus or self.references):
            raise UsageError("--representatives searches all genomes against all: drop --focus and --references")
        if self.orphans and (self.engine != "sensitive" or self.representatives):
            raise UsageError("--orphans goes with --engine sensitive, and without --representatives")
        return replace(self, engine=_usual_engine(session)) if self.engine == "auto" else self

    def sequences(self) -> Sql:
        """The distinct sequences to search, and whether each is in focus."""
        every = Sql.beside(__file__, "sequences", genomes=self.genomes, focus=self.focus, references=self.references)
        if not self.representatives:
            return every
        chosen = Dereplicate(genomes=self.genomes).rows()
        return every.within(
            f"from {{}} where digest in (select representative from ({chosen.text}))", **chosen.parameters
        )

    def upstream(self, session: Session) -> list[Step | str]:
        if self.orphans:
            return [replace(self, engine="auto", orphans=False)]
        return [Dereplicate(genomes=self.genomes)] if self.representatives else []

    def inputs(self) -> dict[str, Sql]:
        return {"sequences": self.sequences()} | (self.scope_inputs() if self.orphans else {})

    def compute(self, work: Work) -> None:
        from famhouse.analyses.common.hit_sets import extend_hit_set

        wanted = self.sequences()
        if self.orphans:
            orphans = Sql.beside(__file__, "orphans", standard=f"search:{_usual_engine(work.session)}")
            wanted = orphans.using(wanted=wanted, scope=self.scope())
        extend_hit_set(work, self.engine, wanted)

    def summary(self, run: str) -> Sql:
        return Sql(
            "select hit_set, count(distinct query) as sequences, count(*) as hits "
            "from store.searched_hits where hit_set = $hit_set group by hit_set",
            hit_set=self.hit_set,
        )


def _usual_engine(session: Session) -> Any:
    """The engine of the last search. The sensitive one is for a few genomes, and so is never kept to."""
    engines = "select parameters ->> 'engine' from runs where analysis = 'search' order by snapshot desc"
    return next((engine for engine in session.column(engines) if engine != "sensitive"), "builtin")
