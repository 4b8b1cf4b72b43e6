from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

from famhouse.queries.reports import Export
from famhouse.queries.subgroups.picks import OfSubgroups
from famhouse.store.session import Session


class ExportSubgroupHmms(OfSubgroups, Export):
    """Write a profile HMM of each subgroup, in HMMER's text format."""

    dropouts: Annotated[bool, "Also write one for each group of dropouts."] = False

    def write(self, session: Session, path: Path) -> None:
        from famhouse.methods.alignment import model_of

        by_subgroup = (
            "select subgroup, list(aligned) from {} where $dropouts or not is_dropout "
            "group by subgroup order by length(subgroup), subgroup"
        )
        groups = session.rows(self.grouped(session).within(by_subgroup, dropouts=self.dropouts))
        with path.open("wb") as file, ThreadPoolExecutor(session.resources.threads) as pool:
            for hmm in pool.map(lambda group: model_of(*group), groups):
                hmm.write(file)
