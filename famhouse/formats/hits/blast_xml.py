"""BLAST's XML, in both versions: outfmt 5, which DIAMOND also writes, and outfmt 16.

Unless told to parse names, BLAST numbers the sequences (`Query_1`, `gnl|BL_ORD_ID|7`), and the real name is the
first word of the title.

The few tags that matter are picked out of the text, since an XML parser refuses real files: DIAMOND 2.1.3 leaves
each query's last hit unclosed, and the outputs of several jobs are often joined end to end.
"""

import re
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import unescape

from famhouse.formats.files import InputFile

_HSP = ("identity", "align-len", "evalue", "bit-score", "query-from", "query-to", "hit-from", "hit-to")
_NAMES = ("id", "def", "title", "query-ID", "query-id", "query-def", "query-title")
_TAG = re.compile(rf"<(?:Hsp_|Hit_|Iteration_|BlastOutput_)?({'|'.join(_HSP + _NAMES)}|/Hsp|Hit)>([^<]*)")
_END = re.compile(r"</Blast(?:Output2?|XML2)>\s*(?:<!--.*-->\s*)?\Z")
_NUMBERED = re.compile(r"(?:lcl\|)?(?:Query|Subject)_\d+|gnl\|BL_ORD_ID\|\d+|lcl\|\d+_\d+|unnamed")
_UNTITLED = ("", "No definition line", "unnamed protein product")
_QUOTES = {"&apos;": "'", "&quot;": '"'}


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
    query, query_id = "", ""
    hit: dict[str, str] = {}
    hsp: dict[str, str] = {}
    for line, text in _chunks(file):
        for match in _TAG.finditer(text):
            tag, value = match.groups()
            if tag in _HSP:
                hsp[tag] = value
            elif tag == "/Hsp":
                try:
                    subject = _name(hit["id"], hit.get("def") or hit.get("title", ""), False)
                    identical, length, evalue, bits, *spans = (float(hsp.pop(field)) for field in _HSP)
                    yield query, subject, 100 * identical / length, evalue, bits, *map(int, spans)
                except (KeyError, ValueError, ArithmeticError):
                    at = line + text.count("\n", 0, match.start())
                    raise file.error(at, "the HSP that ends here lacks a name, a score or a position") from None
            elif tag == "Hit":
                hit = {}
            elif tag in ("query-ID", "query-id"):
                query = query_id = _name(value, "", False)
            elif tag in ("query-def", "query-title"):
                query = _name(query_id, value, is_legacy)
            else:
                hit.setdefault(tag, value)


def _chunks(file: InputFile) -> Iterator[tuple[int, str]]:
    """The text in pieces that part no tag from its value, each with the line that it starts on."""
    line, rest = 1, ""
    with file.text() as text:
        while chunk := text.read(1 << 20):
            whole = rest + chunk
            end = max(whole.rfind("</"), 0)
            yield line, whole[:end]
            line, rest = line + whole.count("\n", 0, end), whole[end:]
    if not _END.match(rest):
        raise file.error(line + rest.rstrip().count("\n"), "the XML is cut short: its last tag is missing")


def _name(identifier: str, title: str, is_legacy: bool) -> str:
    identifier, title = identifier.strip(), title.strip()
    is_numbered = _NUMBERED.fullmatch(identifier) or (is_legacy and identifier.isdecimal())
    name = title.split()[0] if is_numbered and title not in _UNTITLED else identifier
    return unescape(name, _QUOTES) if "&" in name else name
