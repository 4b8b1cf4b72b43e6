"""Terms in their usual spellings."""

import re

# Line, protein's name, kind, term and evidence.
Annotation = tuple[int, str, str, str, str | None]
NOTHING = {"", "-", "na", "n/a", "nan", "null"}

# For each kind: the ways of writing a term, and the way in which it is stored.
_FORMS = {
    kind: (re.compile(form, re.I), spelling)
    for kind, form, spelling in [
        ("go", r"GO[:_](\d{7})", "GO:{}"),
        ("interpro", r"(?:InterPro:)?IPR(\d{6})", "IPR{}"),
        ("ec", r"(?:EC[: ]?)?(\d(?:\.(?:n?\d+|-)){3})", "{}"),
        ("ko", r"(?:ko:)?K(\d{5})", "K{}"),
        ("pfam", r"PF(\d{5})(?:\.\d+)?", "PF{}"),
        ("keyword", r"KW-(\d{4})", "KW-{}"),
        ("cog", r"COG(\d{4})", "COG{}"),
        ("kegg_module", r"(?:md:)?M(\d{5})", "M{}"),
        ("kegg_pathway", r"(?:path:)?(?:ko|map)(\d{5})", "map{}"),
    ]
}


def terms_in(cell: str, kind: str = "") -> list[tuple[str, str]] | None:
    """A cell's (kind, term) pairs. Given no `kind`, the form of each term must tell it, or there is no answer."""
    if cell.lower() in NOTHING:
        return []
    if kind == "cog_category" and re.fullmatch(r"[A-Z][A-Z, ]*", cell):
        return [(kind, letter) for letter in re.findall("[A-Z]", cell)]
    found = []
    for part in filter(None, map(str.strip, re.split(r"[,;|]|\s+(?=[A-Za-z])", cell))):
        # KEGG's pathways are also written as bare numbers, and eggNOG-mapper 3 gives a COG for its category.
        part = f"map{part:0>5}" if kind == "kegg_pathway" and part.isdecimal() else part
        kinds = _FORMS if not kind else _FORMS.keys() & {kind.removesuffix("_category")}
        if not (fits := [(name, match) for name in kinds if (match := _FORMS[name][0].fullmatch(part))]):
            return _among_words(cell, kind) if kind else None
        found.append((fits[0][0], _FORMS[fits[0][0]][1].format(fits[0][1][1].lower())))
    return list(dict.fromkeys(found)) or [(kind, cell)] * bool(kind)


def _among_words(cell: str, kind: str) -> list[tuple[str, str]]:
    """The terms of a cell that is no list of identifiers: those in `ATP binding [GO:0005524]`, or else all of it."""
    return [(kind, term) for term in (re.findall(r"GO:\d{7}\b", cell) if kind == "go" else []) or [cell]]
