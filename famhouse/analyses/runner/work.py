"""What the runner gives a step while it computes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol

from famhouse.analyses.runner.shards import PROCESS_BYTES, Executor, Shard, digest_of
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError
from famhouse.schema.declare import owner_column
from famhouse.store.manifest import scan
from famhouse.store.session import Session
from famhouse.store.staging import Staged, stage


def owner_in(table: str, run: str) -> str:
    """The owner of a run's rows in a table: in one that loads also write, it is `run:NAME`."""
    return run if owner_column(table) == "run" else f"run:{run}"


class Declared(Protocol):
    """What a computation needs to know of its `Step`."""

    analysis: ClassVar[str]
    version: ClassVar[int]
    outputs: ClassVar[tuple[str, ...]]

    def scope(self) -> Sql: ...


class Work:
    """One computation of a run. `session` reads the snapshot that it started from, its old result included."""

    def __init__(
        self, step: Declared, run: str, upstream: list[str], session: Session, scratch: Path, executor: Executor
    ) -> None:
        self.step, self.run, self.session, self.scratch = step, run, session, scratch
        # The names of the runs that `Step.upstream` gave, in its order.
        self.upstream = upstream
        self.threads = session.resources.threads
        # The versions of the programs and libraries that shaped the result, for provenance.
        self.programs: dict[str, str] = {}
        self.results: list[Staged] = []
        self.additions: list[Staged] = []
        self.shard_files: list[Path] = []
        self.shard_folder = session.root / "work" / "shards"
        self._executor = executor

    @property
    def machines(self) -> int:
        """How many `threaded` shards run at once: one, or on a cluster one for each of its threads."""
        return self._executor.cluster_threads() or 1

    @property
    def workers(self) -> int:
        """How many threads run shards, here or on the cluster."""
        return self._executor.cluster_threads() or self.threads

    @property
    def shard_memory(self) -> int:
        """The bytes that a `threaded` shard may use: the command's budget, or on a cluster one thread's share."""
        return self._executor.memory_of_a_thread(self.session.resources.memory)

    def write(self, table: str, rows: Any) -> None:
        """Add rows to the run's result: see `stage`. The owner column is filled in."""
        assert table in self.step.outputs, f"{table} is not among the outputs of {self.step.analysis}"
        self.results.append(stage(self.session, self.scratch, table, rows, owner_in(table, self.run)))

    def claim_name(self, table: str, column: str) -> None:
        """Refuse to write an alignment or a hierarchy under the run's name if something else has that name."""
        rivals = f"select count(*) from store.{table} where {column} = $run and source <> $owner"
        if self.session.value(rivals, run=self.run, owner=owner_in(table, self.run)):
            raise UsageError(f"the run would write the {column} {self.run!r}, which exists: choose another --name")

    def extend(self, table: str, rows: Any, owner: str) -> None:
        """Add rows to a table that outlives the run and that other runs share, such as hits."""
        self.additions.append(stage(self.session, self.scratch, table, rows, owner))

    def shards(
        self, description: str, shards: Sequence[Shard], *, threaded: bool = False, processes: int = 1
    ) -> list[Path]:
        """Run shards, or find them finished by a run that was killed, and return their files in order.

        Shards run side by side on one thread each, or with `threaded` one after another on all threads. Those that
        often hold the GIL say how many `processes` would be worth starting.
        """
        folder = self.shard_folder
        folder.mkdir(exist_ok=True)
        paths = [folder / f"{digest_of(self.step.analysis, self.step.version, s.key)}.parquet" for s in shards]
        self.shard_files += paths
        # NFS remembers that a name was looked for and not found, so the folder is listed instead. Listing it again
        # shows this machine what the workers wrote.
        done = set(folder.iterdir())
        waiting = {path: shard for path, shard in zip(paths, shards, strict=True) if path not in done}
        processes = min(processes, self.session.resources.memory // PROCESS_BYTES)
        self._executor.run(description, waiting, len(paths), threaded=threaded, processes=processes)
        if lost := set(paths) - set(folder.iterdir()):
            raise DataError(f"{min(lost)} was written, but cannot be seen: do all machines share that folder?")
        return paths

    def map(self, description: str, calls: Sequence[Callable[[], Any]]) -> list[Any]:
        """Run calls side by side on local threads, for work too brief to be worth saving."""
        return self._executor.map(description, calls)


def rows_in(paths: list[Path]) -> Sql:
    """A query over the files of shards."""
    return Sql(f"select * from {scan(paths)}")
