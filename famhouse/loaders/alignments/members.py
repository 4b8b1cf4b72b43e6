"""Finds the proteins that the rows of alignments are, or are pieces of.

A row belongs to every protein that has its whole sequence, or that holds it as a piece of 30 residues or more.
A shorter piece, or a row from which columns were trimmed, belongs to a protein only if it is named after it.
"""

from collections.abc import Iterator
from typing import Any

from famhouse.core.sql import Sql
from famhouse.store.session import Session
from famhouse.store.transaction import Transaction

_IDENTITY = "genome, protein, accession, digest"


def refresh_members(changes: Transaction, sources: list[str]) -> None:
    """Place the rows of `sources` in all the proteins, and everyone else's in the proteins that are new."""
    session, changed = changes.session, changes.changed_tables()
    # A run places the rows of its own alignments.
    loaded = {owner for owner in changes.manifest.owners("alignment_rows") if not owner.startswith("run:")}
    fresh = set(sources) if changed & {"alignment_rows", "member_sequences"} else set()
    changes.drop("member_sequences", fresh)
    if loaded & fresh and changes.manifest.tables.get("proteins"):
        session.keep("hosts", f"select {_IDENTITY} from store.proteins")
        _place(changes, loaded & fresh)
    if "proteins" in changed and (others := loaded - fresh):
        before = changes.rows_before("proteins").text
        now, then = f"select {_IDENTITY} from store.proteins", f"select {_IDENTITY} from ({before})"
        session.keep("hosts", f"{now} except {then}")
        # A protein that is loaded again in place of a damaged file seems new, but has its places still.
        session.keep("hosts_gone", f"({then} except {now}) union all from hosts")
        if session.value("select count(*) from store.member_sequences semi join hosts_gone using (genome, protein)"):
            kept = "from store.member_sequences anti join hosts_gone using (genome, protein) where source in $sources"
            changes.revise(
                "member_sequences", others, [changes.stage("member_sequences", Sql(kept, sources=sorted(others)))]
            )
        if session.value("select count(*) from hosts"):
            _place(changes, others)


def _place(changes: Transaction, sources: set[str]) -> None:
    """Add the places of some sources' rows in the proteins of the table `hosts`."""
    session = changes.session
    session.keep("pieces", Sql.beside(__file__, "member_pieces", sources=sorted(sources)))
    session.keep("host_sequences", "select digest, sequence from store.sequences semi join hosts using (digest)")
    session.keep("contained", Sql.beside(__file__, "contained_pieces"))
    session.keep("named", Sql.beside(__file__, "named_pieces"))
    names = ["source", "alignment", "member", "genome", "protein"]
    session.execute(
        f"create or replace temp table trimmed as select {', '.join(names)}, 0 as start, 0 as stop from named limit 0"
    )
    if found := list(_trimmed(session)):
        session.register("found", dict(zip([*names, "start", "stop"], zip(*found, strict=True), strict=True)))
        session.execute("insert into trimmed from found")
    changes.append(changes.stage("member_sequences", Sql.beside(__file__, "member_places")))


def _trimmed(session: Session) -> Iterator[tuple[Any, ...]]:
    """The rows that are named after a protein, and are that protein with residues left out."""
    for *key, piece, protein, start, stop in session.rows(
        "select source, alignment, member, genome, protein, piece, whole, named_start, named_stop "
        "from named where not contains(whole, piece)"
    ):
        if start and stop <= len(protein) and span_of(piece, protein[start - 1 : stop]):
            yield *key, start, stop
        elif span := span_of(piece, protein):
            yield *key, *span


def span_of(piece: str, protein: str) -> tuple[int, int] | None:
    """The first and last place, from 1, of the earliest stretch of `protein` that holds `piece` in order."""
    stop = 0
    for residue in piece:
        if not (stop := protein.find(residue, stop) + 1):
            return None
    start = stop
    for residue in reversed(piece):
        start = protein.rfind(residue, 0, start)
    return start + 1, stop
