"""A UniProt entry, as all of UniProt's formats give it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa

# Cross-references that name this one protein, and that other files use for it.
NAMING_DATABASES = ("RefSeq", "SGD", "PomBase")
EC_NUMBER = r"\d\.(?:\d+|-)\.(?:\d+|-)\.(?:n?\d+|-)"

_TEXTS = ["accession", "entry_name", "description", "gene", "organism", "lineage", "sequence"]
_LISTS = ["secondary_accessions", "isoforms", "other_names", "go", "go_evidence", "interpro", "keyword", "ec"]
SCHEMA = pa.schema(
    [("line", pa.int64()), ("taxid", pa.int64()), ("is_reviewed", pa.bool_())]
    + [(name, pa.string()) for name in _TEXTS]
    + [(name, pa.list_(pa.string())) for name in _LISTS]
)


@dataclass(kw_only=True)
class Entry:
    """One row of `SCHEMA`.

    `gene` is the first gene's name, or else its locus tag, as in UniProt's FASTA. `other_names` are locus tags and
    identifiers in `NAMING_DATABASES`. `lineage` is joined by `; `, and `go_evidence` runs parallel to `go`.
    """

    line: int | None
    accession: str
    entry_name: str | None = None
    is_reviewed: bool | None = None
    description: str | None = None
    gene: str | None = None
    taxid: int | None = None
    organism: str | None = None
    lineage: str | None = None
    sequence: str | None = None
    secondary_accessions: list[str] = field(default_factory=list)
    isoforms: list[str] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)
    go: list[str] = field(default_factory=list)
    go_evidence: list[str | None] = field(default_factory=list)
    interpro: list[str] = field(default_factory=list)
    keyword: list[str] = field(default_factory=list)
    ec: list[str] = field(default_factory=list)

    def refer(self, database: str, id: str, evidence: str | None = None) -> None:
        """Keep a cross-reference, if it is of a kind that is kept."""
        if database == "GO":
            self.go.append(id)
            self.go_evidence.append(evidence)
        elif database == "InterPro":
            self.interpro.append(id)
        elif database in NAMING_DATABASES:
            self.other_names.append(id)


def ec_numbers(names: str) -> list[str]:
    """The EC numbers in a text such as `Lck (EC 2.7.10.2)`."""
    return re.findall(rf"\bEC[ =]({EC_NUMBER})", names)


def as_tables(entries: Iterable[Entry]) -> Iterator[pa.Table]:
    entries = iter(entries)
    while batch := [vars(entry) for entry in islice(entries, 10_000)]:
        yield pa.Table.from_pylist(batch, SCHEMA)
