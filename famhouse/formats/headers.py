"""What the header of a protein's FASTA record says of it.

UniProt    sp|P0A9X9|CSPA_ECOLI Cold shock protein CspA OS=Escherichia coli OX=83333 GN=cspA PE=1
UniRef     UniRef90_P0A9X9 Cold shock protein CspA n=5 Tax=Escherichia coli TaxID=562 RepID=CSPA_ECOLI
RefSeq     NP_414542.1 thr operon leader peptide [Escherichia coli], perhaps as gi|1|ref|NP_414542.1|
NCBI CDS   lcl|NC_000913.3_prot_NP_414542.1_1 [gene=thrL] [locus_tag=b0001] [protein=...] [protein_id=NP_414542.1]
Ensembl    AAM23318 pep chromosome:... gene:TTE0001 gene_symbol:DnaA description:...
PATRIC     fig|1457190.3.peg.1|AX25_00510| hypothetical protein [Listeria ivanovii WSLC3009 | 1457190.3]
SGD        YAL001C TFC3 SGDID:S000000001, Chr I from ..., Verified ORF, "Subunit of TFIIIC"
Prodigal   contig_1 # 217 # 633 # -1 # ID=1_1;...
Locus tag  PA0101 NP_248791.1 hypothetical protein, or HVO_0099A [D4GYU5] conserved hypothetical protein
"""

import re

UNIPROT_ACCESSION = r"(?:[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2})(?:-\d+)?"
_REFSEQ = r"[ANXYWZ]P_\d+(?:\.\d+)?"
_ACCESSION = re.compile(rf"{UNIPROT_ACCESSION}|{_REFSEQ}|(?:[A-Z]{{3}}\d{{5}}(?:\d\d)?|ENS[A-Z]*P\d{{11}})(?:\.\d+)?")
_TAGGED = re.compile(r"(?:^|\|)(?:sp|tr|ref|gb|emb|dbj|tpg|tpe|tpd)\|([^|]+)")
_SECOND_NAME = re.compile(rf"(?:({_REFSEQ})|\[({UNIPROT_ACCESSION})\])(?:\s+|$)")
_ENTRY_NAME = re.compile(r"^[A-Z0-9]{1,10}_[A-Z0-9]{2,5} ")
_UNIREF = re.compile(r"(.*) n=\d+ Tax=(.*) TaxID=(\d{1,9})? ?RepID=\S+")
_ENSEMBL = re.compile(r" (gene|gene_symbol):(\S+)")
_BRACKETED = re.compile(r"\[(\w+)=(.*?)\](?= \[\w+=|$)")
_SGD = re.compile(r'(\S+) SGDID:(S\d+),[^"]*(?:"(.*)")?')
# A genus has a capital, unlike the `[acyl-carrier protein]` or `[ATP]` that ends some names.
_ORGANISM = re.compile(r"((?:\[?[A-Z][a-z]{2,}\]?|uncultured|synthetic)(?: .*?)?)(?: \| (\d{1,9})\.\d+)?\]")

# Accession, gene, description, taxid, organism, and another name for the protein such as its locus tag.
Header = tuple[str | None, str | None, str | None, int | None, str | None, str | None]


def parse_header(name: str, rest: str) -> Header:
    """Whatever the header gives; the rest is None."""
    tagged = _TAGGED.search(name)
    accession = tagged[1] if tagged else name if _ACCESSION.fullmatch(name) else None
    description, is_uniprot, tail = f" {rest}".replace("\xa0", " ").partition(" OS=")
    if is_uniprot:
        origin, _, gene = tail.partition(" PE=")[0].partition(" SV=")[0].partition(" GN=")
        organism, _, taxid = origin.partition(" OX=")
        description = description.strip() if tagged else _ENTRY_NAME.sub("", description.strip())
        return accession, gene or None, description or None, _taxid(taxid), organism, None
    if not rest or rest.startswith("# "):
        return accession, None, None, None, None, None
    if rest.startswith(("pep ", "pep:")):
        place, _, description = rest.partition(" description:")
        tags = dict(_ENSEMBL.findall(place))
        return (
            accession,
            tags.get("gene_symbol"),
            description.partition(" [Source:")[0] or None,
            None,
            None,
            tags.get("gene"),
        )
    if rest.startswith("[") and (tags := dict(_BRACKETED.findall(rest))):
        accession = tags.get("protein_id", accession)
        return accession, tags.get("gene"), tags.get("protein"), None, tags.get("organism"), tags.get("locus_tag")
    if name.startswith("UniRef") and (match := _UNIREF.fullmatch(rest)):
        return name.partition("_")[2], None, match[1], _taxid(match[3]), match[2], None
    if "SGDID:" in rest and (match := _SGD.match(rest)):
        return accession, match[1], match[3], None, None, match[2]
    if not accession and (match := _SECOND_NAME.match(rest)):
        accession, rest = match[1] or match[2], rest[match.end() :]
    return (accession, None, *_less_organism(rest), None)


def _less_organism(text: str) -> tuple[str | None, int | None, str | None]:
    description, _, tail = f" {text}".rpartition(" [")
    if not (match := _ORGANISM.fullmatch(tail)):
        return text or None, None, None
    # A protein that many species share names the taxon that holds them all.
    is_specific = " " in match[1] and not text.startswith("MULTISPECIES")
    return description.strip() or None, _taxid(match[2]), match[1] if is_specific else None


def _taxid(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
