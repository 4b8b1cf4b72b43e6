"""What is known of proteins, and the vocabularies that say it."""

from sqlalchemy import BigInteger, Boolean, Double, Integer, Text

from famhouse.schema.declare import column, key, table

table(
    "annotations",
    "Terms as their source gave them. `links` joins the names to proteins.",
    column("source", Text, "The source."),
    column("name", Text, "The protein's name in the source."),
    column("scope", Text, "The protein's genome, where it is known; else empty."),
    column("kind", Text, "`go`, `interpro`, `keyword`, `ec`, `ko` and so on."),
    column("term", Text, "The term's identifier."),
    column("evidence", Text, "The GO evidence code."),
    column("is_negated", Boolean, "Whether the source says NOT."),
)

table(
    "domain_matches",
    "Where signatures match proteins. `links` joins the names to proteins.",
    column("source", Text, "The source."),
    column("name", Text, "The protein's name in the source."),
    column("scope", Text, "The protein's genome, where it is known; else empty."),
    column("library", Text, "The member database, such as Pfam."),
    column("signature", Text, "The signature's accession."),
    column("start", Integer, "The first residue, from 1."),
    column("stop", Integer, "The last residue."),
    column("evalue", Double, "The match's E-value."),
    column("digest", BigInteger, "The digest of the sequence that was scanned."),
)

table(
    "terms",
    "The terms of GO, InterPro and UniProt's keywords.",
    key("source", Text, "The source."),
    key("term", Text, "The term's identifier."),
    column("name", Text, "Its name."),
    column("aspect", Text, "For GO, `MF`, `BP` or `CC`; otherwise the entry's type or category."),
    column("is_obsolete", Boolean, "Whether it has been withdrawn."),
)

table(
    "term_ancestors",
    "The closure of `is_a` and `part_of` within an aspect. A term is its own ancestor.",
    key("source", Text, "The source."),
    key("term", Text, "A term."),
    key("ancestor", Text, "The term itself, or one above it."),
    column("is_parent", Boolean, "Whether the ancestor is directly above the term."),
)

table(
    "term_mappings",
    "The GO terms that an InterPro entry or a keyword implies.",
    key("source", Text, "The source."),
    key("term", Text, "The InterPro entry or keyword."),
    key("go_term", Text, "A GO term that it implies."),
)

table(
    "term_rules",
    "What GO forbids in annotations.",
    key("source", Text, "The source."),
    key("term", Text, "A GO term; or for `member`, a group of taxa."),
    key("rule", Text, "`only` or `never` in a taxon, `uninformative` as a direct annotation, or `member` of a group."),
    key("taxon", Text, "An NCBI taxon or a group; empty for `uninformative`."),
)

table(
    "qualified_annotations",
    "The annotations that a source gives only with a relation such as contributes_to, which claims less than the term.",
    column("source", Text, "The source."),
    column("name", Text, "The protein's name in the source."),
    column("scope", Text, "The protein's genome, where it is known; else empty."),
    column("term", Text, "The GO term."),
)

table(
    "term_replacements",
    "The terms in use that stand for an alternative identifier or an obsolete term.",
    key("source", Text, "The source."),
    key("old_term", Text, "An alternative identifier, or an obsolete term."),
    key("term", Text, "A term in use."),
)

table(
    "term_mentions",
    "Where a source first uses each GO term, for the report of those that the ontology lacks.",
    key("source", Text, "The source."),
    key("term", Text, "The term, as the source gave it."),
    column("file", Text, "The file."),
    column("line", BigInteger, "The line."),
)
