"""Joins UniProt's entries to the proteins of proteomes, and makes proteins of the entries that are left.

This is worked out again whenever either side changes, so FASTA and records give each protein once whichever came
first, and removing the FASTA leaves what the records alone would have given.
"""

from famhouse.core.sql import Sql
from famhouse.store.transaction import Transaction


def refresh_entries(changes: Transaction, sources: list[str]) -> None:
    """Give every UniProt source its rows of `proteins` and `links`, after a change to `sources`."""
    session, owners = changes.session, changes.manifest.owners("uniprot_entries")
    if not owners or not any(source.startswith(("proteome:", "uniprot:")) for source in sources):
        return
    session.execute("create or replace temp view proteomes as from store.proteins where source like 'proteome:%'")
    for table in ("entry_homes", "entry_matches", "entry_additions"):
        session.keep(table, Sql.beside(__file__, table))
    staged = {
        "proteins": changes.stage("proteins", Sql("from entry_additions")),
        "links": changes.stage("links", Sql.beside(__file__, "entry_links")),
    }
    for table, rows in staged.items():
        changes.revise(table, owners, [rows])
