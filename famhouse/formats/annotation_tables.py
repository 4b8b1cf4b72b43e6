"""Annotations in tables with a header, and how to tell them from those in `gaf.sql` and `interproscan.sql`.

eggNOG-mapper   `.emapper.annotations` of versions 1 and 2. Its GO terms are a program's, so they are IEA
plain           protein and term, and optionally kind, evidence, genome and qualifier (NOT). Without `kind`, the
                term's form tells it. A cell may list several identifiers, but a keyword is taken whole
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from famhouse.formats.files import InputFile
from famhouse.formats.tables import column_name, find_header, read_rows, read_table

_SYNONYMS = (
    dict.fromkeys(["protein_id", "accession", "entry", "query", "gene_id", "gene", "id"], "protein")
    | dict.fromkeys(["term_id", "go_id", "go", "go_term", "go_terms"], "term")
    | {"evidence_code": "evidence", "type": "kind"}
)
_FORMS = {
    "go": re.compile(r"(GO)[:_](\d{7})", re.I),
    "interpro": re.compile(r"(?:InterPro:)?(IPR\d{6})", re.I),
    "ec": re.compile(r"(?:EC[: ]?)?(\d(?:\.(?:n?\d+|-)){3})", re.I),
    "ko": re.compile(r"(?:ko:)?(K\d{5})", re.I),
    "pfam": re.compile(r"(PF\d{5})(?:\.\d+)?", re.I),
    "keyword": re.compile(r"(KW-\d{4})", re.I),
}
_EGGNOG_KINDS = {
    "gos": "go",
    "go_terms": "go",
    "ec": "ec",
    "kegg_ko": "ko",
    "kegg_kos": "ko",
    "kegg_module": "kegg_module",
    "kegg_pathway": "kegg_pathway",
    "cazy": "cazy",
    "pfams": "pfam",
    "cog_category": "cog_category",
    "cog_functional_cat.": "cog_category",
}
_ROWS = {
    "gaf": re.compile(r"([^\t]*\t){4}GO:\d+(\t[^\t]*){3}\t[PFC]\t"),
    "interproscan": re.compile(r"[^\t]+\t[\w-]+\t\d[^\t]*\t([^\t]*\t){3}(\d[^\t]*\t){2}[^\t]*\t[T?]\t"),
}
_DATA = re.compile(r"\t(GO:)?\d[\d.e+]*\t", re.I)
_NOTHING = {"", "-", "na", "n/a", "nan", "null"}

# Line, protein's name, genome, kind, term, evidence, and whether it says NOT.
Annotation = tuple[int, str, str | None, str, str, str | None, bool]


class Layout(NamedTuple):
    """A file's format. GAF and InterProScan have a `delimiter` only if a spreadsheet has saved them again."""

    format: str
    first_line: int = 1
    delimiter: str | None = None


def layout_of(file: InputFile) -> Layout:
    head = file.head()
    lines = head.split("\n")
    for delimiter in (None, "\t", ",", ";"):
        rows = ["\t".join(next(csv.reader([line], delimiter=delimiter))) for line in lines] if delimiter else lines
        for format, row in _ROWS.items():
            if any(map(row.match, rows)) and (delimiter or not re.search(r'(^|\t)"[^\t]*"\t', head)):
                # What stands above the first row of data, such as a title or a header, has no number in it.
                return Layout(format, next(n for n, text in enumerate(rows, 1) if _DATA.search(text)), delimiter)
    if re.search(r"^!\s*gaf-version", head, re.M | re.I):
        return Layout("gaf")
    if re.search(r"^\W*query(_name)?\W+seed_(eggnog_)?ortholog", head, re.M | re.I):
        return Layout("eggnog")
    if find_header(file, ["protein", "term"], _SYNONYMS):
        return Layout("plain")
    raise file.error(
        1, "this is not GAF, InterProScan's TSV, eggNOG-mapper's table, or a table with the columns protein and term"
    )


def tabbed_lines(file: InputFile, delimiter: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a table that a spreadsheet saved, as its program wrote them."""
    with file.text() as text:
        reader = csv.reader(text, delimiter=delimiter)
        for cells in reader:
            if any("\n" in cell and delimiter in cell for cell in cells):
                raise file.error(reader.line_num, "a quotation mark above this line is never closed")
            yield reader.line_num, "\t".join(cell.replace("\t", " ") for cell in cells)


def read_eggnog(file: InputFile) -> Iterator[Annotation]:
    for line, row in read_table(file, ["query"], {"query_name": "query"}, by_program=True):
        if row["query"].startswith("#"):
            continue
        for heading, kind in _EGGNOG_KINDS.items():
            if (cell := row.get(heading, "").strip('"')).lower() not in _NOTHING:
                for term in cell if kind == "cog_category" else cell.split(","):
                    term, evidence = term.strip().removeprefix("ko:"), "IEA" if kind == "go" else None
                    yield line, row["query"], None, kind, term, evidence, False


def read_plain(file: InputFile) -> Iterator[Annotation]:
    header = find_header(file, ["protein", "term"], _SYNONYMS)
    assert header, "`layout_of` has found one"
    # A column that the table lacks reads the empty cell that is added to each row.
    place = defaultdict(lambda: -1, {name: at for at, name in enumerate(header.names)})
    protein, genome = place["protein"], place["genome"]
    statement = itemgetter(place["kind"], place["term"], place["evidence"], place["qualifier"])
    # A table says a few thousand things many times over.
    known: dict[tuple[str, ...], list[tuple[str, str, str | None, bool]]] = {}
    for line, cells in read_rows(file, header):
        cells.append("")
        if (meanings := known.get(said := statement(cells))) is None:
            kind, cell, evidence, qualifier = said
            how = (None if evidence.lower() in _NOTHING else evidence, bool(re.search(r"\bnot\b", qualifier, re.I)))
            meanings = known[said] = [(*term, *how) for term in _terms(file, line, column_name(kind), cell)]
        for meaning in meanings:
            yield line, cells[protein], cells[genome] or None, *meaning


def _terms(file: InputFile, line: int, kind: str, cell: str) -> list[tuple[str, str]]:
    """A cell's (kind, term) pairs, each term in its usual spelling."""
    if cell.lower() in _NOTHING:
        return []
    forms = {name: form for name, form in _FORMS.items() if kind in ("", name)}
    found = []
    for part in filter(None, map(str.strip, re.split(r"[,;|]|\s+(?=[A-Za-z])", cell))):
        matches = ((name, match) for name, form in forms.items() if (match := form.fullmatch(part)))
        if (first := next(matches, None)) is None:
            if not kind:
                raise file.error(line, f"the kind of the term {cell!r} is not plain: add a column `kind`")
            return [(kind, cell)]
        term = ":".join(first[1].groups())
        found.append((first[0], term.lower() if first[0] == "ec" else term.upper()))
    return found or [(kind, cell)] * bool(kind)
