"""BLAST's XML, in both versions: outfmt 5, which DIAMOND also writes, and outfmt 16.

Unless told to parse names, BLAST numbers the sequences (`Query_1`, `gnl|BL_ORD_ID|7`), and the real name is the
first word of the title.
"""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers.expat import ErrorString

from famhouse.formats.files import InputFile

_NUMBERED = re.compile(r"(?:lcl\|)?(?:Query|Subject)_\d+|gnl\|BL_ORD_ID\|\d+|lcl\|\d+_\d+|unnamed")
_UNTITLED = ("", "No definition line", "unnamed protein product")
_HSP = ("identity", "align-len", "evalue", "bit-score", "query-from", "query-to", "hit-from", "hit-to")
_NAMESPACE = "{http://www.ncbi.nlm.nih.gov}"


def is_xml(head: str) -> bool:
    return head.lstrip().startswith("<")


def read_blast_xml(file: InputFile) -> Iterator[tuple[Any, ...]]:
    """A row per HSP: query, subject, identity, E-value, bit score, and the two spans."""
    head = file.head()
    if not re.search(r"<Blast(Output|XML2)", head):
        raise file.error(1, "this XML is not BLAST's")
    if "<xi:include" in head:
        raise file.error(1, "this file only lists the files of outfmt 14: load those")
    # BLAST 2.2 numbered its queries with no prefix.
    is_legacy = bool(re.search(r"<BlastOutput_version>\w+ 2\.2\.", head))
    is_second = not re.search(r"<BlastOutput\s*>", head)
    prefix = _NAMESPACE if is_second else ""
    hit_tag, query = f"{prefix}Hit", {"id": "", "title": ""}
    query_tags = {f"{prefix}query-{part}": part for part in query} | {
        f"{level}_query-{tag}": part
        for level in ("BlastOutput", "Iteration")
        for tag, part in (("ID", "id"), ("def", "title"))
    }
    paths = ("*/*/{*}id", "*/*/{*}title") if is_second else ("Hit_id", "Hit_def")
    tags = [f"{prefix or 'Hsp_'}{tag}" for tag in _HSP]
    for element in _elements(file):
        if element.tag == hit_tag:
            subject = _name(*(element.findtext(path, "") for path in paths), False)
            name = _name(query["id"], query["title"], is_legacy)
            for hsp in element.iter(f"{prefix}Hsp"):
                try:
                    identical, length, evalue, bits, *spans = (float(hsp.findtext(tag, "")) for tag in tags)
                    yield name, subject, 100 * identical / length, evalue, bits, *map(int, spans)
                except (ValueError, ArithmeticError):
                    raise file.error(None, f"the hit of {name} on {subject} lacks a score or a position") from None
            element.clear()
        elif part := query_tags.get(element.tag):
            query |= {"title": "", part: element.text or ""}
        elif element.tag in ("Iteration", f"{prefix}BlastOutput2"):
            element.clear()


def _elements(file: InputFile) -> Iterator[Element]:
    parser: XMLPullParser[Any] = XMLPullParser()
    try:
        with file.text() as text:
            chunk = text.read(1 << 16).lstrip()
            while chunk:
                parser.feed(chunk)
                yield from (event[-1] for event in parser.read_events())
                chunk = text.read(1 << 16)
            parser.close()
    except ParseError as error:
        raise file.error(error.position[0], f"the XML is cut short or damaged ({ErrorString(error.code)})") from None


def _name(identifier: str, title: str, is_legacy: bool) -> str:
    identifier, title = identifier.strip(), title.strip()
    is_numbered = _NUMBERED.fullmatch(identifier) or (is_legacy and identifier.isdecimal())
    return title.split()[0] if is_numbered and title not in _UNTITLED else identifier
