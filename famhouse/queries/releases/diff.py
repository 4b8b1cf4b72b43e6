"""Compares two snapshots: their genomes, proteins, annotations and traits, and the results of their current runs.

A file `facts_ANALYSIS.sql` says what the results of the run `$run` are, as rows of (genome, protein, item,
value). A result that belongs to no protein has a null genome and protein. With the further columns `source_genome`
and `source_protein`, a change in those is given as the cause.
"""

from pathlib import Path

from famhouse.core.sql import Sql
from famhouse.queries.releases.causes import Causes
from famhouse.store.relations import relations_in
from famhouse.store.session import Session

_SAME_FACTS = {"hierarchy": "llr", "orthogroups": "clusters"}
_LOADED = {"annotation": "annotations", "genome": "genomes", "trait": "traits"}
_RECORDS = {"runs", "run_queries", "run_digests", "loads"}
_SUMS = "select genome, sum(hash(protein, accession, gene, description, digest)) from store.proteins group by genome"
# Clusters are compared beside orthogroups, although `runs` has only one of them as current.
_CURRENT = """
    select analysis, target, run from runs where is_current
    union select analysis, target, run from store.runs where is_current
"""


def changes_between(before: Session, after: Session, *, rows: bool) -> Sql:
    """A query, for the session `after`, of the changes or of their counts."""
    _bring(before, after, "proteins", Sql.beside(__file__, "proteins", genomes=_changed_genomes(before, after)))
    after.keep("pairs", Sql.beside(__file__, "pairs"))
    after.keep("changes", Sql.beside(__file__, "protein_changes"))
    after.keep("genome_causes", Sql.beside(__file__, "genome_causes"))
    earlier, later = sorted([before, after], key=lambda session: session.manifest.snapshot)
    loads = Sql.beside(__file__, "source_causes", since=earlier.manifest.snapshot, until=later.manifest.snapshot)
    after.register("source_causes", later.arrow(loads))
    tables = after.column("select distinct cause from source_causes where starts_with(source, 'genomes:') order by 1")
    for subject, file in _LOADED.items():
        cause = "; ".join(each for each in tables if each.startswith("the table")) if subject == "trait" else None
        _compare(before, after, Sql.beside(__file__, file), Sql.beside(__file__, file), subject, cause or None)

    causes = Causes(before, after, after.column("select cause from genome_causes order by genome"))
    old_runs, new_runs = ({(row[0], row[1]): row[2] for row in each.rows(_CURRENT)} for each in (before, after))
    for analysis, target in sorted(old_runs.keys() | new_runs.keys()):
        file = f"facts_{_SAME_FACTS.get(analysis, analysis)}"
        if Path(__file__).with_name(f"{file}.sql").exists():
            old, new = old_runs.get((analysis, target)), new_runs.get((analysis, target))
            facts = Sql.beside(__file__, file, run=old or ""), Sql.beside(__file__, file, run=new or "")
            _compare(before, after, *facts, f"{analysis} {target}".strip(), causes.of(old, new))
    if rows:
        return Sql("select * from changes order by subject <> 'protein', subject, genome, protein, item, change")
    return Sql(
        "select subject, change, count(*) as count from changes group by 1, 2 order by subject <> 'protein', 1, 2"
    )


def _read_the_same(before: Session, after: Session, query: Sql) -> bool:
    """Whether a query reads the very same files in both, but for the record of runs and loads."""
    tables = {name.removeprefix("store.") for name in relations_in(after.manifest, query.text)} - _RECORDS
    return all(before.manifest.tables.get(table, []) == after.manifest.tables.get(table, []) for table in tables)


def _changed_genomes(before: Session, after: Session) -> list[str]:
    if _read_the_same(before, after, Sql(_SUMS)):
        return []
    return sorted({genome for genome, _ in set(before.rows(_SUMS)) ^ set(after.rows(_SUMS))})


def _bring(before: Session, after: Session, name: str, old: Sql, new: Sql | None = None) -> None:
    """Make `old_NAME` and `new_NAME` readable in one session."""
    after.register(f"old_{name}", before.arrow(old))
    after.keep(f"new_{name}", new or old)


def _compare(before: Session, after: Session, old: Sql, new: Sql, subject: str, cause: str | None) -> None:
    if old.parameters == new.parameters and _read_the_same(before, after, new):
        return
    _bring(before, after, "facts", old, new)
    inserting = Sql.beside(__file__, "fact_changes").within("insert into changes {}")
    after.execute(inserting, subject=subject, cause=cause, is_result=subject not in _LOADED)
