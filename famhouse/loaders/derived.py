"""Tables that follow from several sources at once.

They are brought up to date inside each load and removal, so the order of loading makes no difference.
"""

from famhouse.core.console import counted, log
from famhouse.errors import UsageError
from famhouse.loaders.alignments.members import refresh_members
from famhouse.loaders.identifiers.genomes import refresh_genome_aliases
from famhouse.loaders.identifiers.resolve import refresh_links
from famhouse.loaders.proteins.entries import refresh_entries
from famhouse.loaders.proteins.protein_loader import check_genomes
from famhouse.schema.declare import declared, owner_column
from famhouse.store.damage import DERIVED
from famhouse.store.transaction import Transaction

# The table and column that hold each kind of name.
NAMES = {"alignment_rows": "alignment", "hierarchies": "hierarchy", "hmms": "library"}


def source_tables() -> set[str]:
    """The tables that hold what loaders write."""
    return {name for name in declared() if owner_column(name) == "source"} - DERIVED - {"loads"}


def refresh_derived(changes: Transaction, sources: list[str]) -> None:
    """Follow a change to `sources`, which were loaded, replaced or removed."""
    check_names(changes)
    refresh_entries(changes, sources)
    check_genomes(changes)
    refresh_genome_aliases(changes, sources)
    refresh_links(changes, sources)
    refresh_members(changes, sources)
    warn_of_stale_terms(changes)


def check_names(changes: Transaction) -> None:
    """Refuse a name that two sources claim, as an alignment and a hierarchy with sequences of its own can."""
    for table in sorted(NAMES.keys() & changes.changed_tables()):
        claims = f"select {NAMES[table]}, list(distinct source) as claims from store.{table} group by 1"
        for name, sources in changes.session.rows(f"from ({claims}) where len(claims) > 1"):
            raise UsageError(
                f"{' and '.join(sorted(sources))} would both give the {NAMES[table]} {name!r}: choose another --name"
            )


def warn_of_stale_terms(changes: Transaction) -> None:
    """Say so if a change of ontology leaves out annotations that were loaded before it."""
    if "terms" in changes.changed_tables():
        for source, count in changes.session.rows(
            "select source, count(*) from store.stale_terms group by 1 order by 1"
        ):
            log.warning(f"{source} uses {counted(count, 'GO term')} that the ontology does not: see load_problems")
