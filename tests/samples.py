"""Other projects' ordinary files, in ../shared/formats, with what other readers count in them."""

import csv

import pytest

from famhouse.formats.files import InputFile
from tests.support import SHARED, write


def samples(*formats):
    """Test parameters (path, count, details), one for each file of these formats."""
    listing = SHARED / "formats" / "EXPECTED.tsv"
    if not listing.exists():
        return [pytest.param(None, None, None, marks=pytest.mark.shared)]
    with listing.open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["format"] in formats]
    return [
        pytest.param(
            listing.parent / row["file"],
            int(row["count"]),
            dict(detail.split("=", 1) for detail in row["details"].split(";")),
            id=row["file"],
            marks=pytest.mark.shared,
        )
        for row in rows
    ]


def saved(path, text):
    return InputFile.of(write(path, text))


def protein(random, length):
    """Random residues, which cannot be taken for DNA."""
    return "E" + "".join(random.choices("ACDEFGHIKLMNPQRSTVWY", k=length - 1))


def fasta(path, sequences):
    return write(path, "".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items()))


def rows(warehouse, query, **parameters):
    return warehouse.sql(query, **parameters).rows()


def problems(warehouse):
    return rows(warehouse, "select problem, detail from load_problems order by all")
