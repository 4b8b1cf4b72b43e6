"""Plain tables of annotations.

Long      protein and term, and optionally kind, evidence, genome and qualifier (NOT). Without `kind`, the term's
          form tells it
Wide      protein, and a column for each kind: go, ec, ko and so on. So is UniProt's ID mapping
No header a protein and its terms, as goatools, topGO, KofamScan's `mapper` and BlastKOALA have them

A cell may list several identifiers, but a keyword is taken whole.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from famhouse.formats.annotations.terms import Annotation, terms_in
from famhouse.formats.files import InputFile, data_lines
from famhouse.formats.tables import Header, find_header

_SYNONYMS = dict.fromkeys(
    ["from", "protein_id", "accession", "entry", "query", "locus_tag", "gene_id", "gene", "id"], "protein"
) | {"term_id": "term", "evidence_code": "evidence", "type": "kind"}
# The headings of the columns that hold terms of one kind.
KINDS = {
    heading: kind
    for kind, headings in {
        "go": "go gos go_id go_ids go_term go_terms gene_ontology gene_ontology_ids gene_ontology_(go)",
        "ec": "ec ec_number ec_numbers",
        "ko": "ko kos kegg_ko kegg_kos",
        "interpro": "interpro",
        "pfam": "pfam pfams",
        "cog": "cog",
        "cog_category": "cog_category",
        "kegg_module": "kegg_module",
        "kegg_pathway": "kegg_pathway",
        "cazy": "cazy",
        "keyword": "keyword keywords",
    }.items()
    for heading in headings.split()
}
DESCRIBING = ("protein", "genome", "kind", "evidence", "qualifier")
HEADERLESS = re.compile(r"^[^\t\n]+\t(GO:\d{7}|K\d{5}|IPR\d{6}|PF\d{5})\b", re.M)


def plain_header(file: InputFile) -> Header | None:
    return find_header(file, ["protein"], _SYNONYMS, any_of=["term", *KINDS])


def read_headerless(file: InputFile) -> Iterator[Annotation]:
    for line, text in data_lines(file):
        name, *cells = map(str.strip, text.split("\t"))
        for cell in cells:
            if (terms := terms_in(cell)) is None:
                raise file.error(
                    line, f"{cell!r} is no term that its form tells: head the columns protein, term and kind"
                )
            yield from ((line, name, kind, term, None) for kind, term in terms)


@lru_cache(1 << 16)
def terms_under(heading: str, kind: str, cell: str) -> list[tuple[str, str]] | None:
    """The (kind, term) pairs in a cell of a column. `kind` is what its row says, if anything."""
    if heading in KINDS and KINDS[heading] in ("pfam", "cazy", "keyword"):
        # These are names, with `;` between as UniProt has them, and a keyword may hold a comma.
        parts = cell.split(";") if KINDS[heading] == "keyword" else re.split("[;,]", cell)
        return [term for part in parts for term in terms_in(part.strip(), KINDS[heading]) or ()]
    return terms_in(cell, KINDS.get(heading, kind))
