"""What the steps that read a hierarchy's library share."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from famhouse.analyses.runner.step import Step
from famhouse.core.options import Between
from famhouse.errors import UsageError, unknown
from famhouse.store.session import Session


@dataclass(frozen=True, kw_only=True)
class UsesHierarchy(Step):
    """A step on one hierarchy."""

    hierarchy: Annotated[str | None, "The hierarchy."] = None
    superfamily_depth: Annotated[
        int | None,
        "The superfamilies' depth. Default: SCOP's and CATH's own, an alignment's root, or a path's start.",
        Between(0),
    ] = None

    target_fields: ClassVar[tuple[str, ...]] = ("hierarchy",)

    def bind(self, session: Session) -> Self:
        known = session.column("select hierarchy from store.hierarchies")
        if self.hierarchy is None:
            choice = f"one of {', '.join(sorted(known))}" if known else "one from `famhouse load hierarchy`"
            raise UsageError(f"--hierarchy is needed: {choice}")
        if self.hierarchy not in known:
            raise unknown("hierarchy", self.hierarchy, known, "Use `famhouse load hierarchy`.")
        return self

    @property
    def hierarchy_options(self) -> dict[str, Any]:
        """The options to hand on to a step upstream."""
        return {"hierarchy": self.hierarchy, "superfamily_depth": self.superfamily_depth}


@dataclass(frozen=True, kw_only=True)
class UsesLibrary(UsesHierarchy):
    """A step on a hierarchy's library, or on a plain one."""

    hmms: Annotated[str | None, "A plain library from `load hmms`, instead of a hierarchy."] = None

    target_fields = ("hierarchy", "hmms")

    def bind(self, session: Session) -> Self:
        if self.hmms is None:
            return super().bind(session)
        if self.hierarchy is not None or self.superfamily_depth is not None:
            raise UsageError("--hmms names a plain library, which goes with no --hierarchy or --superfamily-depth")
        known = session.column("select distinct library from store.hmms")
        if self.hmms not in known:
            raise unknown("library", self.hmms, known, "Use `famhouse load hmms`.")
        return self


Method = Annotated[Literal["auto", "hybrid"], "`auto` is the more accurate; `hybrid` is Gough's (2006)."]
Weighting = Annotated[float, "For `hybrid`: how far conserved positions count for more, from 0 to 1.", Between(0, 1)]
