"""Tables exported from uniprot.org, with the headings of before 2022 or after. Only `Entry` is needed.

An export gives no evidence codes.
"""

import re
from collections.abc import Iterator

from famhouse.formats.files import InputFile
from famhouse.formats.tables import read_table
from famhouse.formats.uniprot import EC_NUMBER, NAMING_DATABASES, Entry, ec_numbers

_SYNONYMS = {
    "accession": "entry",
    "to": "entry",
    "status": "reviewed",
    "organism_id": "organism_(id)",
    "taxonomic_lineage_(all)": "taxonomic_lineage",
} | {f"cross-reference_({name.lower()})": name.lower() for name in ["InterPro", *NAMING_DATABASES]}


def read_tsv(file: InputFile) -> Iterator[tuple[str | None, Entry]]:
    """Each entry, with the name that it was mapped from."""
    for line, row in read_table(file, ["entry"], _SYNONYMS):
        names, taxid = row.get("protein_names", ""), row.get("organism_(id)", "")
        if taxid and not re.fullmatch(r"\d{1,9}(\.0*)?", taxid):
            raise file.error(line, f"the organism's ID {taxid!r} is not an NCBI taxon's number")
        sequence, length = "".join(row.get("sequence", "").split()), row.get("length", "")
        if sequence and length.isdecimal() and int(length) != len(sequence):
            raise file.error(line, f"the sequence has {len(sequence)} residues, not {length}: is it cut short?")
        loci = _words(row, "gene_names_(ordered_locus)") + _words(row, "gene_names_(orf)")
        go = " ".join(cell for heading, cell in row.items() if heading.startswith("gene_ontology"))
        go_terms = re.findall(r"GO:\d{7}", go)
        entry = Entry(
            line=line,
            accession=row["entry"],
            entry_name=row.get("entry_name") or None,
            is_reviewed={"reviewed": True, "unreviewed": False}.get(row.get("reviewed", "").lower()),
            description=re.split(r" \(| \[(?:Cleaved|Includes)", names)[0] or None,
            gene=next(iter(_words(row, "gene_names_(primary)") + _words(row, "gene_names") + loci), None),
            other_names=loci + [id for database in NAMING_DATABASES for id in _words(row, database.lower())],
            taxid=int(float(taxid)) if taxid else None,
            organism=row.get("organism") or None,
            lineage=re.sub(r" \([a-z ]+\)(?=,|$)", "", row.get("taxonomic_lineage", "")).replace(", ", "; ") or None,
            sequence=sequence or None,
            go=go_terms,
            go_evidence=[None] * len(go_terms),
            interpro=re.findall(r"IPR\d{6}", row.get("interpro", "")),
            keyword=[word for word in map(str.strip, row.get("keywords", "").split(";")) if word],
            ec=re.findall(EC_NUMBER, row.get("ec_number", "")) + ec_numbers(names),
        )
        yield row.get("from"), entry


def _words(row: dict[str, str], heading: str) -> list[str]:
    """A cell's names, less the isoforms that follow some in square brackets."""
    return [word for word in re.findall(r"[^\s;]+", row.get(heading, "")) if not word.startswith("[")]
