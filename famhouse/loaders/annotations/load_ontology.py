from collections import defaultdict

from famhouse.core.sql import Sql
from famhouse.formats.term_lists import read_vocabulary
from famhouse.formats.vocabulary import Vocabulary
from famhouse.loaders.loader import Load, Loader


class LoadOntology(Loader):
    """Load vocabularies: OBO such as go-basic.obo, interpro2go, GO's taxon constraints, entry.list or keywlist."""

    kind = "ontology"

    def read(self, load: Load) -> None:
        vocabularies: dict[str, list[Vocabulary]] = defaultdict(list)
        for source, file in load.each_source(None, load.files()):
            vocabularies[source].append(read_vocabulary(file))
        for source, (whole, *others) in vocabularies.items():
            for other in others:
                whole.terms = other.terms | whole.terms
                whole.mappings |= other.mappings
                whole.rules |= other.rules
            _write(load, source, whole)

    def likeness(self) -> Sql:
        return Sql(
            "select source, term as key from store.terms union select source, term || go_term from store.term_mappings"
        )


def _write(load: Load, source: str, vocabulary: Vocabulary) -> None:
    if vocabulary.rules:
        load.spool("new_rows", dict.fromkeys(["term", "rule", "taxon"], "string"), vocabulary.rules)
        load.write("term_rules", Sql("from new_rows"), source)
    if vocabulary.mappings:
        load.spool("new_rows", {"term": "string", "go_term": "string"}, vocabulary.mappings)
        load.write("term_mappings", Sql("from new_rows"), source)
    if not (terms := vocabulary.terms.values()):
        return
    columns = {"term": "string", "name": "string", "aspect": "string", "is_obsolete": "bool"}
    load.spool("new_rows", columns, ((term.id, term.name, term.aspect, term.is_obsolete) for term in terms))
    load.write("terms", Sql("from new_rows"), source)

    load.spool("new_rows", {"old_term": "string", "terms": "string[]"}, vocabulary.replacements().items())
    load.write("term_replacements", Sql("select old_term, unnest(terms) as term from new_rows"), source)

    load.spool("new_rows", {"term": "string", "parents": "string[]", "above": "string[]"}, vocabulary.ancestors())
    pairs = "select term, parents, unnest(above) as ancestor from new_rows"
    load.write("term_ancestors", Sql(f"select *, list_contains(parents, ancestor) as is_parent from ({pairs})"), source)
    for term, parent in vocabulary.missing_parents():
        load.problem(source, vocabulary.file, term.line, "parent is not in the file", parent)
