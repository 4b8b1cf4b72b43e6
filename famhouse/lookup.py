"""Finds the protein or the run that a user means, and checks the names of genomes and clusters.

While a query, figure or export is answered, what it looks up here is noted in its `Question`. That is how each is
held to what its runs covered, with no code of its own.
"""

import shlex
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from famhouse.core.limits import MAX_LENGTH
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
_LIBRARIES = """
    select hierarchy, 'hierarchy' from store.hierarchies
    where not starts_with(source, 'run:') and alignment in (select alignment from store.alignment_rows)
    union
    select library, 'hmms' from store.hmms
    where not starts_with(source, 'run:') and library not in (select hierarchy from store.hierarchies)
    order by all
"""
_ALIGNMENTS = "select min(name) from store.sources where kind = 'alignment'"
_STATE = "select analysis, target, version is null, is_stale from runs where run = $run"
_TOO_LONG = "from store.proteins where genome = $genome and protein = $protein and length > $longest"
_CLUSTERED = "from clusters where run = $run and genome = $genome and protein = $protein"
_BY_GENE = "select genome, protein from store.proteins where lower(gene) = lower($name)"


class NotRunError(DataError):
    """What was asked needs an analysis that has not been run."""


class StaleRun(Exception):
    """A report chose a run whose inputs have changed, and must begin again on an earlier snapshot."""

    def __init__(self, run: str, fresh_until: int) -> None:
        self.run, self.fresh_until = run, fresh_until


@dataclass
class Question:
    """The runs that a report has chosen, and the genomes and (genome, protein) that its user has named.

    `heeded` are the runs whose staleness bears on the answer.
    """

    runs: list[str] = field(default_factory=list)
    heeded: list[str] = field(default_factory=list)
    genomes: set[str] = field(default_factory=set)
    proteins: set[tuple[str, str]] = field(default_factory=set)

    def check(self, session: Session) -> None:
        """Refuse what a run did not cover, since not analysed is not the same as none."""
        for run in self.runs if self.genomes else ():
            if not (covered := session.column("select genome from store.coverage where run = $run", run=run)):
                continue
            ((analysis, target, is_loaded, is_stale),) = session.rows(_STATE, run=run)
            remedy = "load clusters that have it" if is_loaded else f"use {how_to_run(session, analysis, target)}"
            if is_stale and not is_loaded:
                remedy = "it is stale, so use `famhouse update`"
            for genome in sorted(self.genomes - set(covered)):
                raise NotRunError(f"{run} does not cover {genome}: {remedy}")
            for genome, protein in sorted(self.proteins):
                names = {"run": run, "genome": genome, "protein": protein, "longest": MAX_LENGTH}
                if session.rows(_TOO_LONG, **names):
                    raise DataError(f"{protein} has over {MAX_LENGTH:,} residues, so {run} did not analyse it")
                if (is_loaded or analysis in serving_as("clusters")) and not session.rows(_CLUSTERED, **names):
                    remedy = (
                        remedy
                        if is_loaded or is_stale
                        else f"use `famhouse run search`, then `famhouse run {analysis}`"
                    )
                    raise NotRunError(f"{run} does not cover {protein} of {genome}: {remedy}")


def _note(session: Session, genomes: Collection[str], proteins: Collection[tuple[str, str]] = ()) -> None:
    if isinstance(question := session.question, Question):
        question.genomes.update(genomes)
        question.proteins.update(proteins)
        question.check(session)


def find_protein(session: Session, name: str, genome: str | None = None) -> tuple[str, str]:
    """The (genome, protein) with this identifier, or else this accession, or else this gene symbol."""
    for query in (_EXACT, _BY_ACCESSION, _BY_GENE):
        found = sorted(row for row in session.rows(query, name=name) if genome in (None, row[0]))
        if len(found) == 1:
            _note(session, [found[0][0]], found)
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
    _note(session, names)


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


def serving_as(analysis: str) -> list[str]:
    """The analyses whose runs will do where one of this is wanted. Orthogroups are clusters too."""
    return [analysis, "orthogroups"] if analysis == "clusters" else [analysis]


def libraries(session: Session) -> dict[str, str]:
    """What has been loaded to find domains by, each with the option of `run families` that names it."""
    return dict(session.rows(_LIBRARIES))


def how_to_run(session: Session, analysis: str, target: str | None = None) -> str:
    """The commands that give a run of an analysis, in backticks, with the options that they cannot do without."""
    words = analysis.split("-", 1) if analysis.startswith("evaluate-") else ["run", analysis]
    before = ""
    if words[1] == "families":
        fitting = {name: kind for name, kind in libraries(session).items() if words[0] == "run" or kind == "hierarchy"}
        if not fitting:
            fitting = {"pfam": "hmms"} if words[0] == "run" else {"scope": "hierarchy"}
            before = f"`famhouse fetch {min(fitting)}`, then "
        library = target or min(fitting)
        words += [f"--{fitting.get(library, 'hierarchy')}", library]
    elif words[1] == "subgroups":
        alignment = session.value(_ALIGNMENTS)
        words += ["--alignment", alignment] if alignment else ["--cluster", "CLUSTER"]
    elif words[1] == "go" and not session.rows("from terms where aspect = 'MF' limit 1"):
        before = "`famhouse fetch swissprot go`, then "
    return f"{before}`{shlex.join(['famhouse', *words])}`"


def current_run(
    session: Session, analysis: str, run: str | None = None, target: str | None = None, needs: str | None = None
) -> str:
    """`run` if it is a run of the analysis; without it, the latest current one, of `target` if that is given.

    If there is none, the message names the analysis's command, or the one that the caller `needs` instead.
    """
    rows = session.rows(
        "select run, target from runs where analysis in $analyses order by is_current desc, snapshot desc",
        analyses=serving_as(analysis),
    )
    names = [name for name, its_target in rows if run is not None or target in (None, its_target)]
    if not names:
        command = f"`famhouse {needs}`" if needs else how_to_run(session, analysis, target)
        raise NotRunError(f"this needs {command}" + (f" for {target}" if target else "") + " first")
    if run is not None and run not in names:
        raise unknown(f"{analysis} run", run, names)
    return choose_run(session, run or str(names[0]))


def choose_run(session: Session, run: str, afresh: Collection[str] = ()) -> str:
    """Note that a report reads a run. `afresh` names the inputs of the run that the report reads for itself."""
    if not isinstance(question := session.question, Question) or run in question.runs:
        return run
    question.runs.append(run)
    question.check(session)
    reasons = session.value("select stale_because from runs where run = $run", run=run) if afresh else None
    if not reasons or not set(reasons) <= {f"changed: {name}" for name in afresh}:
        question.heeded.append(run)
        for (fresh_until,) in session.rows("select fresh_until from store.stale_runs where run = $run", run=run):
            if fresh_until is None:
                raise NotRunError(f"{run} is stale, and the proteins that it read are gone: use `famhouse update`")
            if fresh_until < session.manifest.snapshot:
                raise StaleRun(run, fresh_until)
    return run
