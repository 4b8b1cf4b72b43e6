"""The base of the steps that read a hit set."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

from famhouse import analyses
from famhouse.analyses.runner.step import Step
from famhouse.core.console import counted
from famhouse.core.limits import MAX_LENGTH
from famhouse.core.options import build, options_of
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError, unknown
from famhouse.lookup import require_any_genome
from famhouse.methods.search.engines import ENGINES, MAX_EVALUE
from famhouse.store.session import Session

OURS = "search:"
_ANY_CHANGE = """
    select source from store.late_sequences where source = $source
    union all
    select source from store.links where source = $source and problem is not null and digest is not null
    limit 1
"""


class ReadsHits(Step):
    """A step that reads one hit set. It extends one of ours, and refuses an imported one that falls short."""

    hits: Annotated[str | None, "The hit set. Default: our own search, or else the one set that was loaded."] = None

    # Whether a query must have its hits in every genome, so that a set with a lower cap on them will not do.
    needs_every_genome: ClassVar[bool] = True

    def scope(self) -> Sql:
        return self.searched(self.chosen())

    def searched(self, proteins: Sql) -> Sql:
        """Those of some proteins that were searched. The others have no hits, but not for lack of relatives."""
        if self.reads_imported_hits:
            return Sql.beside(__file__, "searched", hit_set=self.hits).using(scope=proteins)
        return proteins.within(f"from {{}} where length <= {MAX_LENGTH}")

    def capped_queries(self) -> Sql:
        """(digest, cap) of the queries of an imported set that have as many hits as its search allowed."""
        return Sql.beside(__file__, "capped_queries", hit_set=self.hits)

    def search(self) -> "analyses.Search":
        """The search that covers what the step reads."""
        return analyses.Search(genomes=self.genomes)

    def hit_rows(self) -> Sql:
        """The set's rows of `store.sequence_hits`."""
        return Sql("select * from store.sequence_hits where hit_set = $hit_set", hit_set=self.hits)

    def hits_one_way(self) -> Sql:
        """For an undirected graph: the rows less those that only mirror another, as the built-in search's do."""
        engine = None if self.reads_imported_hits else ENGINES[str(self.hits).removeprefix(OURS)]
        return (
            self.hit_rows().within("from {} where query <= subject") if engine and engine.is_ours else self.hit_rows()
        )

    @property
    def reads_imported_hits(self) -> bool:
        return not (self.hits or OURS).startswith(OURS)

    def bind(self, session: Session) -> Self:
        require_any_genome(session)
        imported = session.column("select name from store.sources where kind = 'hits' order by name")
        known = [*imported, *(OURS + engine for engine in ENGINES)]
        if self.hits is not None and self.hits not in known:
            raise unknown("hit set", self.hits, known)
        step = self if self.hits else replace(self, hits=self._default_set(session, imported))
        if step.reads_imported_hits:
            step.check_coverage(session)
            step._check_sequences(session)
        else:
            step._check_evalue()
        return step

    def _check_evalue(self) -> None:
        """A default stays as its paper has it, and means every hit that was kept."""
        option, evalue = options_of(type(self)).get("evalue"), getattr(self, "evalue", None)
        if option and evalue != option.default and (evalue or 0) > MAX_EVALUE:
            raise UsageError(
                f"--evalue cannot be {evalue:g}: searches keep only hits of {MAX_EVALUE:g} or less. "
                "Load a looser search with `famhouse load hits`"
            )

    def _check_sequences(self, session: Session) -> None:
        """Refuse an imported set that has missed a release, or whose cap on hits hides whole genomes."""
        scope, remedy = self.chosen(), "Use `famhouse run search`, or load a new release of the hits"
        outgrown = Sql.beside(__file__, "outgrown", hit_set=self.hits).using(scope=scope)
        # The quick question spares most runs a join of every protein.
        for genome, count in session.rows(outgrown) if session.rows(_ANY_CHANGE, source=f"hits:{self.hits}") else ():
            raise DataError(
                f"{genome} has {counted(count, 'sequence')} that came after the hit set {self.hits!r} was made, "
                f"and would seem to have no relatives. {remedy}."
            )
        if self.needs_every_genome and (cap := session.value(self.capped_queries().within("select max(cap) from {}"))):
            genomes = session.value(scope.within("select count(distinct genome) from {}"))
            if cap < genomes - 1:
                raise DataError(
                    f"the hit set {self.hits!r} has at most {cap} hits a query, too few for {genomes} genomes. "
                    f"{remedy}, made with no cap (DIAMOND: --max-target-seqs 0)."
                )

    def _default_set(self, session: Session, imported: list[str]) -> str:
        if not imported or session.value("select count(*) from runs where analysis = 'search'"):
            return self.search().bind(session).hit_set
        if len(imported) > 1:
            raise UsageError(
                f"there are several hit sets ({', '.join(imported)}): choose one with --hits, or load their "
                "files together as one"
            )
        return imported[0]

    def needed_pairs(self) -> Sql:
        """The pairs (query_genome, subject_genome) that an imported set must cover."""
        return self.chosen().within(
            "with names as (select distinct genome from {}) "
            "select a.genome as query_genome, b.genome as subject_genome from names as a, names as b "
            "where a.genome <> b.genome"
        )

    def covered_pairs(self) -> Sql:
        """The pairs (query_genome, subject_genome) that an imported set is known to cover."""
        return Sql.beside(__file__, "covered_pairs", hit_set=self.hits)

    def check_coverage(self, session: Session) -> None:
        """Refuse an imported set that lacks a needed pair, since not searched must not be read as absent."""
        session.keep("covered_pairs", self.covered_pairs())
        lacking = session.rows(
            self.needed_pairs().within(
                "from {} except from covered_pairs except select subject_genome, query_genome from covered_pairs "
                "order by all"
            )
        )
        if lacking:
            raise DataError(
                f"the hit set {self.hits!r} has no hits of {lacking[0][0]} against {lacking[0][1]}, and lacks "
                f"{len(lacking):,} such pairs in all. Run `famhouse run search`, load a release of the set that "
                "covers them, or keep to the genomes that it covers with --genomes."
            )

    def upstream(self, session: Session) -> list[Step | str]:
        if self.hits is None or self.reads_imported_hits:
            return []
        # The search keeps its plain name while it uses the engine that `auto` would take.
        search = self.search()
        if search.bind(session).hit_set == self.hits:
            return [search]
        options: dict[str, Any] = vars(search) | {"engine": self.hits.removeprefix(OURS)}
        return [build(analyses.Search, options)]

    def inputs(self) -> dict[str, Sql]:
        if not self.reads_imported_hits:
            return self.scope_inputs()
        return self.scope_inputs() | {"the loaded hits": Sql.beside(__file__, "imported_state", hit_set=self.hits)}
