"""Paths and small helpers that tests share."""

import csv
import json
import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
CASES = ROOT / "tests" / "cases"
# For the tests of random histories. To try more: FAMHOUSE_HISTORIES=20 make test
SEEDS = range(int(os.environ.get("FAMHOUSE_HISTORIES", "1")))


def expected(case):
    """The right result for a file in `tests/cases`."""
    with (CASES / "EXPECTED.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return next(json.loads(row["expected_json"]) for row in rows if row["file"] == case)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, newline="")
    return path


def column(warehouse, query, **parameters):
    return [row[0] for row in warehouse.sql(query, **parameters).rows()]


def value(warehouse, query, **parameters):
    (only,) = column(warehouse, query, **parameters)
    return only


def with_positions(*proteomes):
    """Each proteome, and a GFF3 file of its genes in a row."""
    for proteome in proteomes:
        names = [line[1:].split()[0] for line in proteome.read_text().splitlines() if line.startswith(">")]
        lines = (f"c\t.\tCDS\t{500 * n + 1}\t{500 * n + 400}\t.\t+\t0\tID={name}\n" for n, name in enumerate(names))
        yield from (proteome, write(proteome.with_suffix(".gff"), "".join(lines)))
