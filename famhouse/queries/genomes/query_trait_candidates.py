from typing import Annotated

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import unknown
from famhouse.lookup import NotRunError, choose_run, require_genomes
from famhouse.queries.reports import Query
from famhouse.store.session import Session

_SCORED = """
    select trait, arg_max(run, (is_current, snapshot))
    from (select distinct run, trait from store.trait_scores where genome = $genome)
    join runs using (run)
    group by trait
"""


class TraitCandidates(Query):
    """The uncharacterised proteins of a genome that follow a trait, with their families and predicted functions.

    One row per protein, the strongest association first. It needs `run profiles --focus GENOME`; the families and
    the functions are there once `run families` and `run go` have covered the genome.
    """

    genome: Annotated[str, "The genome."]
    trait: Annotated[str, "A yes/no trait."]
    p_value: Annotated[float, "The largest p-value. q_value allows for the number of tests.", Between(0, 1)] = 0.05

    def rows(self, session: Session) -> Sql:
        require_genomes(session, [self.genome])
        if not (runs := dict(session.rows(_SCORED, genome=self.genome))):
            raise NotRunError(
                f"this needs `famhouse run profiles --focus {self.genome}` first, and a yes/no trait from "
                "`famhouse load genomes`"
            )
        if self.trait not in runs:
            raise unknown("yes/no trait", self.trait, runs)
        return Sql.beside(__file__, "trait_candidates", run=choose_run(session, runs[self.trait]), **vars(self))
