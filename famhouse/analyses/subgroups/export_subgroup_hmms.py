"""`famhouse export subgroup-hmms`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from famhouse.analyses.subgroups.picks import OfSubgroups
from famhouse.queries.reports import Export
from famhouse.store.session import Session


@dataclass(frozen=True, kw_only=True)
class ExportSubgroupHmms(OfSubgroups, Export):
    """Write a profile HMM of each subgroup, in HMMER's text format."""

    dropouts: Annotated[bool, "Also write one for each group of dropouts."] = False

    def write(self, session: Session, path: Path) -> None:
        from famhouse.analyses.subgroups.models import model_of

        self.keep_rows(session)
        groups = session.rows(
            "select subgroup, list(aligned) from grouped where $dropouts or not is_dropout "
            "group by subgroup order by length(subgroup), subgroup",
            dropouts=self.dropouts,
        )
        with path.open("wb") as file, ThreadPoolExecutor(session.resources.threads) as pool:
            for hmm in pool.map(lambda group: model_of(*group), groups):
                hmm.write(file)
