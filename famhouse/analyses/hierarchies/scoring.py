"""The base of the steps that score a hierarchy."""

from typing import TYPE_CHECKING, Annotated, Literal

from famhouse.analyses.runner.step import Step
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError, unknown
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.hierarchies.family import Family
    from famhouse.methods.hierarchies.scorer import Scorer


class Scoring(Step):
    """LLRs can be compared only on one alignment, with the same values of these options."""

    weights: Annotated[Literal["henikoff", "equal"], "Discount redundant sequences, or weigh each as 1."] = "henikoff"
    max_patterns: Annotated[int, "The most pattern positions of a node.", Between(5, 500)] = 25

    def scorer(self, family: "Family") -> "Scorer":
        import numpy as np

        from famhouse.methods.hierarchies.priors import Priors
        from famhouse.methods.hierarchies.scorer import Scorer

        weights = np.ones(len(family.codes)) if self.weights == "equal" else None
        return Scorer(family.codes, weights, Priors(max_patterns=self.max_patterns))

    def check_alignment(self, session: Session, alignment: str) -> None:
        """Refuse what is not an alignment, and a choice of genomes, which an alignment does not have."""
        if self.genomes:
            raise UsageError(f"`run {self.analysis}` reads an alignment, so --genomes does not apply")
        rows = "select alignment, count(aligned) = count(*) from store.alignment_rows group by alignment"
        is_aligned = dict(session.rows(rows))
        if alignment not in is_aligned:
            raise unknown("alignment", alignment, is_aligned, "Use `famhouse load alignment`.")
        if not is_aligned[alignment]:
            raise DataError(
                f"the sequences of {alignment!r} are not aligned, and patterns are columns of an alignment: "
                "align them, and load that with `famhouse load alignment`"
            )


def alignment_of(session: Session, hierarchy: str) -> str:
    """The name of the alignment that holds a hierarchy's members."""
    alignments = dict(session.rows("select hierarchy, alignment from store.hierarchies"))
    if hierarchy not in alignments:
        raise unknown("hierarchy", hierarchy, alignments, "Use `famhouse load hierarchy` or `famhouse run hierarchy`.")
    if alignments[hierarchy] is None:
        raise DataError(f"the hierarchy {hierarchy!r} has no sequences: load it with --alignment")
    return str(alignments[hierarchy])


def member_rows(hierarchy: str | None, alignment: str | None = None, *, all_rows: bool) -> Sql:
    """The member, residues, node and taxon of each row to score, by default of the hierarchy's alignment."""
    return Sql.beside(__file__, "members", hierarchy=hierarchy, alignment=alignment, all_rows=all_rows)


def tree_rows(hierarchy: str | None) -> Sql:
    return Sql("select node, parent from store.hierarchy_nodes where hierarchy = $hierarchy", hierarchy=hierarchy)
