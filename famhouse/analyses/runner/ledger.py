"""The record of runs: what each read, and whether that has changed since.

A run keeps the queries of its inputs, so a commit judges it without importing its step. It names its step by
the command alone, so the step's module may move.
"""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

import duckdb

from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.step import Step
from famhouse.core.commands import command_class
from famhouse.core.options import build
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.store.history import oldest_basis, past_rows, rows_left
from famhouse.store.relations import relations_in
from famhouse.store.session import Session
from famhouse.store.transaction import Transaction

JSON_FIELDS = ("parameters", "inputs", "upstream", "programs", "queries", "present")
# The tables behind `store.protein_versions` and `store.run_versions` that a load or a repair changes.
_KEPT = {"proteins", "genes", "past_genomes", "past_proteins"}
# The stored queries that have been found to do nothing but select.
_selects: set[str] = set()
NEW_METHOD = "the method has a new version"


@cache
def installed(package: str) -> str:
    from importlib.metadata import version

    return version(package)


def as_json(value: Any) -> Any:
    """A value as it is when read back from the record."""
    return json.loads(json.dumps(value, default=str))


@dataclass(frozen=True)
class Run:
    """A row of `store.runs`, with its rows of `store.run_queries` and `store.run_digests`."""

    run: str
    analysis: str
    target: str
    parameters: dict[str, Any]
    version: int
    inputs: dict[str, str]
    upstream: dict[str, str]
    programs: dict[str, str] = field(default_factory=dict)
    snapshot: int = 0
    finished_at: datetime | None = None
    seconds: float = 0.0
    is_current: bool = False
    stale_because: list[str] = field(default_factory=list)
    queries: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)
    written_by: str | None = None
    present: dict[str, list[str]] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        parts = [self.parameters, self.inputs, self.upstream]
        return digest_of(self.analysis, self.version, json.dumps(parts, sort_keys=True))

    @property
    def step(self) -> Step:
        verb, _, name = self.analysis.partition("-")
        command: type[Step] = command_class(verb, name) if verb == "evaluate" else command_class("run", self.analysis)
        return build(command, self.parameters)

    @property
    def focus(self) -> set[str] | None:
        """The genomes of a run whose target is its --focus; empty for all of them."""
        focus = self.parameters.get("focus")
        return set(focus) if isinstance(focus, list) and ",".join(focus) == self.target else None

    def overlaps(self, other: "Run") -> bool:
        """Whether the two runs answer some of the same questions."""
        if self.focus is None or other.focus is None:
            return (self.analysis, self.target) == (other.analysis, other.target)
        return self.analysis == other.analysis and (not self.focus or not other.focus or bool(self.focus & other.focus))

    def includes(self, other: "Run") -> bool:
        """Whether the other run is this one with a narrower focus."""
        if self.focus is None or not other.focus or self.analysis != other.analysis:
            return False
        is_wider = not self.focus or self.focus > other.focus
        return is_wider and self.parameters | {"focus": None} == other.parameters | {"focus": None}

    def described_by(self, step: Step) -> "Run":
        """The run with the queries of its inputs as this famhouse writes them."""
        queries = {label: (query.text, query.parameters) for label, query in step.inputs().items()}
        return replace(self, queries=as_json(queries), written_by=installed("famhouse"))


def read_runs(session: Session) -> dict[str, Run]:
    """Every run, oldest first."""
    cursor = session.execute(
        "select * exclude (fingerprint) "
        "replace (coalesce(queries, '{}') as queries, coalesce(present, '{}') as present) from store.runs "
        "left join store.run_queries using (run) left join store.run_digests using (run) order by snapshot, run"
    )
    names = [column[0] for column in cursor.description or ()]
    rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    return {row["run"]: Run(**row | {name: json.loads(row[name]) for name in JSON_FIELDS}) for row in rows}


def write_runs(changes: Transaction, runs: dict[str, Run], current: str | None = None) -> None:
    """Make `runs` the record, with their staleness as of this transaction, and perhaps one of them `current`."""
    session, before = changes.session, read_runs(changes.session)
    runs = with_staleness(session, runs, changes.changed_tables())
    if _keep_history(changes, before, runs):
        # A run that is fresh again shows the present proteins to those that read it.
        runs = with_staleness(session, runs, {"past_genomes"})
        _keep_history(changes, before, runs)
    runs = _with_current(runs, current)
    if runs == before and all(changes.manifest.owners(table) == runs.keys() for table in ("runs", "run_queries")):
        return
    import pyarrow as pa

    rows = [
        vars(run) | {name: json.dumps(getattr(run, name)) for name in JSON_FIELDS} | {"fingerprint": run.fingerprint}
        for run in runs.values()
    ]
    changed = [row for row in rows if runs[row["run"]].present]
    for table, its in {"runs": rows, "run_queries": rows, "run_digests": changed}.items():
        changes.drop(table, changes.manifest.owners(table))
        if its:
            changes.append(changes.stage(table, pa.Table.from_pylist(its)))


def _keep_history(changes: Transaction, before: dict[str, Run], runs: dict[str, Run]) -> bool:
    """Keep what each stale run read. Returns whether some run no longer needs that."""
    folder, session = changes.folder, changes.session
    recorded, was_overtaken = dict(session.rows("from store.stale_runs")), _overtaken(before)
    fresh_until: dict[str, int | None] = {}
    for name in _overtaken(runs):
        if runs[name].snapshot > changes.before.snapshot or name not in was_overtaken:
            fresh_until[name] = max(runs[name].snapshot, changes.before.snapshot)
        else:
            fresh_until[name] = (
                recorded[name] if name in recorded else oldest_basis(folder, session, runs[name].snapshot)
            )
    is_outdated = recorded and changes.changed_tables() & _KEPT
    if is_outdated or fresh_until != recorded:
        is_subset = not is_outdated and fresh_until.items() <= recorded.items()
        for table, rows in (rows_left(fresh_until) if is_subset else past_rows(folder, session, fresh_until)).items():
            changes.revise(table, changes.manifest.owners(table), [changes.stage(table, rows)])
    return any(
        name in runs and runs[name].snapshot <= changes.before.snapshot for name in recorded.keys() - fresh_until
    )


def _overtaken(runs: dict[str, Run]) -> list[str]:
    """The runs that are stale because of what they read, and not only because a method has a new version."""

    def is_overtaken(run: Run) -> bool:
        passed_on = {NEW_METHOD, *(f"run {above} is stale" for above in run.upstream)}
        return bool(run.stale_because) and (
            not passed_on.issuperset(run.stale_because)
            or any(above in runs and is_overtaken(runs[above]) for above in run.upstream)
        )

    return [name for name, run in runs.items() if is_overtaken(run)]


def _with_current(runs: dict[str, Run], chosen: str | None) -> dict[str, Run]:
    """The runs with one current among any that answer the same question: `chosen`, else the one that was, else the
    newest. A run does not displace a fresh one that has its result and more."""
    ranked = sorted(runs.values(), key=lambda run: (run.run == chosen, run.is_current, run.snapshot), reverse=True)
    wider = [run for run in ranked if run.is_current and not run.stale_because and run.includes(ranked[0])]
    current: dict[str, Run] = {}
    for run in wider + ranked:
        if not any(map(run.overlaps, current.values())):
            current[run.run] = run
    return {name: replace(run, is_current=name in current) for name, run in runs.items()}


class Digests:
    """Digests of the rows of queries, in any order. Each is worked out once for the same files."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}

    def of(self, session: Session, query: Sql) -> str:
        if (key := _question(session, query)) not in self._known:
            # MD5, because DuckDB's own hash function may change between its versions.
            summed = query.within(
                "select count(*), sum((md5_number(whole_row::varchar) >> 48)::hugeint) from {} as whole_row"
            )
            self._known[key] = digest_of(session.rows(summed))
        return self._known[key]

    def of_inputs(self, session: Session, step: Step, old: Run | None = None) -> dict[str, str]:
        """Every commit has checked the `old` run's, so those that it found unchanged are taken as they are."""
        digests = {}
        for question, digest in old.present.values() if old else ():
            self._known[question] = digest
        for label, query in step.inputs().items():
            is_same = old and old.queries.get(label) == as_json((query.text, query.parameters))
            if old and is_same and label in old.inputs and not {NEW_METHOD, f"changed: {label}"} & {*old.stale_because}:
                digests[label] = old.inputs[label]
            else:
                digests[label] = self.of(session, query)
        return digests


def _question(session: Session, query: Sql) -> str:
    """A digest of a query and the files that it reads."""
    tables = [name.removeprefix("store.") for name in relations_in(session.manifest, query.text)]
    files = [(file.path, file.mask) for table in tables for file in session.manifest.tables.get(table, ())]
    return digest_of(repr((query.text, as_json(query.parameters), files)))


def with_staleness(
    session: Session, runs: dict[str, Run], changed_tables: set[str], *, check_methods: bool = False
) -> dict[str, Run]:
    """The runs, each after those that it reads, with `stale_because` brought up to date.

    `changed_tables` are those changed since it last was. A step is imported only with `check_methods`, or once
    after famhouse is upgraded.
    """
    digests, changed = Digests(), {f"store.{table}" for table in changed_tables}
    judged: dict[str, Run] = {}
    for name in TopologicalSorter({name: run.upstream for name, run in runs.items()}).static_order():
        if (run := runs.get(name)) is None:
            continue
        is_outdated = NEW_METHOD in run.stale_because
        if check_methods or run.written_by != installed("famhouse"):
            run, is_outdated = _with_present_method(run)
        reasons, present = [NEW_METHOD] * is_outdated, dict(run.present)
        for label, (text, parameters) in run.queries.items():
            reason = f"changed: {label}"
            if label not in run.inputs:
                reasons += [reason] * (not is_outdated)
            elif changed.isdisjoint(relations_in(session.manifest, text)):
                reasons += [reason] * (reason in run.stale_because)
            elif (digest := _digest_or_none(digests, session, query := Sql(text, **parameters))) != run.inputs[label]:
                reasons.append(reason)
                present |= {label: [_question(session, query), digest]} if digest else {}
        for above, fingerprint in run.upstream.items():
            if above not in judged:
                reasons.append(f"run {above} was removed")
            elif judged[above].stale_because:
                reasons.append(f"run {above} is stale")
            elif judged[above].fingerprint != fingerprint:
                reasons.append(f"run {above} was redone")
        judged[name] = replace(run, stale_because=reasons, present=present if reasons else {})
    return judged


def _with_present_method(run: Run) -> tuple[Run, bool]:
    """The run as this famhouse describes it, and whether its method has changed or gone."""
    try:
        step = run.step
    except UsageError:
        return replace(run, written_by=installed("famhouse")), True
    return run.described_by(step), step.version != run.version


def _digest_or_none(digests: Digests, session: Session, query: Sql) -> str | None:
    """A stored query may name a view that has changed since. That makes its run stale, and must not stop a load.

    So does one that is not a plain SELECT, which is never run: the warehouse may be someone else's.
    """
    from famhouse.store.confined import require_select

    try:
        if query.text not in _selects:
            require_select(session.connection, query.within("from {} as whole_row").text)
            require_select(session.connection, query.text)
            _selects.add(query.text)
        return digests.of(session, query)
    except (UsageError, duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException):
        return None
