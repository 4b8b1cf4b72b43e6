from collections.abc import Sequence
from typing import Annotated, Self

from famhouse.analyses.go.learns_go import LearnsGo
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import require_among
from famhouse.store.releases import snapshot_at
from famhouse.store.session import Session


class EvaluateGo(LearnsGo):
    """Measure GO prediction on annotated proteins whose terms are held out, beside the baselines.

    Identical sequences share a fold. `consensus` is measured over its paper's grid too, and with
    `--method consensus` it alone is.
    """

    folds: Annotated[int, "The number of folds.", Between(2, 100)] = 10
    since: Annotated[
        str | None, "In place of folds: learn from this release or snapshot, and test on what was annotated since."
    ] = None
    held_out: Annotated[Sequence[str], "In place of folds: test on these genomes, and learn from the rest."] = ()
    bare: Annotated[bool, "Withhold the test proteins' features, as for a bare FASTA file."] = False
    shuffle: Annotated[bool, "A control: deal the training proteins' terms out among them at random."] = False

    analysis = "evaluate-go"
    version = 4
    outputs = ("go_metrics", "go_curves", "go_calibration", "go_grid")

    @property
    def all_kinds(self) -> list[str]:
        return self.kinds("consensus")

    def bind(self, session: Session) -> Self:
        if self.since is not None and self.held_out:
            raise UsageError("give --since or --held-out, not both")
        if self.since is not None:
            snapshot_at(session, self.since)
        step = super().bind(session)
        require_among(self.held_out, session.column(self.scope().within("select distinct genome from {}")))
        return step

    def compute(self, work: Work) -> None:
        from famhouse.analyses.go.evaluation import Design, evaluate

        evaluate(work, self, Design(self.folds, self.since, self.held_out, self.bare, self.shuffle))

    def summary(self, run: str) -> Sql:
        return Sql(
            "select * exclude (run) from go_metrics where run = $run "
            "order by list_position(['MF', 'BP', 'CC'], aspect), fmax desc, method",
            run=run,
        )
