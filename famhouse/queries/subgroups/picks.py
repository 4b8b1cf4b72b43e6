"""What `query representatives` and `export representatives` share."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from famhouse.core.console import log
from famhouse.core.options import Between, Command
from famhouse.core.sql import Sql
from famhouse.lookup import current_run
from famhouse.store.session import Session


class OfSubgroups(Command):
    """A report on one run of subgroups."""

    run: Annotated[str | None, "The subgroups run. Default: the current one."] = None
    alignment: Annotated[str | None, "Instead of --run, the alignment or cluster whose current run to take."] = None

    def chosen_run(self, session: Session) -> str:
        return current_run(session, "subgroups", self.run, self.alignment)

    def grouped(self, session: Session) -> Sql:
        """The run's members, with their subgroups, rows and sequences."""
        return Sql.beside(__file__, "grouped_rows", run=self.chosen_run(session))


class Picks(OfSubgroups):
    """A panel of members to test."""

    n: Annotated[int, "How many to pick.", Between(1)] = 24
    labels: Annotated[Path | None, "A table of the characterised members: member and label."] = None
    column: Annotated[str | None, "Its column of labels. Default: label, function, path, or the first other."] = None

    def picks(self, session: Session) -> Sql:
        """A row for each pick, best first, with its sequence."""
        import numpy as np
        import pyarrow as pa

        from famhouse.methods.residues import encode_rows
        from famhouse.methods.similarity import nearest, pack
        from famhouse.methods.subgroups.representatives import is_full_length, pick_panel

        grouped = self.grouped(session)
        rows = session.arrays(
            grouped.within("select * exclude (sequence), length(sequence) as length from {} order by member")
        )
        members, codes = rows["member"], encode_rows(rows["aligned"].tolist())
        functions = self._functions(members.tolist())
        labels = np.unique(rows["subgroup"], return_inverse=True)[1]
        is_known = np.array([function is not None for function in functions])
        is_whole = is_full_length(codes, labels, rows["length"])
        picks = pick_panel(codes, labels, rows["is_dropout"], is_whole, is_known, self.n)
        if len(picks) < self.n:
            log.info(f"Only {len(picks)} of the {len(members):,} members are full-length and distinct")

        relatives, identity = [None] * len(picks), np.zeros(len(picks))
        if is_known.any():
            places, identity = nearest(pack(codes[picks]), pack(codes[is_known]))
            relatives = members[is_known][places].tolist()
        text = pa.string()
        picked = {"member": pa.array(members[picks], text), "nearest": pa.array(relatives, text), "identity": identity}
        return Sql.beside(__file__, "picks").using(
            grouped=grouped,
            picked=picked | {"rank": np.arange(1, len(picks) + 1)},
            functions={"member": members, "label": pa.array(functions, text)},
        )

    def _functions(self, members: list[str]) -> list[str | None]:
        from famhouse.formats.files import InputFile
        from famhouse.formats.labels import labels_of, read_labels

        if self.labels is None:
            return [None] * len(members)
        with TemporaryDirectory() as scratch:
            file = InputFile.of(self.labels, Path(scratch))
            labels = read_labels(file, self.column)
        if not any(functions := labels_of(members, labels)):
            raise file.error(None, f"none of its names, such as {min(labels)!r}, is a member, such as {members[0]!r}")
        if (absent := len(labels) - sum(function is not None for function in functions)) > 0:
            log.warning(f"{absent:,} of the {len(labels):,} names in {file.name} are not in the family")
        return functions
