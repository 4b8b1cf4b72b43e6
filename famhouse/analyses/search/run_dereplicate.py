from typing import Self

from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.lookup import require_any_genome
from famhouse.store.session import Session

BATCH = 20_000


class Dereplicate(Step):
    """Give each sequence a representative that is at least 90% identical to it over the whole of both.

    `run orthogroups` and `run clusters --representatives` run this themselves.
    """

    is_internal = True
    analysis = "dereplicate"
    version = 2
    outputs = ("representatives",)

    def bind(self, session: Session) -> Self:
        require_any_genome(session)
        return self

    def inputs(self) -> dict[str, Sql]:
        return self.scope_inputs()

    def rows(self) -> Sql:
        """The result: (digest, representative)."""
        return Sql("select * from store.representatives where run = $dereplication", dereplication=self.default_name)

    def compute(self, work: Work) -> None:
        import numpy as np

        from famhouse.methods.search.near_identical import representatives

        # The longest lead, so that a representative is not a fragment of its members.
        ranked = "select digest, length, row_number() over (order by length desc, digest) - 1 as rank"
        work.session.keep("ranked", self.scope().within(f"{ranked} from (select distinct digest, length from {{}})"))
        order = work.session.arrays("select digest, length from ranked order by rank")
        starts = np.concatenate([[0], np.cumsum(order["length"], dtype=np.int64)])
        residues = np.empty(starts[-1], np.uint8)
        view = residues.data
        cursor = work.session.execute("select rank, encode(sequence) from store.sequences join ranked using (digest)")
        while batch := cursor.fetchmany(BATCH):
            for rank, sequence in batch:
                view[starts[rank] : starts[rank + 1]] = sequence
        chosen = representatives(residues, starts)
        grouped = {"digest": order["digest"], "representative": order["digest"][chosen]}
        work.write(
            "representatives", Sql.beside(__file__, "representatives").using(chosen=self.scope(), grouped=grouped)
        )

    def summary(self, run: str) -> Sql:
        return Sql(
            "select count(*) as sequences, count(distinct representative) as representatives "
            "from store.representatives where run = $run",
            run=run,
        )
