"""Runs steps: prerequisites first, nothing twice, and each result published whole."""

import time
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from famhouse.analyses.runner.ledger import Digests, Run, as_json, installed, read_runs, write_runs
from famhouse.analyses.runner.repair import damaged_results, drop_results
from famhouse.analyses.runner.shards import Executor
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work, owner_in
from famhouse.core.console import log
from famhouse.core.options import options_of
from famhouse.core.resources import Resources
from famhouse.errors import DataError, UsageError, unknown
from famhouse.lookup import require_genomes
from famhouse.schema.declare import column_types, owner_column
from famhouse.store.folder import Folder
from famhouse.store.session import Session
from famhouse.store.staging import stage
from famhouse.store.transaction import Transaction, transaction

ATTEMPTS = 3


class Overtaken(Exception):
    """Another writer changed a run's inputs while it computed."""


class Runner:
    """Brings runs up to date in one warehouse."""

    def __init__(self, folder: Folder, resources: Resources, executor: Executor) -> None:
        self.folder, self.resources, self.executor = folder, resources, executor
        self._digests = Digests()
        # The runs that are known to be up to date, with their steps.
        self._done: dict[str, Step] = {}
        self._session: Session | None = None

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def run(
        self, step: Step, name: str | None = None, *, make_current: bool = True, waiting: tuple[str, ...] = ()
    ) -> str:
        """Compute a step unless its result is there already, and return the run's name.

        `waiting` are the runs whose prerequisite it is.
        """
        name = name or step.default_name
        if name in waiting:
            raise UsageError(f"{name} would be computed from its own result: choose another --name")
        if self._done.get(name) == step and not make_current:
            return name
        for _ in range(ATTEMPTS):
            try:
                self._attempt(step, name, make_current, (*waiting, name))
                self._done[name] = step
                return name
            except Overtaken:
                self._done.clear()
                log.info(f"{name}: its inputs changed while it ran; taking in the changes")
        raise DataError(f"{name}: its inputs keep changing while it runs. Try again when the loads are done.")

    def redo(self, name: str, waiting: tuple[str, ...] = ()) -> str:
        """Bring an existing run up to date."""
        if name in self._done and name not in waiting:
            return name
        if name not in (runs := read_runs(self._newest())):
            raise unknown("run", name, runs)
        return self.run(runs[name].step, name, make_current=False, waiting=waiting)

    def _newest(self) -> Session:
        """A session on the newest snapshot. Opening one takes longer than checking a run, so it serves several."""
        if self._session is None or self._session.manifest.snapshot != self.folder.current():
            self.close()
            self.folder.require()
            self._session = self.folder.open(self.resources, writing=True)
            # A run reads only the results of those upstream of it, which are redone first if they are damaged.
            self._session.put_aside(damaged_results(self._session))
        return self._session

    def _attempt(self, step: Step, name: str, make_current: bool, waiting: tuple[str, ...]) -> None:
        session = self._newest()
        require_genomes(session, step.genomes, "genome")
        step = step.bind(session)
        self._check_name(session, step, name)
        upstream = [
            self.redo(each, waiting) if isinstance(each, str) else self.run(each, make_current=False, waiting=waiting)
            for each in step.upstream(session)
        ]
        runs = read_runs(session := self._newest())
        if any(above not in runs or runs[above].stale_because for above in upstream):
            raise Overtaken
        above = {each: runs[each].fingerprint for each in upstream}
        old = runs.get(name)
        inputs = self._digests.of_inputs(session, step, old)
        run = Run(name, step.analysis, step.target, _parameters(step, old), step.version, inputs, above)
        run = run.described_by(step)
        is_damaged = any(name in owners for owners in damaged_results(session).values())
        if old is None or old.fingerprint != run.fingerprint or is_damaged:
            with closing(self), self.folder.scratch() as scratch:
                for table in step.outputs if is_damaged else ():
                    session.hide(table, owner_in(table, name))
                self._compute(step, Work(step, name, upstream, session, scratch, self.executor), run, make_current)
            return
        if make_current:
            log.info(f"{name} is up to date")
        if old.stale_because or (make_current and not old.is_current):
            with closing(self), self.folder.scratch() as scratch:
                self._confirm(session, scratch, step, old, make_current)

    def _check_name(self, session: Session, step: Step, name: str) -> None:
        other = "select analysis from runs where run = $name and (analysis <> $analysis or version is null)"
        if analysis := session.value(other, name=name, analysis=step.analysis):
            raise UsageError(f"{name!r} is the name of other {analysis} results: choose another with --name")

    def _compute(self, step: Step, work: Work, run: Run, make_current: bool) -> None:
        from threadpoolctl import threadpool_limits

        started = time.monotonic()
        with threadpool_limits(work.threads):
            step.compute(work)
        if any(
            owner_column(table) == "run" and {"digest", "genome"} & {*column_types(table)} for table in step.outputs
        ):
            covered = step.scope().within("select distinct genome from {}")
            work.results.append(stage(work.session, work.scratch, "run_genomes", covered, run.run))
        programs = {package: installed(package) for package in ("famhouse", "duckdb")} | work.programs
        run = replace(run, programs=programs, seconds=time.monotonic() - started)
        basis = work.session.manifest
        with transaction(self.folder, work.session, work.scratch, f"run {run.run}") as changes:
            runs = read_runs(work.session)
            if changes.before.snapshot != basis.snapshot:
                shared = {staged.table for staged in work.additions}
                if (
                    any(changes.before.tables.get(table) != basis.tables.get(table) for table in shared)
                    or any(getattr(runs.get(above), "fingerprint", "") != it for above, it in run.upstream.items())
                    or self._digests.of_inputs(work.session, step) != run.inputs
                ):
                    raise Overtaken
            for table in (*step.outputs, "run_genomes"):
                changes.drop(table, [owner_in(table, run.run)])
            for staged in work.results + work.additions:
                changes.append(staged)
            was_current = run.run in runs and runs[run.run].is_current
            runs[run.run] = replace(run, snapshot=changes.manifest.snapshot, finished_at=changes.time)
            write_runs(changes, runs, run.run if make_current or was_current else None)
        for path in work.shard_files:
            path.unlink(missing_ok=True)
        log.info(f"{run.run}: done in {time.monotonic() - started:.1f} s")

    def _confirm(self, session: Session, scratch: Path, step: Step, run: Run, make_current: bool) -> None:
        """Record that a result which is there already holds, and perhaps that it is the current one."""
        with transaction(self.folder, session, scratch, f"run {run.run}") as changes:
            runs = read_runs(session)
            if runs.get(run.run) != run or self._digests.of_inputs(session, step) != run.inputs:
                raise Overtaken
            runs[run.run] = replace(run.described_by(step), stale_because=[])
            write_runs(changes, runs, run.run if make_current else None)


def _parameters(step: Step, old: Run | None) -> dict[str, Any]:
    """A step's options as they are recorded. One that is newer than the run, and at its default, changes nothing."""
    given: dict[str, Any] = as_json(asdict(step))
    defaults = as_json({name: option.default for name, option in options_of(type(step)).items()})
    return old.parameters if old and defaults | old.parameters == given else given


def remove_run(changes: Transaction, name: str) -> None:
    """Take a run's results out of the warehouse. Earlier snapshots keep them."""
    runs = read_runs(changes.session)
    if name not in runs:
        raise unknown("run", name, runs)
    if readers := [run.run for run in runs.values() if name in run.upstream]:
        raise UsageError(f"{', '.join(readers)} must be removed first, having been computed from {name}")
    del runs[name]
    drop_results(changes, name)
    write_runs(changes, runs)
