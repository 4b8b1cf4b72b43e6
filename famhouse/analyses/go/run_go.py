from typing import Annotated

from famhouse.analyses.go.learns_go import LearnsGo
from famhouse.analyses.go.reads_go import ReadsGo
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.store.session import Session


class Go(LearnsGo):
    """Predict GO terms for the proteins that have none, learning from the annotated proteins and references."""

    min_score: Annotated[float, "auto: terms that score less are not stored.", Between(0.01, 1)] = 0.1

    analysis = "go"
    version = 4
    outputs = ("go_scores", "go_bases", "go_genomes", "go_training", "go_weights", "go_clusters", "go_cluster_terms")

    def selections(self) -> dict[str, Sql]:
        return super().selections() | {"denied": Sql.beside(__file__, "denied")}

    def facts(self) -> Sql:
        return super().facts().within("from {} union all select 'denied', denied::varchar from denied")

    def upstream(self, session: Session) -> list[Step | str]:
        # As published, consensus clusters the queries with each other too.
        among_queries = super(ReadsGo, self).upstream(session) if self.method == "consensus" else []
        return [*among_queries, *super().upstream(session)]

    def needed_pairs(self) -> Sql:
        pairs = super().needed_pairs()
        if self.method == "auto":
            return pairs
        return Sql("from annotated union from others").using(
            annotated=pairs, others=super(ReadsGo, self).needed_pairs()
        )

    def compute(self, work: Work) -> None:
        from famhouse.analyses.go.predict import predict

        predict(work, self, self.min_score)

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
