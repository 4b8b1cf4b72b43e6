"""Finds the protein or the run that a user means, and checks the names of genomes and clusters."""

from collections.abc import Collection
from typing import Literal

from famhouse.errors import DataError, UsageError, unknown
from famhouse.store.session import Session

Kind = Literal["genome", "reference", "genome or reference"]
KINDS = ("genome", "reference")
# The values by which a trait says that a genome has it, or lacks it.
YES = ("yes", "y", "true", "t", "1", "1.0", "+", "present", "positive")
NO = ("no", "n", "false", "f", "0", "0.0", "-", "absent", "negative")

# What a list of names, as it is typed, must not be split within.
NAMES_WITH_COMMAS = """
    from (select genome as name from store.proteins union select run from runs union select value from traits)
    where contains(name, ',')
"""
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


def require_genomes(session: Session, names: Collection[str], kind: Kind = "genome or reference") -> None:
    """Refuse a name that is not that of a genome with proteins, or of a reference, as `kind` says."""
    if not names:
        return
    found = session.rows("select distinct genome, is_reference from store.proteins")
    require_among(names, [name for name, is_reference in found if kind != KINDS[not is_reference]], kind)


def require_among(names: Collection[str], known: Collection[str], kind: Kind = "genome") -> None:
    """Refuse a name that is not among the `known` genomes."""
    for name in sorted(set(names) - set(known)):
        raise unknown("genome" if kind != "reference" else kind, name, known, "Use `famhouse load proteome`.")


def require_any_genome(session: Session) -> None:
    """Refuse a warehouse that has no genome."""
    if not session.rows("from store.proteins where not is_reference limit 1"):
        raise DataError("the warehouse has no genomes yet: use `famhouse load proteome`")


def require_cluster(session: Session, run: str, name: str) -> None:
    """Refuse a name that is not that of a cluster of the run."""
    if not session.rows("from clusters where run = $run and cluster = $name limit 1", run=run, name=name):
        raise UsageError(f"there is no cluster {name!r} in {run}: the view `cluster_summary` lists them")


class NotRunError(DataError):
    """What was asked needs an analysis that has not been run."""


def current_run(session: Session, analysis: str, run: str | None = None, target: str | None = None) -> str:
    """`run` if it is a run of the analysis; without it, the latest current one, of `target` if that is given."""
    rows = session.rows(
        "select run, target from runs where analysis = $analysis order by is_current desc, snapshot desc",
        analysis=analysis,
    )
    names = [name for name, its_target in rows if run is not None or target in (None, its_target)]
    if not names:
        command = analysis.replace("-", " ", 1) if analysis.startswith("evaluate-") else f"run {analysis}"
        raise NotRunError(f"this needs `famhouse {command}`" + (f" for {target}" if target else "") + " first")
    if run is not None and run not in names:
        raise unknown(f"{analysis} run", run, names)
    return run or str(names[0])
