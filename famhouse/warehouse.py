"""The Python API. The command line and the dashboard call nothing else."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from famhouse.core.commands import HOMES, command_class
from famhouse.core.console import log
from famhouse.core.options import Command, File, build
from famhouse.core.resources import Resources
from famhouse.core.sql import Sql
from famhouse.errors import DataError, FamhouseError, UsageError, unknown
from famhouse.store import releases
from famhouse.store.damage import DERIVED, Damaged, damaged_files, sources_of
from famhouse.store.folder import Folder, default_place
from famhouse.store.history import open_snapshot
from famhouse.store.output import replacing
from famhouse.store.result import Result
from famhouse.store.session import Session

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from famhouse.analyses.runner.runner import Runner
    from famhouse.analyses.runner.step import Step
    from famhouse.building.summary import Built
    from famhouse.loaders.commit import Loaded
    from famhouse.loaders.loader import Loader
    from famhouse.queries.reports import Export, Figure, Query
    from famhouse.store.transaction import Transaction

AnyPath = str | os.PathLike[str]
At = str | int | None
T = TypeVar("T")
C = TypeVar("C", bound=Command)


class Warehouse:
    """A warehouse folder. The verbs and their options are those of the command line.

    A verb takes a command, as in `run(Clusters(inflation=3))`, or its name and options: `run("clusters", inflation=3)`.

    `path` defaults to `$FAMHOUSE_WAREHOUSE`, then `./warehouse`; the first load creates it. `threads` and
    `memory` (such as "4GB") default to what the machine, container or batch job allows. `scheduler` is a Dask
    client or a scheduler's address. Each call reads the newest snapshot, or the one that `at` names.
    """

    def __init__(
        self,
        path: AnyPath | None = None,
        *,
        threads: int | None = None,
        memory: str | int | None = None,
        scheduler: Any = None,
    ) -> None:
        self.folder = Folder(Path(path or default_place()))
        self.resources = Resources.of(threads, memory)
        self.scheduler = scheduler

    def __repr__(self) -> str:
        return f"Warehouse({str(self.path)!r})"

    @property
    def path(self) -> Path:
        return self.folder.root

    def build(
        self, folder: AnyPath, /, *, traits: File | None = None, release: str | None = None, prune: bool = False
    ) -> "Built":
        """Load a folder of genomes, run all that the loaded data allows, and return a summary to print.

        Called again, it does only the work of new and changed files, and labels them `release`, by default with the
        date. With `prune`, the genomes whose files are gone are removed. If an analysis fails, the others still run.
        """
        from famhouse.building.build import build

        return build(self, Path(folder), traits, release, prune=prune)

    def load(self, kind: "str | Loader", /, *files: File, **options: Any) -> "Loaded":
        """Load files or data frames: `load("proteome", "ecoli.faa", release="2025")`. A failed load changes nothing."""
        from famhouse.loaders.commit import apply, is_overtaken, read_files
        from famhouse.loaders.loader import Load, Loader

        loader = _command("load", Loader, kind, ({"files": files} if files else {}) | options)
        with self.folder.scratch() as scratch, self._open_despite_damage() as session, ExitStack() as later:
            load, basis = Load(loader, session, scratch), session.manifest
            checksums, read = read_files(load), set(session.tables_read)
            with self._transaction(session, scratch, f"load {loader.kind}") as changes:
                if is_overtaken(load, basis, read, changes):
                    again = Load(loader, later.enter_context(self._open_despite_damage()), scratch)
                    again.opened = load.opened
                    again.session.put_aside(session.set_aside)
                    load, checksums = again, read_files(again)
                    load.session = session
                loaded = apply(load, checksums, changes)
        loaded.report()
        return loaded

    def fetch(self, *names: str, mirror: AnyPath | None = None) -> "list[Loaded]":
        """Download and load reference data: `fetch("swissprot", "go")`. Nothing is loaded until all has arrived.

        `mirror` is an address or a folder that stands for the services.
        """
        import tempfile

        from famhouse.fetch.downloads import Downloads
        from famhouse.fetch.sources import source_of

        sources, downloads = [source_of(name) for name in names], Downloads((mirror and os.fspath(mirror)) or None)
        with tempfile.TemporaryDirectory() as folder:
            planned = [load for source in sources for load in source(downloads, Path(folder))]
            return [self.load(kind, *files, **options) for kind, files, options in planned]

    def identify(self, file: AnyPath, /, *, at: At = None) -> Result:
        """What the sequences of a FASTA file are, by the loaded proteins and the current runs. It changes nothing."""
        from famhouse.analyses.identify.identify import identify
        from famhouse.loaders.proteins.unloaded import read_sequences

        with self.session(at) as reading:
            given = read_sequences(reading, Path(file))
        return Result(*self._answer(lambda session: identify(session, given), at))

    def run(self, analysis: "str | Step", /, *, name: str | None = None, **options: Any) -> str:
        """Run an analysis and its prerequisites, unless they are up to date. Returns the run's name."""
        return self._run("run", analysis, name, options)

    def evaluate(self, analysis: "str | Step", /, *, name: str | None = None, **options: Any) -> Result:
        """Cross-validate an analysis on the warehouse's own data, and return the figures of merit."""
        return self.summary(self._run("evaluate", analysis, name, options))

    def summary(self, run: str) -> Result:
        """A few rows that sum up a run."""
        from famhouse.analyses.runner.ledger import read_runs
        from famhouse.lookup import choose_run

        def summed(session: Session) -> Sql:
            if run not in (runs := read_runs(session)):
                raise unknown("run", run, runs)
            plain = Sql("select run, analysis, parameters from runs where run = $run", run=run)
            return runs[run].step.summary(choose_run(session, run)) or plain

        return Result(*self._answer(summed, None))

    def update(self, *, dry_run: bool = False) -> dict[str, list[str]]:
        """Redo the stale runs, each after those that it reads. Returns them, with why each was stale."""
        from famhouse.analyses.runner.repair import present_state

        if not dry_run:
            self._repair()
        with self.session() as session:
            stale = {name: run.stale_because for name, run in present_state(session).items() if run.stale_because}
            for run, reasons in session.rows("select run, stale_because from runs where is_stale and version is null"):
                log.warning(f"{run} is stale ({'; '.join(reasons)}), and was loaded: load a new release of it")
        if dry_run or not stale:
            return stale
        runner, failures, waiting = self._runner(), [], list(stale)
        while waiting:
            with closing(runner):
                for name in waiting:
                    try:
                        runner.redo(name)
                    except FamhouseError as error:
                        failures.append(f"{name} stays stale: {error} (`famhouse remove --run {name}` drops it)")
            # A repaired run may name its groups anew, which is a change to those that read it.
            with self.session() as session:
                later = dict(session.rows("select run, stale_because from store.runs where len(stale_because) > 0"))
            waiting, stale = (
                [name for name in later if name not in stale],
                stale | {name: later[name] for name in later.keys() - stale},
            )
        if failures:
            raise DataError("\n".join(failures))
        return stale

    def sql(self, query: str, /, *, at: At = None, **parameters: Any) -> Result:
        """Run SQL over the public views. A keyword is a `$name` parameter, or with a data frame a table."""
        from famhouse.queries.answers import warn_of_stale

        session = self.session(at)
        result = Result.of_statements(session, query, parameters)
        warn_of_stale(session, session.tables_read, [], Sql(query, **parameters))
        return result

    def confined_sql(self, query: str, /, *, at: At = None, **limits: Any) -> tuple[Result, bool]:
        """Run one SELECT that is not trusted. Returns its first rows, and whether they are all of them.

        It cannot write or read outside the warehouse. The limits are `seconds`, `rows`, and in bytes `memory`
        and the result's `size`.
        """
        from famhouse.store.confined import Limits, confined_rows

        session = self.session(at)
        rows, is_whole = confined_rows(session, query, Limits(**limits))
        return Result(session, rows), is_whole

    def confined_identify(self, fasta: str, /, *, at: At = None, **limits: Any) -> Result:
        """`identify` some text of FASTA that is not trusted, within the limits of `confined_sql`."""
        from famhouse.analyses.identify.confined import confined_identify
        from famhouse.store.confined import Limits

        session = self.session(at)
        return Result(session, confined_identify(session, fasta, Limits(**limits)))

    def query(self, name: "str | Query", /, *, at: At = None, **options: Any) -> Result:
        """Run a named query: `query("core-clusters", share=0.95)`."""
        from famhouse.queries.reports import Query

        return Result(*self._answer(_command("query", Query, name, options).rows, at))

    def engine(self) -> "Engine":
        """A SQLAlchemy engine that reflects the views with their comments. Each connection sees the newest snapshot."""
        from famhouse.store.engine import create_engine

        return create_engine(self.folder, self.resources)

    def compare(self, first: str, second: str, /, **options: Any) -> Result:
        """Match the nodes and subtrees of two hierarchies over one alignment."""
        return self.query("compare", first=first, second=second, **options)

    def plot(self, name: "str | Figure", /, output: AnyPath | None = None, *, at: At = None, **options: Any) -> Any:
        """A figure as an Altair chart, also saved if `output` names an SVG, PNG, PDF or HTML file."""
        from famhouse.queries.images import save, styled
        from famhouse.queries.reports import Figure

        session, chart = self._answer(_command("plot", Figure, name, options).chart, at)
        session.close()
        chart = styled(chart)
        if output is not None:
            save(chart, Path(output))
        return chart

    def export(self, name: "str | Export", /, output: AnyPath, *, at: At = None, **options: Any) -> None:
        """Write a file for another program: `export("table", "clusters.parquet", what="clusters")`."""
        from famhouse.queries.reports import Export

        export = _command("export", Export, name, options).writing_to(Path(output))
        with replacing(Path(output), export.suffix) as partial:
            self._answer(lambda session: export.write(session, partial), at)[0].close()

    def status(self) -> Result:
        """Each run, whether it is current, and why it is stale if it is."""
        from famhouse.analyses.runner.repair import present_state

        session = self.session()
        _require_sources(session)
        runs = present_state(session).values()
        reasons = Sql(
            "select run, analysis, is_current, finished_at, "
            "coalesce(reasons, array_to_string(stale_because, '; ')) as stale_because "
            "from runs left join (select unnest($runs::varchar[]) as run, unnest($reasons::varchar[]) as reasons) "
            "using (run) order by snapshot",
            runs=[run.run for run in runs],
            reasons=["; ".join(run.stale_because) for run in runs],
        )
        return Result(session, reasons)

    def log(self) -> Result:
        """The snapshots that can be read, newest first, with what each loaded."""
        manifests = [self.folder.manifest(number) for number in self.folder.snapshots()]
        fields = {name: [getattr(each, name) for each in manifests] for name in ("snapshot", "time", "message")}
        return Result(self.session(), Sql.beside(releases.__file__, "log", **fields))

    def diff(self, old: str | int, new: str | int = "current", /, *, rows: bool = False) -> Result:
        """What was added, removed or changed between two snapshots: counts, or with `rows` every change."""
        from famhouse.queries.releases.diff import changes_between

        with self.session(old) as before:
            after = self.session(new)
            return Result(after, changes_between(before, after, rows=rows))

    def remove(
        self,
        *,
        genome: str | None = None,
        source: str | Sequence[str] | None = None,
        run: str | None = None,
        snapshot: At = None,
    ) -> None:
        """Remove a genome, a source or a run. Or give up a kept snapshot, so that `gc` may free its space."""
        from famhouse.analyses.runner.runner import remove_run
        from famhouse.loaders.removal import remove_genome, remove_source
        from famhouse.store.housekeeping import release_snapshot

        removers: list[tuple[Any, Any]] = [
            (genome, remove_genome),
            (source, remove_source),
            (run, remove_run),
            (snapshot, release_snapshot),
        ]
        chosen = [(name, remover) for name, remover in removers if name is not None]
        if len(chosen) != 1:
            raise UsageError("say what to remove, with one of --genome, --source, --run and --snapshot")
        ((name, remover),) = chosen
        with self._changing(f"remove {name}", despite_damage=True) as changes:
            remover(changes, name)

    def rename(self, subgroup: str, name: str, /, *, description: str | None = None, run: str | None = None) -> None:
        """Give a subgroup a name, and perhaps a description, that it keeps across updates."""
        from famhouse.analyses.subgroups.renaming import rename_subgroup

        with self._changing(f"rename {subgroup} to {name}") as changes:
            rename_subgroup(changes, run, subgroup, name, description)

    def gc(self, *, grace_hours: float = 24) -> int:
        """Merge small files, delete old snapshots and the hits of sequences that only those had, and count the bytes.

        It keeps the snapshot before each replacement or removal of a source, those that famhouse has open, and
        for other readers those that were current within `grace_hours`.
        """
        from famhouse.analyses.common.dead_hits import forget_dead_hits
        from famhouse.store.housekeeping import compact, rewrite_masked, sweep

        def swept() -> int:
            with self.folder.lock(), self.session() as session:
                return sweep(self.folder, session, grace_hours)

        with self._changing("gc") as changes:
            compact(changes)
        freed = swept()
        # Only now is it known which snapshots are kept.
        with self._changing("gc") as changes:
            forget_dead_hits(changes)
            rewrite_masked(changes, "searched_hits")
        written = sum(path.stat().st_size for path in changes.written if path.exists())
        return max(0, freed + swept() - written) if changes.written else freed

    def check(self) -> Result:
        """Verify the checksums of every kept file and the keys of every table. One row per fault."""
        from famhouse.store.verify import faults

        session = self.session()
        return Result(session, faults(self.folder, session))

    def publish(self, root: AnyPath | None = None) -> None:
        """Rewrite the catalog for plain clients that see the folder at `root`, by default where it is now."""
        if root is not None and not Path(root).is_absolute():
            raise UsageError(f"--root must be an absolute path, not {root}")
        with self._changing("publish") as changes:
            changes.manifest.root = None if root is None else os.fspath(root)
            changes.publish_anyway(fresh_catalog=True)

    def session(self, at: At = None) -> Session:
        """A private connection onto one snapshot, which stays the same while others write."""
        if not isinstance(at, str):
            return open_snapshot(self.folder, self.resources, at)
        with self.session() as newest:
            return open_snapshot(self.folder, self.resources, releases.snapshot_at(newest, at))

    def _answer(self, report: Callable[[Session], T], at: At) -> tuple[Session, T]:
        from famhouse.queries.answers import answer

        return answer(self.session, self.session(at), report)

    def _run(self, verb: str, analysis: "str | Step", name: str | None, options: dict[str, Any]) -> str:
        from famhouse.analyses.runner.step import Step

        step, loads = _command(verb, Step, analysis, options).loads()
        for kind, load_options in loads:
            self.load(kind, **load_options)
        with closing(self._runner()) as runner:
            return runner.run(step, name)

    def _open_despite_damage(self) -> Session:
        """A session for a command that may replace or remove damaged files, and so must be able to do without them."""
        session = self.folder.open(self.resources, writing=True)
        found = damaged_files(self.path, session.manifest)
        # Without the record of runs, a commit cannot tell which it makes stale.
        session.put_aside([file.path for table, file, _ in found if table != "runs"])
        return session

    def _repair(self) -> None:
        """Work out again whatever damaged files held, but for the results of runs."""
        from famhouse.analyses.runner.repair import damaged_results, repair
        from famhouse.loaders.derived import refresh_derived
        from famhouse.store.transaction import transaction

        self.folder.require()
        with self.folder.open(self.resources, writing=True) as session:
            _require_sources(session)
            damaged = [(table, file) for table, file, _ in damaged_files(self.path, session.manifest)]
            if len(damaged) == len(damaged_results(session)):
                return
            session.put_aside([file.path for _, file in damaged])
            with self.folder.scratch() as scratch, transaction(self.folder, session, scratch, "repair") as changes:
                lost = {owner for table, file in damaged if table in DERIVED for owner in file.owners}
                if sources := sorted(owner for owner in lost if not owner.startswith("run:")):
                    for table in DERIVED:
                        changes.forget_damaged(table, sources)
                    refresh_derived(changes, sources)
                repair(changes)
        log.info("Worked out again what the damaged files held")

    def _runner(self) -> "Runner":
        from famhouse.analyses.runner.runner import Runner
        from famhouse.analyses.runner.shards import Executor

        return Runner(self.folder, self.resources, Executor(self.resources.threads, self.scheduler))

    @contextmanager
    def _changing(self, message: str, *, despite_damage: bool = False) -> "Iterator[Transaction]":
        self.folder.require()
        with (
            self.folder.scratch() as scratch,
            self._open_despite_damage()
            if despite_damage
            else self.folder.open(self.resources, writing=True) as session,
            self._transaction(session, scratch, message) as changes,
        ):
            yield changes

    @contextmanager
    def _transaction(self, session: Session, scratch: Path, message: str) -> "Iterator[Transaction]":
        """A transaction that ends by marking the runs that it made stale."""
        from famhouse.analyses.runner.ledger import read_runs, write_runs
        from famhouse.store.transaction import transaction

        with transaction(self.folder, session, scratch, message) as changes:
            was_stale = _stale_runs(session)
            yield changes
            write_runs(changes, read_runs(session))
            stale = [run for run in _stale_runs(session) if run not in was_stale]
        if stale:
            notice = f"Now stale: {', '.join(stale)}. `famhouse status` says why, and `famhouse update` redoes runs"
            log.warning(notice, extra={"asks_for_update": True})


def _require_sources(session: Session) -> None:
    """Refuse a warehouse with a damaged file that only a load can replace."""
    for table, file, fault in damaged_files(session.root, session.manifest):
        if sources_of(session.manifest, table, file):
            raise Damaged(session.manifest, table, file, fault)


def _stale_runs(session: Session) -> list[str]:
    has_runs = session.manifest.tables.get("runs") or session.manifest.tables.get("stale_clusters")
    return session.column("select run from runs where is_stale order by snapshot, run") if has_runs else []


def _command(verb: str, base: type[C], given: str | C, options: dict[str, Any]) -> C:
    """The command that a verb was given, whole or as a name with options."""
    if isinstance(given, str):
        named: type[C] = command_class(verb, given)
        return build(named, options)
    if not isinstance(given, base):
        raise UsageError(f"`{verb}` takes a name, or a command from famhouse.{HOMES[verb]}, not {given!r}")
    if options:
        raise UsageError(f"give {', '.join(options)} to {type(given).__name__} itself")
    return given
