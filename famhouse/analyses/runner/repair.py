"""Finds the runs whose files are damaged, and clears the way for `update` to redo them."""

from contextlib import suppress
from dataclasses import replace

from famhouse.analyses.runner.ledger import Run, read_runs, with_staleness, write_runs
from famhouse.core.console import log
from famhouse.schema.declare import declared, owner_column
from famhouse.store.damage import Damaged, damaged_files
from famhouse.store.session import Session
from famhouse.store.transaction import Transaction

DAMAGED = "a file of its results is damaged"
RECORDS = ("runs", "run_queries", "run_digests", "stale_runs", "past_genomes", "past_proteins")


def damaged_results(session: Session) -> dict[str, set[str]]:
    """The damaged files that hold nothing but runs' results, each with those runs."""
    return {
        file.path: {owner.removeprefix("run:") for owner in file.owners}
        for table, file, _ in damaged_files(session.root, session.manifest)
        if table not in RECORDS and (owner_column(table) == "run" or all(it.startswith("run:") for it in file.owners))
    }


def present_state(session: Session) -> dict[str, Run]:
    """Every run, each after those that it reads, and stale too if its method is new or a file of it is damaged."""
    runs = with_staleness(session, read_runs(session), set(), check_methods=True)
    damaged = set().union(*damaged_results(session).values())
    if any(owner_column(table) == "hit_set" for table, *_ in damaged_files(session.root, session.manifest)):
        damaged |= _searches(runs)
    return {
        name: replace(run, stale_because=run.stale_because + [DAMAGED] * (name in damaged))
        for name, run in runs.items()
    }


def repair(changes: Transaction) -> None:
    """Drop the damaged hit sets and records. A run whose record has no inputs is stale, and is computed again."""
    damaged = [(table, file) for table, file, _ in damaged_files(changes.folder.root, changes.manifest)]
    runs = read_runs(changes.session)
    lost = {owner for table, file in damaged if table == "runs" for owner in file.owners}
    runs |= {name: run for name, run in _earlier_record(changes).items() if name in lost} if lost else {}
    hit_sets = {owner for table, file in damaged if owner_column(table) == "hit_set" for owner in file.owners}
    for name in (lost & runs.keys()) | (_searches(runs) if hit_sets else set()):
        runs[name] = replace(runs[name], inputs={})
    for name in sorted(lost - runs.keys()):
        log.warning(f"The record of the run {name} is lost: run it again")
        drop_results(changes, name)
    for table in declared():
        changes.drop(table, hit_sets if owner_column(table) == "hit_set" else ())
    for table, file in damaged:
        changes.drop(table, file.owners if table in RECORDS else ())
    write_runs(changes, runs)


def drop_results(changes: Transaction, run: str) -> None:
    """Remove a run's rows from every table of results."""
    for table in declared().keys() - RECORDS:
        changes.drop(table, [run] if owner_column(table) == "run" else [f"run:{run}"])


def _searches(runs: dict[str, Run]) -> set[str]:
    """The runs that have no results of their own, but extend a hit set."""
    return {name for name, run in runs.items() if run.analysis.endswith("search")}


def _earlier_record(changes: Transaction) -> dict[str, Run]:
    for snapshot in reversed(changes.folder.snapshots()):
        with suppress(Damaged), changes.folder.open(changes.session.resources, snapshot) as then:
            return read_runs(then)
    return {}
