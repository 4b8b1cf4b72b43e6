"""Reads proteins that are not to be loaded, and cleans them as a load would."""

import tempfile
from itertools import islice
from pathlib import Path

import pyarrow as pa

from famhouse.core.limits import MAX_LENGTH
from famhouse.core.sql import Sql
from famhouse.errors import DataError, InputError
from famhouse.formats.fasta import read_fasta
from famhouse.formats.files import InputFile
from famhouse.store.session import Session

# Whole proteomes are better loaded: their other proteins tell orthologues from paralogues.
MAX_SEQUENCES = 10_000
_NAMELESS = "select *, name as protein, null::varchar as gene, null::varchar as locus_tag from given"


def read_sequences(session: Session, path: Path) -> pa.Table:
    """(digest, name, length, sequence) of a FASTA file. The digests are negative, as no stored sequence's is."""
    with tempfile.TemporaryDirectory() as folder:
        file = InputFile.of(path, Path(folder))
        records = [
            record._asdict() | {"serial": serial}
            for serial, record in enumerate(islice(read_fasta(file), MAX_SEQUENCES + 1))
        ]
    if len(records) > MAX_SEQUENCES:
        raise DataError(f"{file.name} has over {MAX_SEQUENCES:,} sequences: use `famhouse load proteome`")
    given = pa.Table.from_pylist(records)
    examined = Sql.beside(__file__, "examine_proteins").using(raw_proteins=Sql(_NAMELESS))
    rows = session.arrow(Sql.beside(__file__, "unloaded", longest=MAX_LENGTH).using(given=given, examined=examined))
    for row in rows.filter(rows["fault"].is_valid()).to_pylist():
        raise InputError(file.name, row["line"], f"{row['name']} {row['fault']}")
    return rows.drop_columns(["line", "fault"])
