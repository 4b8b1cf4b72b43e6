"""Finds the protein that a user means, and checks the names of genomes and clusters."""

from collections.abc import Collection

from famhouse.errors import UsageError, unknown
from famhouse.store.session import Session

_EXACT = "select genome, protein from store.proteins where protein = $name"
_BY_ACCESSION = """
    select genome, protein from store.proteins where $name in (accession, split_part(accession, '.', 1))
    union select genome, protein from store.aliases where alias = $name
"""
_BY_GENE = "select genome, protein from store.proteins where lower(gene) = lower($name)"


def find_protein(session: Session, name: str, genome: str | None = None) -> tuple[str, str]:
    """The (genome, protein) with this identifier, or else this accession, or else this gene symbol."""
    for query in (_EXACT, _BY_ACCESSION, _BY_GENE):
        found = sorted(row for row in session.rows(query, name=name) if genome in (None, row[0]))
        if len(found) == 1:
            return found[0][0], found[0][1]
        if found:
            some = ", ".join(f"{protein} in {where}" for where, protein in found[:4])
            remedy = "give its identifier" if genome else "add --genome, or give its identifier"
            raise UsageError(f"{name!r} fits {len(found)} proteins ({some}): {remedy}")
    raise UsageError(f"there is no protein {name!r}" + (f" in {genome}" if genome else ""))


def require_genomes(session: Session, names: Collection[str]) -> None:
    """Refuse a name that is neither a genome's nor a reference's."""
    known = session.column("select distinct genome from store.proteins") if names else []
    for name in sorted(set(names) - set(known)):
        raise unknown("genome", name, known)


def require_cluster(session: Session, run: str, name: str) -> None:
    """Refuse a name that is not that of a cluster of the run."""
    if not session.rows("from clusters where run = $run and cluster = $name limit 1", run=run, name=name):
        raise UsageError(f"there is no cluster {name!r} in {run}: the view `cluster_summary` lists them")
