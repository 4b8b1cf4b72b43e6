from typing import Annotated, Self

from famhouse.analyses.common.upstream import SCORE_TABLES, runs_that_wrote
from famhouse.analyses.hierarchies.scoring import (
    Scoring,
    alignment_of,
    member_rows,
    tree_rows,
)
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.store.session import Session


class Llr(Scoring):
    """Score a hierarchy, and find the residues that set each of its subgroups apart.

    The score is a log-likelihood ratio (LLR), and each node, sequence and pattern has its part in it.
    """

    hierarchy: Annotated[str, "The hierarchy: a loaded one, or the name of a run that made one."]
    optimize: Annotated[bool, "Also move sequences to their best nodes, or reject them (LLR_MAP)."] = False
    samples: Annotated[int, "Optimize, then estimate the LLR's posterior mean from this many sweeps.", Between(0)] = 0
    all_rows: Annotated[bool, "Count the rows that have no node as rejects, which --optimize may place."] = False

    analysis = "llr"
    version = 2
    outputs = SCORE_TABLES
    target_fields = ("hierarchy",)

    def bind(self, session: Session) -> Self:
        self.check_alignment(session, alignment_of(session, self.hierarchy))
        return self

    def upstream(self, session: Session) -> list[Step | str]:
        return runs_that_wrote(session, self.hierarchy)

    def inputs(self) -> dict[str, Sql]:
        alignment = Sql("select alignment from store.hierarchies where hierarchy = $name", name=self.hierarchy)
        return {"alignment": alignment, "members": self._members(), "tree": tree_rows(self.hierarchy)}

    def _members(self) -> Sql:
        return member_rows(self.hierarchy, all_rows=self.all_rows).within("select * exclude (taxid) from {}")

    def compute(self, work: Work) -> None:
        import numpy as np

        from famhouse.analyses.hierarchies.family import read_family
        from famhouse.methods.hierarchies.optimize import optimize, sample
        from famhouse.methods.hierarchies.report import Report

        family = read_family(work.session, self._members(), tree_rows(self.hierarchy))
        scorer = self.scorer(family)
        fit, labelled, mean_llr = scorer.fit(family.labelled), None, None
        if self.optimize or self.samples:
            fit, labelled = optimize(scorer, family.labelled), fit
        if self.samples:
            mean_llr, fit = sample(scorer, family.labelled, fit, self.samples, np.random.default_rng(self.seed))
        names = self.hierarchy, alignment_of(work.session, self.hierarchy), family.nodes, family.members
        for table, rows in Report(scorer, fit, *names, family.phylum_of, labelled, mean_llr).tables().items():
            work.write(table, rows)

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
