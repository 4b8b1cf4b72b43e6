"""Compares two snapshots: their proteins, their annotations, and the results of their current runs.

A file `facts_ANALYSIS.sql` says what the results of the run `$run` are, as rows of (genome, protein, item,
value). A result that belongs to no protein has a null genome and protein.
"""

import json
from pathlib import Path

from famhouse.core.sql import Sql
from famhouse.store.session import Session

_SAME_FACTS = {"hierarchy": "llr"}
# An input with one of these words in its name is a library to compare against.
_LIBRARY_WORDS = ("library", "hierarchy", "model", "hmm")


def changes_between(before: Session, after: Session, *, rows: bool) -> Sql:
    """A query, for the session `after`, of the changes or of their counts."""
    _bring(before, after, "proteins", Sql.beside(__file__, "proteins"))
    after.keep("pairs", Sql.beside(__file__, "pairs"))
    after.keep("changes", Sql.beside(__file__, "protein_changes"))
    _compare(before, after, Sql.beside(__file__, "annotations"), Sql.beside(__file__, "annotations"), "annotation")

    old_runs, new_runs = _current_runs(before), _current_runs(after)
    for analysis, target in sorted(old_runs.keys() | new_runs.keys()):
        file = f"facts_{_SAME_FACTS.get(analysis, analysis)}"
        if not Path(__file__).with_name(f"{file}.sql").exists():
            continue
        (old, old_basis), (new, new_basis) = (
            runs.get((analysis, target), ("", set())) for runs in (old_runs, new_runs)
        )
        if old and new:
            cause = ", ".join(sorted({cause for cause, _ in old_basis ^ new_basis})) or "the loaded file"
        else:
            cause = "the run is new" if new else "the run was removed"
        facts = Sql.beside(__file__, file, run=old), Sql.beside(__file__, file, run=new)
        _compare(before, after, *facts, f"{analysis} {target}".strip(), cause)
    if rows:
        return Sql("select * from changes order by subject <> 'protein', subject, genome, protein, item, change")
    return Sql(
        "select subject, change, count(*) as count from changes group by 1, 2 order by subject <> 'protein', 1, 2"
    )


def _bring(before: Session, after: Session, name: str, old: Sql, new: Sql | None = None) -> None:
    """Make `old_NAME` and `new_NAME` readable in one session."""
    after.register(f"old_{name}", before.arrow(old))
    after.keep(f"new_{name}", new or old)


def _compare(before: Session, after: Session, old: Sql, new: Sql, subject: str, cause: str | None = None) -> None:
    _bring(before, after, "facts", old, new)
    after.execute(Sql.beside(__file__, "fact_changes").within("insert into changes {}"), subject=subject, cause=cause)


def _current_runs(session: Session) -> dict[tuple[str, str], tuple[str, set[tuple[str, str]]]]:
    """By analysis and target: the current run, and as (cause, value) all that it and those upstream of it read."""
    ledger = {
        row[0]: row[1:]
        for row in session.rows("select run, analysis || version, parameters, inputs, upstream from store.runs")
    }

    def basis(run: str) -> set[tuple[str, str]]:
        if run not in ledger:
            return {("the loaded file", run)}
        version, parameters, inputs, upstream = ledger[run]
        own = {("the method's version", version), ("the parameters", parameters)}
        own |= {(_cause_of(label), digest) for label, digest in json.loads(inputs).items()}
        return own.union(*map(basis, json.loads(upstream)))

    current = session.rows(
        "select replace(analysis, 'orthogroups', 'clusters'), target, run from runs where is_current"
    )
    return {(analysis, target): (run, basis(run)) for analysis, target, run in current}


def _cause_of(label: str) -> str:
    """What a change in the input of this name is called, for a protein whose own sequence is the same."""
    if any(word in label.lower() for word in _LIBRARY_WORDS):
        return "the library"
    return "the other genomes" if label.startswith(("genomes", "sequences")) else f"the {label.removeprefix('the ')}"
