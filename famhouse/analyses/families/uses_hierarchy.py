"""What the steps that read a hierarchy's library share."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError, unknown
from famhouse.lookup import require_genomes
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pyarrow as pa

# The methods that need each member's alignment to each model.
BY_MODELS = {"hybrid", "best-hmm"}


class UsesHierarchy(Step):
    """A step on one hierarchy."""

    hierarchy: Annotated[str | None, "The hierarchy."] = None
    superfamily_depth: Annotated[
        int | None,
        "The superfamilies' depth. Default: SCOP's and CATH's own, an alignment's root, or a path's start.",
        Between(0),
    ] = None
    enrich_from: Annotated[
        Sequence[str], "Build the library with its members' homologues in these references, with commas between."
    ] = ()

    target_fields: ClassVar[tuple[str, ...]] = ("hierarchy",)

    def bind(self, session: Session) -> Self:
        known = session.column("select hierarchy from store.hierarchies")
        if self.hierarchy is None:
            choice = f"one of {', '.join(sorted(known))}" if known else "one from `famhouse load hierarchy`"
            raise UsageError(f"--hierarchy is needed: {choice}")
        if self.hierarchy not in known:
            raise unknown("hierarchy", self.hierarchy, known, "Use `famhouse load hierarchy`.")
        require_genomes(session, self.enrich_from)
        if self.enrich_from and session.rows("from store.hmms where library = $name limit 1", name=self.hierarchy):
            raise UsageError(f"{self.hierarchy} came with its own models, which --enrich-from would not change")
        return self

    @property
    def hierarchy_options(self) -> dict[str, Any]:
        """The options to hand on to a step upstream."""
        return {
            "hierarchy": self.hierarchy,
            "superfamily_depth": self.superfamily_depth,
            "enrich_from": self.enrich_from,
        }

    def trials(self, work: Work, methods: Sequence[str], weighting: float, sample: int) -> "pa.Table":
        """Withhold about `sample` members of the library that is upstream, each in turn."""
        import pyarrow.compute as pc

        from famhouse.analyses.families.pieces import in_shards
        from famhouse.methods.families.leave_one_out import leave_one_out

        is_slow = not BY_MODELS.isdisjoint(methods)
        superfamilies = Sql.beside(
            __file__,
            "superfamilies",
            library=work.upstream[0],
            runs=work.upstream,
            loaded=self.hierarchy,
            with_models=is_slow,
            with_homologues=is_slow,
        ).using(wanted_models=Sql("select name from store.family_models where run = $library"))
        sized = superfamilies.within(
            "select *, len(members) // $size + 1 as parts from {}", size=250 if is_slow else 10**6
        )
        rows = work.session.arrow(
            sized.within("select *, unnest(range(parts)) as part from {} order by superfamily, part")
        )
        sizes = pc.list_value_length(rows["members"]).to_numpy() / rows["parts"].to_numpy()
        share = sample / sizes.sum()
        test = partial(leave_one_out, tuple(methods), weighting, share, self.seed)
        trials = in_shards(work, "Withholding members", test, rows, sizes * min(share, 1) * (1e-2 if is_slow else 1e-4))
        return work.session.arrow(trials.within("from {} order by method, member, level, is_withheld_alone"))


class UsesLibrary(UsesHierarchy):
    """A step on a hierarchy's library, or on a plain one."""

    hmms: Annotated[str | None, "A plain library from `load hmms`, instead of a hierarchy."] = None

    target_fields = ("hierarchy", "hmms")

    def bind(self, session: Session) -> Self:
        if self.hmms is None:
            return super().bind(session)
        if self.hierarchy is not None or self.superfamily_depth is not None or self.enrich_from:
            raise UsageError(
                "--hmms names a plain library, which goes with no --hierarchy, --superfamily-depth or --enrich-from"
            )
        known = session.column("select distinct library from store.hmms")
        if self.hmms not in known:
            raise unknown("library", self.hmms, known, "Use `famhouse load hmms`.")
        return self


Method = Annotated[Literal["auto", "hybrid"], "`auto` is the more accurate; `hybrid` is Gough's (2006)."]
Weighting = Annotated[float, "For `hybrid`: how far conserved positions count for more, from 0 to 1.", Between(0, 1)]
