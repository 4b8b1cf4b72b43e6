"""OBO 1.2 and 1.4: a header, then stanzas of `tag: value` lines. Only `[Term]` stanzas are read.

Kept are id, name, namespace, is_a, `relationship: part_of`, alt_id, is_obsolete and replaced_by. A `consider`
needs a curator's judgement, so it replaces nothing. GO's rules are kept too: the subset gocheck_do_not_annotate, taxon
constraints, and the groups of taxa that those name. A stanza that has only rules defines no term.
"""

import re

from famhouse.formats.files import InputFile
from famhouse.formats.vocabulary import Term, Vocabulary, taxon_of

ASPECTS = {"molecular_function": "MF", "biological_process": "BP", "cellular_component": "CC"}
_TRAILER = re.compile(r"(?:\s+\{[^{}]*=[^{}]*\})?(?:\s+!\s.*)?$")
_LISTS = {"is_a": "parents", "alt_id": "other_ids", "replaced_by": "replaced_by"}
_KEPT = {"id", "name", "namespace", "default-namespace", "relationship", "is_obsolete", *_LISTS}
_RULING = {"relationship", "property_value", "union_of", "subset"}
_CONSTRAINTS = dict.fromkeys(["RO:0002160", "RO:0002162", "only_in_taxon", "in_taxon"], "only")
_CONSTRAINTS |= dict.fromkeys(["RO:0002161", "never_in_taxon"], "never")


def is_obo(head: str) -> bool:
    return bool(re.search(r"^\s*(format-version:|\[Term\])", head, re.M))


def read_obo(file: InputFile) -> Vocabulary:
    terms: list[Term] = []
    vocabulary = Vocabulary(file)
    term, default_aspect, has_typedef, has_relations = None, None, False, False
    with file.text() as text:
        for line, content in enumerate(text, 1):
            tag, colon, value = content.strip().partition(":")
            if tag.startswith("[") and "]" in tag:
                has_typedef |= tag.startswith("[Typedef]")
                if term := Term("", line, aspect=default_aspect) if tag.startswith("[Term]") else None:
                    terms.append(term)
            elif terms and tag and not colon and not tag.startswith(("!", "#")):
                raise file.error(line, "this is not a line of `tag: value`: the file may be cut short")
            elif term and tag in _RULING and (rule := _rule(tag, value.split())):
                vocabulary.rules.add((taxon_of(term.id) or term.id, *rule))
            elif tag in _KEPT and (words := value.split()):
                has_relations |= tag == "relationship"
                if term:
                    _set(term, tag, value, words)
                elif tag == "default-namespace":
                    default_aspect = ASPECTS.get(words[0], words[0])
    if not terms:
        raise file.error(1, "the ontology has no [Term]")
    ruled = {term for term, _, _ in vocabulary.rules}
    for term in terms:
        if not term.id:
            raise file.error(term.line, "this [Term] has no id: the file may be cut short")
        if not taxon_of(term.id) and (term.aspect or term.is_obsolete or not (ruled and term.id.startswith("GO:"))):
            vocabulary.add(term)
    # A whole file ends by defining the relations that it used.
    if has_relations and not has_typedef and (missing := next(vocabulary.missing_parents(), None)):
        raise file.error(line, f"the file ends here without defining {missing[1]}: it is cut short, so fetch it again")
    return vocabulary


def _rule(tag: str, words: list[str]) -> tuple[str, str] | None:
    if tag == "subset":
        return ("uninformative", "") if words[:1] == ["gocheck_do_not_annotate"] else None
    rule, taxa = ("member", words) if tag == "union_of" else (_CONSTRAINTS.get("".join(words[:1])), words[1:])
    return (rule, taxon) if rule and (taxon := taxon_of("".join(taxa[:1]))) else None


def _set(term: Term, tag: str, value: str, words: list[str]) -> None:
    if tag in _LISTS:
        getattr(term, _LISTS[tag]).append(words[0])
    elif tag == "id":
        term.id = words[0]
    elif tag == "name":
        name = _TRAILER.sub("", value) if "{" in value or "!" in value else value
        term.name = re.sub(r"\\(.)", r"\1", name.strip())
    elif tag == "namespace":
        term.aspect = ASPECTS.get(words[0], words[0])
    elif tag == "is_obsolete":
        term.is_obsolete = words[0].lower() == "true"
    elif tag == "relationship" and words[0] in ("part_of", "BFO:0000050"):
        term.parents += words[1:2]
