"""Tables that follow from several sources at once.

They are brought up to date inside each load and removal, so the order of loading makes no difference.
"""

from famhouse.loaders.entries import refresh_entries
from famhouse.loaders.load_ontology import warn_of_stale_terms
from famhouse.loaders.members import refresh_members
from famhouse.loaders.named import check_names
from famhouse.loaders.proteins import check_genomes
from famhouse.loaders.resolve import refresh_links
from famhouse.schema.declare import declared, owner_column
from famhouse.store.transaction import Transaction

DERIVED = {"links", "member_sequences"}


def source_tables() -> set[str]:
    """The tables that hold what loaders write."""
    return {name for name in declared() if owner_column(name) == "source"} - DERIVED - {"loads"}


def refresh_derived(changes: Transaction, sources: list[str]) -> None:
    """Follow a change to `sources`, which were loaded, replaced or removed."""
    check_names(changes)
    refresh_entries(changes, sources)
    check_genomes(changes)
    refresh_links(changes, sources)
    refresh_members(changes, sources)
    warn_of_stale_terms(changes)
