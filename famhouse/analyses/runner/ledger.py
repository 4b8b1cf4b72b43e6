"""The record of runs: what each read, and whether that has changed since."""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime
from graphlib import TopologicalSorter
from typing import Any

from famhouse.analyses.runner.step import Step, digest_of
from famhouse.core.commands import command_class
from famhouse.core.options import build
from famhouse.core.sql import Sql
from famhouse.store.relations import relations_in
from famhouse.store.session import Session
from famhouse.store.transaction import Transaction

JSON_FIELDS = ("parameters", "inputs", "upstream", "programs")
NEW_METHOD = "the method has a new version"


@dataclass(frozen=True)
class Run:
    """A row of `store.runs`."""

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

    @property
    def fingerprint(self) -> str:
        parts = [self.parameters, self.inputs, self.upstream]
        return digest_of(self.analysis, self.version, json.dumps(parts, sort_keys=True))

    @property
    def step_class(self) -> type[Step]:
        verb, _, name = self.analysis.partition("-")
        return command_class(verb, name) if verb == "evaluate" else command_class("run", self.analysis)

    @property
    def step(self) -> Step:
        return build(self.step_class, self.parameters)


def read_runs(session: Session) -> dict[str, Run]:
    """Every run, each after those that it reads."""
    cursor = session.execute("select * exclude (fingerprint) from store.runs order by snapshot, run")
    names = [column[0] for column in cursor.description or ()]
    rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    runs = {row["run"]: Run(**row | {name: json.loads(row[name]) for name in JSON_FIELDS}) for row in rows}
    order = TopologicalSorter({name: run.upstream for name, run in runs.items()}).static_order()
    return {name: runs[name] for name in order if name in runs}


def write_runs(changes: Transaction, runs: dict[str, Run]) -> None:
    """Make `runs` the record, with their staleness as of this transaction."""
    import pyarrow as pa

    runs = with_staleness(changes.session, runs, changes.changed_tables())
    if runs == read_runs(changes.session):
        return
    changes.drop("runs", changes.manifest.owners("runs"))
    rows = [
        vars(run) | {name: json.dumps(getattr(run, name)) for name in JSON_FIELDS} | {"fingerprint": run.fingerprint}
        for run in runs.values()
    ]
    if rows:
        changes.append(changes.stage("runs", pa.Table.from_pylist(rows)))


class Digests:
    """Digests of the rows of queries, in any order. Many runs share an input, so each is worked out once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._known: dict[str, str] = {}

    def of(self, query: Sql) -> str:
        key = repr((query.text, query.parameters))
        if key not in self._known:
            # MD5, because DuckDB's own hash function may change between its versions.
            summed = query.within(
                "select count(*), sum((md5_number(whole_row::varchar) >> 48)::hugeint) from {} as whole_row"
            )
            self._known[key] = digest_of(self._session.rows(summed))
        return self._known[key]

    def of_inputs(self, step: Step) -> dict[str, str]:
        return {label: self.of(query) for label, query in step.inputs().items()}


def with_staleness(session: Session, runs: dict[str, Run], changed_tables: set[str]) -> dict[str, Run]:
    """The runs with `stale_because` brought up to date, given the tables changed since it last was."""
    digests, changed = Digests(session), {f"store.{table}" for table in changed_tables}
    judged: dict[str, Run] = {}
    for name in TopologicalSorter({name: run.upstream for name, run in runs.items()}).static_order():
        if (run := runs.get(name)) is None:
            continue
        reasons = [NEW_METHOD] if run.version != run.step_class.version else []
        for label, query in ({} if reasons else run.step.inputs()).items():
            reason = f"changed: {label}"
            if changed.isdisjoint(relations_in(session.manifest, query.text)):
                reasons += [reason] * (reason in run.stale_because)
            elif digests.of(query) != run.inputs.get(label):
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
