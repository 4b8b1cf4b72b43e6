"""A UniProt entry, as all of UniProt's formats give it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa

from famhouse.formats.files import InputFile

# Cross-references that name this one protein, and that other files use for it.
NAMING_DATABASES = ("RefSeq", "SGD", "PomBase")
EC_NUMBER = r"\d\.(?:\d+|-)\.(?:\d+|-)\.(?:n?\d+|-)"

# The flat file's key for each name that XML or JSON gives a feature, where it is not that name in capitals.
_FEATURE_KEYS = {
    name: key
    for key, names in {
        "INIT_MET": "initiator methionine", "SIGNAL": "signal peptide", "PROPEP": "propeptide",
        "TRANSIT": "transit peptide", "TOPO_DOM": "topological domain", "CA_BIND": "calcium-binding region",
        "TRANSMEM": "transmembrane region, transmembrane", "INTRAMEM": "intramembrane region, intramembrane",
        "ZN_FING": "zinc finger region, zinc finger", "DNA_BIND": "dna-binding region, dna binding",
        "NP_BIND": "nucleotide phosphate-binding region", "REGION": "region of interest",
        "COILED": "coiled-coil region, coiled coil", "MOTIF": "short sequence motif",
        "COMPBIAS": "compositionally biased region, compositional bias", "ACT_SITE": "active site",
        "METAL": "metal ion-binding site", "BINDING": "binding site", "MOD_RES": "modified residue",
        "NON_STD": "non-standard amino acid, non-standard residue", "CROSSLNK": "cross-link",
        "LIPID": "lipid moiety-binding region, lipidation", "CARBOHYD": "glycosylation site, glycosylation",
        "DISULFID": "disulfide bond", "VAR_SEQ": "splice variant, alternative sequence",
        "VARIANT": "sequence variant, natural variant", "MUTAGEN": "mutagenesis site, mutagenesis",
        "UNSURE": "unsure residue, sequence uncertainty", "CONFLICT": "sequence conflict", "STRAND": "beta strand",
        "NON_CONS": "non-consecutive residues, non-adjacent residues", "NON_TER": "non-terminal residue",
    }.items()
    for name in names.split(", ")
}  # fmt: skip

_TEXTS = ["accession", "entry_name", "description", "gene", "organism", "lineage", "sequence"]
_LISTS = [
    "secondary_accessions",
    "isoforms",
    "other_names",
    "go",
    "go_evidence",
    "interpro",
    "keyword",
    "ec",
    "features",
]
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
    A feature is its key and location, as in `DOMAIN <1..30` or `MOD_RES P12345-2:5`.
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
    features: list[str] = field(default_factory=list)

    def add_feature(self, name: str, isoform: str | None, start: object, stop: object) -> None:
        """Keep a feature as the flat file writes it. A position that is not known is None."""
        key = _FEATURE_KEYS.get(name.lower()) or name.upper().replace(" ", "_")
        self.features.append(f"{key} {isoform + ':' if isoform else ''}{start or '?'}..{stop or '?'}")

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


def once_each(mapped: Iterable[tuple[str | None, Entry]]) -> Iterator[Entry]:
    """The entries, given with the name that UniProt's ID mapping found each by, if any. Several may find one."""
    found: dict[str, Entry] = {}
    for name, entry in mapped:
        if name:
            found.setdefault(entry.accession, entry).other_names.append(name)
        else:
            yield entry
    yield from found.values()


def as_tables(file: InputFile, entries: Iterable[Entry]) -> Iterator[pa.Table]:
    entries = iter(entries)
    while batch := [vars(entry) for entry in islice(entries, 1000)]:
        try:
            yield pa.Table.from_pylist(batch, SCHEMA)
        except (pa.ArrowTypeError, pa.ArrowInvalid, OverflowError) as error:
            raise file.error(batch[0]["line"], f"an entry from here on is not as UniProt writes it ({error})") from None
