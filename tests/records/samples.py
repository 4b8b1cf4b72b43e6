"""Small files for the tests of loading, and the shared files' expected counts."""

import csv
import textwrap

import pytest

from tests.support import SHARED

FORMATS = SHARED / "formats"
RESIDUES = "ACDEFGHIKLMNPQRSTVWY"


def counted_files(*formats):
    """(path, count, details) of other projects' test files, as parameters."""
    if not FORMATS.is_dir():
        return [pytest.param(None, 0, {}, marks=pytest.mark.shared)]
    with (FORMATS / "EXPECTED.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["format"] in formats]
    return [
        pytest.param(
            FORMATS / row["file"],
            int(row["count"]),
            {
                name: int(text) if text.isdigit() else text
                for name, text in (detail.split("=") for detail in row["details"].split(";"))
            },
            id=row["file"],
            marks=pytest.mark.shared,
        )
        for row in rows
    ]


def flat_entry(accession, sequence, *, name=None, gene=None, organism=("Exemplum fictum", 32644), lines=()):
    """One entry of a flat file."""
    return "\n".join(
        [
            f"ID   {name or accession + '_EXEMP'}     Reviewed;   {len(sequence)} AA.",
            f"AC   {accession};",
            "DE   RecName: Full=Demo protein;",
            *([f"GN   Name={gene};"] if gene else []),
            f"OS   {organism[0]}.",
            f"OX   NCBI_TaxID={organism[1]};",
            *lines,
            f"SQ   SEQUENCE   {len(sequence)} AA;",
            *(f"     {' '.join(textwrap.wrap(part, 10))}" for part in textwrap.wrap(sequence, 60)),
            "//\n",
        ]
    )


def go_line(number, evidence="IDA"):
    return f"DR   GO; GO:{number:07d}; F:demo; {evidence}:UniProtKB."


def gaf_row(object, term, *, symbol="", qualifier="enables", evidence="IDA", taxon=32644, form=""):
    cells = ["DB", object, symbol, qualifier, f"GO:{term:07d}", "PMID:1", evidence, "", "F", "", "", "protein"]
    return "\t".join([*cells, f"taxon:{taxon}", "20240101", "DB", "", form]) + "\n"


def rows(warehouse, query, **parameters):
    return sorted(warehouse.sql(query, **parameters).rows(), key=repr)


def problems(warehouse):
    return rows(warehouse, "select problem, detail from load_problems")


def stored_bytes(warehouse, table="*"):
    return sum(path.stat().st_size for path in warehouse.path.glob(f"data/{table}/*"))
