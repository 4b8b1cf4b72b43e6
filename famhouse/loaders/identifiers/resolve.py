"""Resolves the names that files use to the proteins of the warehouse."""

from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.store.transaction import Transaction

_BROKEN = """
    select source, count(distinct (name, scope, genome))
    from earlier
    anti join store.current_links using (source, name, scope, genome)
    where problem is null and source not in $loaded
    group by source
    order by source
"""


def refresh_links(changes: Transaction, sources: list[str]) -> None:
    """Resolve the mentions of `sources`, and everyone's if the proteins have changed."""
    changes.drop("links", set(sources) - changes.manifest.owners("uniprot_entries"))
    changes.drop("late_sequences", sources)
    mentioning = changes.manifest.owners("mentions")
    if changes.changed_tables().isdisjoint({"proteins", "protein_aliases", "uniprot_entries"}):
        mentioning &= set(sources)
    if mentioning:
        _resolve(changes, sorted(mentioning), sources)
    clusters = changes.manifest.owners("imported_clusters") | changes.manifest.owners("stale_clusters")
    if clusters and changes.changed_tables() & {"proteins", "links"}:
        changes.revise(
            "stale_clusters", clusters, [changes.stage("stale_clusters", Sql.beside(__file__, "stale_clusters"))]
        )


def _resolve(changes: Transaction, mentioning: list[str], loaded: list[str]) -> None:
    session = changes.session
    before = changes.rows_before("links")
    session.keep(
        "earlier", before.within("from {} where genome is not null and source in $sources"), sources=mentioning
    )
    has_history = bool(session.rows("from earlier limit 1"))
    session.execute(Sql.beside(__file__, "spellings"))
    session.keep("candidates", Sql.beside(__file__, "exact_candidates"), sources=mentioning)
    if has_history:
        session.execute(Sql.beside(__file__, "strays"))
    session.keep("wanted", Sql.beside(__file__, "unmatched_mentions"), sources=mentioning)
    # Working out every protein's other spellings is the costly part, and most files need none of it.
    if session.value("select count(*) from wanted"):
        session.execute(Sql.beside(__file__, "alias_candidates").within("insert into candidates {}"))
        if has_history:
            session.execute(Sql.beside(__file__, "strays"))
    changes.revise("links", mentioning, [changes.stage("links", Sql.beside(__file__, "links", sources=mentioning))])
    if not has_history:
        return
    for source, count in session.rows(_BROKEN, loaded=loaded):
        log.warning(f"This breaks {counted(count, 'link')} from {source} to proteins: see load_problems")
    if hit_sets := [source for source in mentioning if source.startswith("hits:") and source not in loaded]:
        late = Sql.beside(__file__, "late_sequences", hit_sets=hit_sets)
        changes.append(changes.stage("late_sequences", late.using(proteins_before=changes.rows_before("proteins"))))
