"""What the header of a protein's FASTA record says of it.

UniProt    sp|P0A9X9|CSPA_ECOLI Cold shock protein CspA OS=Escherichia coli OX=83333 GN=cspA PE=1
RefSeq     NP_414542.1 thr operon leader peptide [Escherichia coli], perhaps as gi|1|ref|NP_414542.1|
Ensembl    AAM23318 pep chromosome:... gene:TTE0001 gene_symbol:DnaA description:...
Prodigal   contig_1 # 217 # 633 # -1 # ID=1_1;...
"""

import re
from typing import NamedTuple

UNIPROT_ACCESSION = r"(?:[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2})(?:-\d+)?"
_ACCESSION = re.compile(rf"{UNIPROT_ACCESSION}|[ANXYWZ]P_\d+(?:\.\d+)?|[A-Z]{{3}}\d{{5}}(?:\d\d)?(?:\.\d+)?")
_TAGGED = re.compile(r"(?:^|\|)(?:sp|tr|ref|gb|emb|dbj)\|([^|]+)")
_UNIPROT = re.compile(r"(.*?) ?OS=.*?(?: OX=(\d{1,9}))?(?: GN=(.*?))?(?: PE=\d)?(?: SV=\d+)?")
_ENSEMBL = re.compile(r"pep\b.*?(?: gene_symbol:(\S+))?(?: description:(.*?)(?: \[Source:.*)?)?")


class Header(NamedTuple):
    accession: str | None
    gene: str | None
    description: str | None
    taxid: int | None


def parse_header(name: str, rest: str) -> Header:
    """Whatever the header gives; the rest is None."""
    tagged = _TAGGED.search(name)
    accession = tagged[1] if tagged else name if _ACCESSION.fullmatch(name) else None
    if "OS=" in rest and (match := _UNIPROT.fullmatch(rest)):
        return Header(accession, match[3], match[1] or None, int(match[2]) if match[2] else None)
    if match := _ENSEMBL.fullmatch(rest):
        return Header(accession, match[1], match[2], None)
    if rest.startswith("# "):
        return Header(accession, None, None, None)
    return Header(accession, None, re.sub(r"\s+\[[^\[\]]*\]$", "", rest) or None, None)
