"""Compares two snapshots: their proteins, their annotations, and the results of their current runs.

A file `facts_ANALYSIS.sql` says what the results of the run `$run` are, as rows of (genome, protein, item,
value). A result that belongs to no protein has a null genome and protein.
"""

import json
from pathlib import Path
from typing import Any

from famhouse.core.sql import Sql
from famhouse.store.session import Session

_RUNS = """
    select analysis, target, run, runs.parameters, runs.version, inputs, upstream
    from runs left join store.runs as ledger using (run, analysis, target)
    where runs.is_current
"""
_SAME_FACTS = {"hierarchy": "llr"}
# An input with one of these words in its name is a library to compare against.
_LIBRARY_WORDS = ("library", "hierarchy", "model", "hmm")


def changes_between(before: Session, after: Session, *, rows: bool) -> Sql:
    """A query, for the session `after`, of the changes or of their counts."""
    _bring(before, after, "proteins", Sql.beside(__file__, "proteins"))
    after.keep("pairs", Sql.beside(__file__, "pairs"))
    after.keep("changes", Sql.beside(__file__, "protein_changes"))
    _compare(before, after, Sql.beside(__file__, "annotations"), Sql.beside(__file__, "annotations"), "annotation")

    old_runs, new_runs = ({(row[0], row[1]): row[2:] for row in side.rows(_RUNS)} for side in (before, after))
    for analysis, target in sorted(old_runs.keys() | new_runs.keys()):
        file = f"facts_{_SAME_FACTS.get(analysis, analysis)}"
        if Path(__file__).with_name(f"{file}.sql").exists():
            old, new = old_runs.get((analysis, target)), new_runs.get((analysis, target))
            facts = (Sql.beside(__file__, file, run=run[0] if run else "") for run in (old, new))
            _compare(before, after, next(facts), next(facts), f"{analysis} {target}".strip(), _cause(old, new))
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


def _cause(old: tuple[Any, ...] | None, new: tuple[Any, ...] | None) -> str:
    """Why two runs differ, for a protein whose own sequence is the same."""
    if old is None or new is None:
        return "the run is new" if new else "the run was removed"
    (_, old_parameters, old_version, old_inputs, old_upstream) = old
    (_, new_parameters, new_version, new_inputs, new_upstream) = new
    causes = ["the method's version"] * (old_version != new_version) + ["the parameters"] * (
        old_parameters != new_parameters
    )
    for label, _ in sorted(json.loads(new_inputs or "{}").items() - json.loads(old_inputs or "{}").items()):
        if any(word in label.lower() for word in _LIBRARY_WORDS):
            causes.append("the library")
        else:
            causes.append("the other genomes" if label.startswith("genomes") else f"the {label}")
    if not causes and old_upstream != new_upstream:
        causes.append(f"the run {' or '.join(json.loads(new_upstream))}")
    return ", ".join(dict.fromkeys(causes)) or "the loaded file"
