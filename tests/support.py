"""Paths and small helpers that tests share."""

import csv
import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
CASES = ROOT / "tests" / "cases"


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
