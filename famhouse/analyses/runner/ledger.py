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
from famhouse.store.relations import relations_in
from famhouse.store.session import Session
from famhouse.store.transaction import Transaction

JSON_FIELDS = ("parameters", "inputs", "upstream", "programs", "queries")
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
    """A row of `store.runs`, with its row of `store.run_queries`."""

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

    @property
    def fingerprint(self) -> str:
        parts = [self.parameters, self.inputs, self.upstream]
        return digest_of(self.analysis, self.version, json.dumps(parts, sort_keys=True))

    @property
    def step(self) -> Step:
        verb, _, name = self.analysis.partition("-")
        command: type[Step] = command_class(verb, name) if verb == "evaluate" else command_class("run", self.analysis)
        return build(command, self.parameters)

    def described_by(self, step: Step) -> "Run":
        """The run with the queries of its inputs as this famhouse writes them."""
        queries = {label: (query.text, query.parameters) for label, query in step.inputs().items()}
        return replace(self, queries=as_json(queries), written_by=installed("famhouse"))


def read_runs(session: Session) -> dict[str, Run]:
    """Every run, oldest first."""
    cursor = session.execute(
        "select * exclude (fingerprint) replace (coalesce(queries, '{}') as queries) "
        "from store.runs left join store.run_queries using (run) order by snapshot, run"
    )
    names = [column[0] for column in cursor.description or ()]
    rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    return {row["run"]: Run(**row | {name: json.loads(row[name]) for name in JSON_FIELDS}) for row in rows}


def write_runs(changes: Transaction, runs: dict[str, Run]) -> None:
    """Make `runs` the record, with their staleness as of this transaction."""
    import pyarrow as pa

    runs, before = with_staleness(changes.session, runs, changes.changed_tables()), read_runs(changes.session)
    if runs == before:
        return
    rows = [
        vars(run) | {name: json.dumps(getattr(run, name)) for name in JSON_FIELDS} | {"fingerprint": run.fingerprint}
        for run in runs.values()
    ]
    for table in ("runs", "run_queries"):
        changes.drop(table, changes.manifest.owners(table))
        if rows:
            changes.append(changes.stage(table, pa.Table.from_pylist(rows)))


class Digests:
    """Digests of the rows of queries, in any order. Each is worked out once for the same files."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}

    def of(self, session: Session, query: Sql) -> str:
        tables = [name.removeprefix("store.") for name in relations_in(session.manifest, query.text)]
        files = [(file.path, file.mask) for table in tables for file in session.manifest.tables.get(table, ())]
        key = repr((query.text, as_json(query.parameters), files))
        if key not in self._known:
            # MD5, because DuckDB's own hash function may change between its versions.
            summed = query.within(
                "select count(*), sum((md5_number(whole_row::varchar) >> 48)::hugeint) from {} as whole_row"
            )
            self._known[key] = digest_of(session.rows(summed))
        return self._known[key]

    def of_inputs(self, session: Session, step: Step) -> dict[str, str]:
        return {label: self.of(session, query) for label, query in step.inputs().items()}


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
        reasons = [NEW_METHOD] * is_outdated
        for label, (text, parameters) in ({} if is_outdated else run.queries).items():
            reason = f"changed: {label}"
            if changed.isdisjoint(relations_in(session.manifest, text)):
                reasons += [reason] * (reason in run.stale_because)
            elif _digest_or_none(digests, session, Sql(text, **parameters)) != run.inputs.get(label):
                reasons.append(reason)
        for above, fingerprint in run.upstream.items():
            if above not in judged:
                reasons.append(f"run {above} was removed")
            elif judged[above].stale_because:
                reasons.append(f"run {above} is stale")
            elif judged[above].fingerprint != fingerprint:
                reasons.append(f"run {above} was redone")
        judged[name] = replace(run, stale_because=reasons)
    return judged


def _with_present_method(run: Run) -> tuple[Run, bool]:
    """The run as this famhouse describes it, and whether its method has changed or gone."""
    try:
        step = run.step
    except UsageError:
        return replace(run, written_by=installed("famhouse")), True
    return run.described_by(step), step.version != run.version


def _digest_or_none(digests: Digests, session: Session, query: Sql) -> str | None:
    """A stored query may name a view that has changed since. That makes its run stale, and must not stop a load."""
    try:
        return digests.of(session, query)
    except (duckdb.BinderException, duckdb.CatalogException):
        return None
