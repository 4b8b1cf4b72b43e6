from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from famhouse.queries.lines import write_records
from famhouse.queries.reports import Export
from famhouse.queries.subgroups.of_subgroups import OfSubgroups
from famhouse.store.session import Session


class ExportSubgroupAlignment(OfSubgroups, Export):
    """Write the family's alignment as FASTA, subgroup by subgroup. A header is `MEMBER subgroup=NAME DESCRIPTION`.

    It holds the match columns. A file that ends in .a3m holds the insertions too, in lower case.
    """

    subgroups: Annotated[Sequence[str], "Only these subgroups, without the columns that they leave empty."] = ()

    def write(self, session: Session, path: Path) -> None:
        from famhouse.methods.alignment import without_empty_columns

        chosen = self.chosen_subgroups(session, self.subgroups, with_dropouts=True)
        records = self.grouped(session).within(
            "select concat_ws(' ', member, 'subgroup=' || subgroup, description), if($is_a3m, a3m, aligned) from {} "
            "where subgroup in $chosen order by list_position($chosen, subgroup), not is_representative, member",
            chosen=chosen,
            is_a3m=".a3m" in path.name.lower(),
        )
        headers, rows = zip(*session.rows(records), strict=True)
        write_records(path, headers, without_empty_columns(rows) if self.subgroups else rows)
