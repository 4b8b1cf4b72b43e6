"""Resolves the names that files use to the proteins of the warehouse."""

from famhouse.core.sql import Sql
from famhouse.store.transaction import Transaction


def refresh_links(changes: Transaction, sources: list[str]) -> None:
    """Resolve the mentions of `sources`, and everyone's if the proteins have changed."""
    session = changes.session
    changes.drop("links", set(sources) - changes.manifest.owners("uniprot_entries"))
    mentioning = changes.manifest.owners("mentions")
    if changes.changed_tables().isdisjoint({"proteins", "protein_aliases", "uniprot_entries"}):
        mentioning &= set(sources)
    if not mentioning:
        return
    session.execute(Sql.beside(__file__, "spellings"))
    session.keep("candidates", Sql.beside(__file__, "exact_candidates"), sources=sorted(mentioning))
    session.keep("wanted", Sql.beside(__file__, "unmatched_mentions"), sources=sorted(mentioning))
    # Working out every protein's other spellings is the costly part, and most files need none of it.
    if session.value("select count(*) from wanted"):
        session.execute(Sql.beside(__file__, "alias_candidates").within("insert into candidates {}"))
    links = changes.stage("links", Sql.beside(__file__, "links", sources=sorted(mentioning)))
    changes.revise("links", mentioning, [links])
