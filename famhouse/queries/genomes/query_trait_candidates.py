from collections.abc import Sequence
from typing import Annotated

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.queries.profiles.query_trait import Trait
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class TraitCandidates(Query):
    """The uncharacterised proteins of a genome that follow a trait, with their families and predicted functions.

    One row per protein, the strongest association first. It needs `run profiles --focus GENOME`; the families and
    the functions are there once `run families` and `run go` have covered the genome.
    """

    genome: Annotated[str, "The genome."]
    trait: Annotated[str, "The trait."]
    positive: Annotated[Sequence[str], "As for `query trait`: the values that mean having it."] = ()
    negative: Annotated[Sequence[str], "The values that mean lacking it."] = ()
    threshold: Annotated[float | None, "The least number that means having it."] = None
    p_value: Annotated[float, "The largest p-value. q_value allows for the number of tests.", Between(0, 1)] = 0.05

    def rows(self, session: Session) -> Sql:
        ranked = Trait(
            focus=self.genome,
            trait=self.trait,
            positive=self.positive,
            negative=self.negative,
            threshold=self.threshold,
        )
        query = Sql.beside(__file__, "trait_candidates", own_genome=self.genome, most=self.p_value)
        return query.using(ranked=ranked.rows(session))
