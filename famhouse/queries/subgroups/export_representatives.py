from pathlib import Path

from famhouse.queries.reports import Export
from famhouse.queries.subgroups.picks import Picks
from famhouse.store.session import Session


class ExportRepresentatives(Picks, Export):
    """Write the picks of `query representatives` as FASTA, without gaps."""

    def write(self, session: Session, path: Path) -> None:
        from famhouse.formats.fasta import write_fasta

        header = "concat_ws(' ', member, 'subgroup=' || subgroup, 'nearest=' || nearest_characterised)"
        records = session.rows(self.picks(session).within(f"select {header}, sequence from {{}} order by rank"))
        with path.open("w", encoding="utf-8") as file:
            write_fasta(file, records)
