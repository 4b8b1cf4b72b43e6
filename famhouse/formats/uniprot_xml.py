"""UniProt's XML. It gives GO evidence as ECO identifiers, which are turned into the flat file's codes."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from famhouse.formats.blocks import MAX_RECORD_BYTES, read_chunks
from famhouse.formats.files import InputFile
from famhouse.formats.uniprot import Entry, ec_numbers

# The Gene Ontology's default mapping, and the terms that UniProt has used for IEA.
_CODES = {
    269: "EXP", 314: "IDA", 353: "IPI", 315: "IMP", 316: "IGI", 270: "IEP", 6056: "HTP", 7005: "HDA", 7001: "HMP",
    7003: "HGI", 7007: "HEP", 318: "IBA", 319: "IBD", 320: "IKR", 321: "IRD", 250: "ISS", 266: "ISO", 247: "ISA",
    255: "ISM", 317: "IGC", 245: "RCA", 304: "TAS", 303: "NAS", 305: "IC", 307: "ND", 501: "IEA", 7669: "IEA",
    203: "IEA", 256: "IEA", 265: "IEA", 322: "IEA", 323: "IEA", 363: "IEA", 366: "IEA", 7322: "IEA",
}  # fmt: skip
EVIDENCE_CODES = {f"ECO:{number:07d}": code for number, code in _CODES.items()}
_OPENING, _CLOSING = re.compile(rb"<entry(?=[\s>])[^>]*>"), b"</entry>"
_DEFAULT_NAMESPACE = re.compile(rb"""\sxmlns=["'][^"']*["']""")


def read_xml(file: InputFile) -> Iterator[Entry]:
    for line, text in _entry_texts(file):
        try:
            element = fromstring(text)
        except ParseError as error:
            cause = f"this is not well-formed XML ({str(error).partition(':')[0]})"
            raise file.error(line + error.position[0] - 1, cause) from None
        yield _entry(line, element)


def _entry_texts(file: InputFile) -> Iterator[tuple[int, bytes]]:
    """Each entry's line and text. Entries are parsed apart, so that pages of a download may be joined by `cat`."""
    line, rest = 1, b""
    for chunk in read_chunks(file):
        data, at = rest + chunk.encode(), 0
        while (opening := _OPENING.search(data, at)) and (end := data.find(_CLOSING, opening.end())) >= 0:
            line += data.count(b"\n", at, opening.start())
            yield line, _DEFAULT_NAMESPACE.sub(b"", opening[0]) + data[opening.end() : end] + _CLOSING
            at = end + len(_CLOSING)
            line += data.count(b"\n", opening.start(), at)
        if len(rest := data[at:]) > MAX_RECORD_BYTES:
            raise file.error(line, "no entry ends after this line")
    if _OPENING.search(rest) or b"</uniprot>" not in rest:
        raise file.error(line + rest.rstrip().count(b"\n"), "the XML is cut short here: fetch it again")


def _texts(element: Element, path: str) -> list[str]:
    return [found.text.strip() for found in element.iterfind(path) if found.text]


def _entry(line: int, element: Element) -> Entry:
    accession, *secondary = _texts(element, "accession") or [""]
    genes = [name for name in element.iterfind("gene/name") if name.get("type") != "synonym"]
    # Until 2008 a protein had plain names.
    names = _texts(element, "protein/*/fullName") or _texts(element, "protein/name")
    taxon = element.find("organism/dbReference[@type='NCBI Taxonomy']")
    taxid = "" if taxon is None else taxon.get("id", "")
    isoforms = element.iterfind("comment/isoform")
    entry = Entry(
        line=line,
        accession=accession,
        secondary_accessions=secondary,
        isoforms=[
            id for each in isoforms if each.find("sequence[@type='external']") is None for id in _texts(each, "id")
        ],
        entry_name=element.findtext("name"),
        is_reviewed=element.get("dataset") == "Swiss-Prot",
        description=names[0] if names else None,
        gene=genes[0].text if genes else None,
        other_names=[name.text for name in genes if name.text and name.get("type") != "primary"],
        taxid=int(taxid) if re.fullmatch(r"\d{1,9}", taxid) else None,
        organism=element.findtext("organism/name[@type='scientific']"),
        lineage="; ".join(_texts(element, "organism/lineage/taxon")) or None,
        keyword=_texts(element, "keyword"),
        ec=_texts(element, "protein//ecNumber") + ec_numbers(" ".join(names)),
        sequence="".join(element.findtext("sequence", "").split()),
    )
    for reference in element.findall("dbReference"):
        database, id, evidence = reference.get("type", ""), reference.get("id", ""), None
        if database == "GO":
            given = next((each.get("value", "") for each in reference if each.get("type") == "evidence"), "")
            evidence = EVIDENCE_CODES.get(given, given) if given.startswith("ECO:") else given.partition(":")[0]
        elif database == "EC":
            entry.ec.append(id)
        entry.refer(database, id, evidence or None)
    for feature in element.findall("feature"):
        if (location := feature.find("location")) is not None and len(location):
            ends = location[0].get("position"), location[-1].get("position")
            entry.add_feature(feature.get("type", ""), location.get("sequence"), *ends)
    return entry
