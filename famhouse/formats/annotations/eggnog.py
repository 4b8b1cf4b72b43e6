"""eggNOG-mapper's `.emapper.annotations`, of versions 1 to 3, with or without its header. Its GO terms are IEA."""

import re
from collections.abc import Iterator
from functools import cache

from famhouse.formats.annotations.terms import NOTHING, Annotation, terms_in
from famhouse.formats.files import InputFile
from famhouse.formats.tables import Header, find_header, read_rows

# The header, or a row: a seed ortholog such as `511145.b0002`, its E-value and its score.
EGGNOG = re.compile(
    r"(?im)^\W*query(_name)?\W+seed_(eggnog_)?ortholog|^[^\t\n]+\t\d+\.[^\t\n]*[a-z][^\t\n]*(\t\d[\d.e+-]*){2}(\t[^\t\n]*){9}"
)
_KINDS = {
    **dict.fromkeys(["gos", "go_terms"], "go"),
    **dict.fromkeys(["kegg_ko", "kegg_kos"], "ko"),
    **dict.fromkeys(["kegg_pathway", "kegg_pathways"], "kegg_pathway"),
    **dict.fromkeys(["cog_category", "cog_functional_cat.", "cog_cat", "best_og_cat"], "cog_category"),
    **{"ec": "ec", "kegg_module": "kegg_module", "cazy": "cazy", "pfams": "pfam"},
}
# The columns of each version, with _ for those that are not read.
_FUNCTIONS = "gos ec kegg_ko kegg_pathway kegg_module _ _ _ _ cazy _"
_VERSIONS = {
    "1": "query _ _ _ _ gos kegg_ko _ _ _ _ cog_category _",
    "2.0": f"query _ _ _ _ _ {_FUNCTIONS} _ _ _ cog_category _",
    "2.0.2": f"query _ _ _ _ _ _ _ _ cog_category _ _ {_FUNCTIONS} pfams",
    "2.1": f"query _ _ _ _ _ cog_category _ _ {_FUNCTIONS} pfams",
    "3": f"query _ _ _ _ _ _ cog_category _ {_FUNCTIONS} pfams annotation_confidence",
}


def read_eggnog(file: InputFile) -> Iterator[Annotation]:
    header = _header(file)
    columns = [(at, _KINDS[name]) for at, name in enumerate(header.names) if name in _KINDS]
    query, has_coordinates = header.names.index("query"), "annotation_confidence" in header.names

    @cache
    def terms(kind: str, cell: str) -> list[tuple[str, str]]:
        if kind in ("pfam", "cazy"):
            names = (name.strip() for name in cell.split(",") if cell.lower() not in NOTHING)
            return [(kind, re.sub(r"_\d+_\d+$", "", name) if has_coordinates else name) for name in names]
        # Before 1.0 the column of KOs held pathways.
        return (kind == "ko" and terms_in(cell)) or terms_in(cell, kind) or []

    for line, cells in read_rows(file, header, by_program=True):
        if not (name := cells[query].strip('"')).startswith("#"):
            for at, its_kind in columns:
                for kind, term in terms(its_kind, cells[at].strip('"')):
                    yield line, name, kind, term, "IEA" if kind == "go" else None


def _header(file: InputFile) -> Header:
    if header := find_header(
        file, ["query", "seed_ortholog"], {"query_name": "query", "seed_eggnog_ortholog": "seed_ortholog"}
    ):
        # Version 2.0 heads 17 of its 22 columns.
        is_short = header.names[-1] == "bigg_reaction"
        return header._replace(names=header.names + _VERSIONS["2.0"].split()[17:] * is_short)
    with file.text() as text:
        line, cells = next((n, row.rstrip("\n").split("\t")) for n, row in enumerate(text, 1) if EGGNOG.match(row))
    # From 2.1, `--md5` adds a column.
    has_md5 = bool(re.fullmatch("[0-9a-f]{32}", cells[-1]))
    width = len(cells) - has_md5
    version = (
        "3" if re.fullmatch("[hml-]{13}", cells[width - 1]) else {13: "1", 21: "2.1", 22: "2.0", 24: "2.0.2"}.get(width)
    )
    if not version:
        raise file.error(line, f"no version of eggNOG-mapper writes {width} columns: put its header back")
    return Header(line - 1, "\t", _VERSIONS[version].split() + ["md5"] * has_md5)
