"""Writes the lines of a query, or sequences, as a text file."""

from collections.abc import Sequence
from pathlib import Path

from famhouse.core.sql import Sql
from famhouse.store.session import Session


def write_lines(session: Session, path: Path, header: Sequence[str], lines: Sql, footer: Sequence[str] = ()) -> None:
    """Write the one column of a query between a header and a footer, compressed if the name says so."""
    from xopen import xopen

    cursor = session.execute(lines)
    with xopen(path, "wt", encoding="utf-8", threads=0) as file:
        file.writelines(f"{line}\n" for line in header)
        while rows := cursor.fetchmany(100_000):
            file.writelines(f"{line}\n" for (line,) in rows)
        file.writelines(f"{line}\n" for line in footer)


def write_records(path: Path, names: Sequence[str], sequences: Sequence[str]) -> None:
    """Write FASTA, compressed if the name says so."""
    from xopen import xopen

    from famhouse.formats.fasta import write_fasta

    with xopen(path, "wt", encoding="utf-8", threads=0) as file:
        write_fasta(file, zip(names, sequences, strict=True))
