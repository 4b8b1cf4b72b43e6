"""What the header of a protein's FASTA record says of it.

UniProt    sp|P0A9X9|CSPA_ECOLI Cold shock protein CspA OS=Escherichia coli OX=83333 GN=cspA PE=1
UniRef     UniRef90_P0A9X9 Cold shock protein CspA n=5 Tax=Escherichia coli TaxID=562 RepID=CSPA_ECOLI
RefSeq     NP_414542.1 thr operon leader peptide [Escherichia coli], perhaps as gi|1|ref|NP_414542.1|
NCBI CDS   lcl|NC_000913.3_prot_NP_414542.1_1 [gene=thrL] [locus_tag=b0001] [protein=...] [protein_id=NP_414542.1]
Ensembl    AAM23318 pep chromosome:... gene:TTE0001 gene_symbol:DnaA description:...
PATRIC     fig|1457190.3.peg.1|AX25_00510| hypothetical protein [Listeria ivanovii WSLC3009 | 1457190.3]
SGD        YAL001C TFC3 SGDID:S000000001, Chr I from ..., Verified ORF, "Subunit of TFIIIC"
Datasets   NP_000537.3 TP53 [organism=Homo sapiens] [GeneID=7157] [isoform=a]
Pairs      AT1G01010.1 pacid=1 locus=AT1G01010 annot-version=TAIR10, as Phytozome, WormBase and gffread write
Prodigal   contig_1 # 217 # 633 # -1 # ID=1_1;...
Locus tag  PA0101 NP_248791.1 hypothetical protein, or HVO_0099A [D4GYU5] conserved hypothetical protein

Gene callers write their own bookkeeping, which names the gene but is no description:

MAKER          maker-scaf1-snap-gene-0.0-mRNA-1 protein AED:0.10 eAED:0.10 QI:0|0|0|1|1|1|2|0|90
funannotate    FUN_000001-T1 FUN_000001
TransDecoder   TRINITY_DN7_c0_g1_i1.p1 GENE.TRINITY_DN7_c0_g1_i1~~... ORF type:complete len:100 (+),score=9.1 ...
AUGUSTUS       g1.t1
"""

import re
from typing import Any

from famhouse.formats.proteomes.genes import Protein

UNIPROT_ACCESSION = r"(?:[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2})(?:-\d+)?"
_REFSEQ = r"[ANXYWZ]P_\d+(?:\.\d+)?"
_ACCESSION = re.compile(rf"{UNIPROT_ACCESSION}|{_REFSEQ}|(?:[A-Z]{{3}}\d{{5}}(?:\d\d)?|ENS[A-Z]*P\d{{11}})(?:\.\d+)?")
_TAGGED = re.compile(r"(?:^|\|)(?:sp|tr|ref|gb|emb|dbj|tpg|tpe|tpd)\|([^|]+)")
_SECOND_NAME = re.compile(rf"(?:({_REFSEQ})|\[({UNIPROT_ACCESSION})\])(?:\s+|$)")
_ENTRY_NAME = re.compile(r"^[A-Z0-9]{1,10}_[A-Z0-9]{2,5} ")
_UNIREF = re.compile(r"(.*) n=\d+ Tax=(.*) TaxID=(\d{1,9})? ?RepID=\S+")
_ENSEMBL = re.compile(r" (gene|gene_symbol|transcript):(\S+)")
_ENSEMBL_PLACE = re.compile(r"\w+:[^:\s]*:(\S+):(\d{1,12}):(\d{1,12}):(-?)1\b")
_PRODIGAL = re.compile(r"# (\d{1,12}) # (\d{1,12}) # (-?)1\b")
_PAIR = re.compile(r"([\w-]+)=(.*?)(?=[\s;|]+[\w-]+=|[\s;|]*$)")
_PAIRS = re.compile(r"[\s|]*[A-Za-z][\w-]*=")
_MAKER = re.compile(r'(?:protein\s*)?(?:Name:"(?:Similar to (?:\S+: )?)?(.*?)(?: \([^"]*\))?"\s*)?AED:')
_TRANSDECODER = re.compile(r"\btype:(?:complete|internal|[53]prime_partial)\b")
_ISOFORM = re.compile(r"(.+)-mRNA-\d+|(.*_\d+)-(?:T\d+|[RP][A-Z])|(.*g\d+)\.t\d+|(.*c\d+_g\d+)(?:_i\d+|::).*")
_BRACKETED = re.compile(r"\[(\w+)=(.*?)\](?= \[\w+=|$)")
_SGD = re.compile(r'(\S+) SGDID:(S\d+),[^"]*(?:"(.*)")?')
# A genus has a capital, unlike the `[acyl-carrier protein]` or `[ATP]` that ends some names.
_ORGANISM = re.compile(r"((?:\[?[A-Z][a-z]{2,}\]?|uncultured|synthetic)(?: .*?)?)(?: \| (\d{1,9})\.\d+)?\]")


def accession_of(name: str) -> str | None:
    tagged = _TAGGED.search(name)
    return tagged[1] if tagged else name if _ACCESSION.fullmatch(name) else None


def parse_header(line: int, name: str, rest: str, sequence: str) -> Protein:
    """A record, with whatever its header gives."""
    accession = accession_of(name)
    description, is_uniprot, tail = f" {rest}".replace("\xa0", " ").partition(" OS=")
    if is_uniprot and "AED:" not in tail:
        origin, _, gene = tail.partition(" PE=")[0].partition(" SV=")[0].partition(" GN=")
        organism, _, taxid = origin.partition(" OX=")
        description = description.strip() if "|" in name else _ENTRY_NAME.sub("", description.strip())
        return Protein(line, name, sequence, accession, gene or None, description or None, _taxid(taxid), organism)
    fields: dict[str, Any] = {"accession": accession} | _fields(name, rest, accession)
    if not accession and not fields.get("gene_id") and (isoform := _ISOFORM.fullmatch(name)):
        fields["gene_id"] = isoform[isoform.lastindex or 0]
    if (said := fields.get("description")) and (said in (name, fields.get("gene_id")) or said.lower() == said.upper()):
        del fields["description"]
    return Protein(line, name, sequence, **fields)


def _fields(name: str, rest: str, accession: str | None) -> dict[str, Any]:
    if not rest:
        return {}
    if rest.startswith("# "):
        place = _PRODIGAL.match(rest)
        return {"gene_id": name} | _place(name.rpartition("_")[0], *place.groups()) if place else {}
    if rest.startswith(("pep ", "pep:")):
        return _ensembl(rest)
    if (rest.startswith("[") or "[GeneID=" in rest) and (tags := dict(_BRACKETED.findall(rest))):
        return _ncbi(name, rest.partition("[")[0].strip(), tags) | {"accession": tags.get("protein_id", accession)}
    if name.startswith("UniRef") and (match := _UNIREF.fullmatch(rest)):
        said = {"description": match[1], "taxid": _taxid(match[3]), "organism": match[2]}
        return said | {"accession": name.partition("_")[2]}
    if "SGDID:" in rest and (match := _SGD.match(rest)):
        return {"gene": match[1], "description": match[3], "aliases": match[2]}
    if "AED:" in rest and (match := _MAKER.match(rest)):
        return {"description": match[1], "gene_id": re.sub(r"-(mRNA-\d+|[RP][A-Z]+)$", "", name)}
    if "type:" in rest and _TRANSDECODER.search(rest):
        return {}
    if _PAIRS.match(rest):
        tags = {key.lower(): value.strip('"') for key, value in _PAIR.findall(rest)}
        product = next(filter(None, map(tags.get, ("product", "gene_product", "description", "def"))), None)
        gene_id = next(filter(None, map(tags.get, ("gene_id", "gene", "locus", "parent"))), "").partition(",")[0]
        return {"description": product, "gene": tags.get("gene_name"), "gene_id": gene_id or None}
    if not accession and (match := _SECOND_NAME.match(rest)):
        accession, rest = match[1] or match[2], rest[match.end() :]
    description, taxid, organism = _less_organism(rest)
    return {"accession": accession, "description": description, "taxid": taxid, "organism": organism}


def _place(contig: str, start: str, stop: str, is_reverse: object) -> dict[str, Any]:
    return {"contig": contig, "start": int(start), "stop": int(stop), "strand": "-" if is_reverse else "+"}


def _ensembl(rest: str) -> dict[str, Any]:
    before, _, description = rest.partition(" description:")
    tags, place = dict(_ENSEMBL.findall(before)), _ENSEMBL_PLACE.search(before)
    return {
        "gene": tags.get("gene_symbol"),
        "description": description.partition(" [Source:")[0] or None,
        "aliases": tags.get("transcript"),
        "gene_id": tags.get("gene"),
        "locus_tag": tags.get("gene"),
    } | (_place(*place.groups()) if place else {})


def _ncbi(name: str, symbol: str, tags: dict[str, str]) -> dict[str, Any]:
    location, gene_id = tags.get("location", ""), re.search(r"GeneID:\d+", tags.get("db_xref", ""))
    bounds = sorted(re.findall(r"\d{1,12}", location), key=int) if ":" not in location else []
    contig = name.removeprefix("lcl|").partition("_prot_")[0]
    return {
        "gene": tags.get("gene") or symbol or None,
        "description": tags.get("protein"),
        "organism": tags.get("organism"),
        "references": tags.get("db_xref"),
        "gene_id": tags.get("locus_tag") or tags.get("GeneID") or (gene_id and gene_id[0]),
        "locus_tag": tags.get("locus_tag"),
    } | (_place(contig, bounds[0], bounds[-1], "complement" in location) if bounds else {})


def _less_organism(text: str) -> tuple[str | None, int | None, str | None]:
    description, _, tail = f" {text}".rpartition(" [")
    if not (match := _ORGANISM.fullmatch(tail)):
        return text or None, None, None
    # A protein that many species share names the taxon that holds them all.
    is_specific = " " in match[1] and not text.startswith("MULTISPECIES")
    return description.strip() or None, _taxid(match[2]), match[1] if is_specific else None


def _taxid(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
