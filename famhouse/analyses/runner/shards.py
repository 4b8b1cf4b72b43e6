"""Runs shards on local threads or processes, or on a Dask cluster. Each writes its own Parquet file."""

import hashlib
import pickle
import sys
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from famhouse.core import stop
from famhouse.core.console import log, progress
from famhouse.errors import UsageError
from famhouse.store.output import fsync

if TYPE_CHECKING:
    import pyarrow as pa

# About what a process that runs shards holds.
PROCESS_BYTES = 512 << 20


def digest_of(*parts: Any) -> str:
    """A short digest of values whose `repr` is stable, and of bytes."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        digest.update(len(data).to_bytes(8) + data)
    return digest.hexdigest()[:24]


@dataclass(frozen=True)
class Shard:
    """A piece of work that is saved when done.

    `key` is a digest of everything that its result depends on. `call` is picklable: it takes the number of
    threads that it may use, and returns an Arrow table or a reader of batches.
    """

    key: str
    call: Callable[[int], "pa.Table | pa.RecordBatchReader"]


def save(shard: Shard, path: Path, threads: int) -> None:
    """Compute a shard. Its file appears whole or not at all."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = shard.call(threads)
    partial_file = path.with_suffix(f".{uuid.uuid4().hex}.partial")
    try:
        with pq.ParquetWriter(partial_file, rows.schema, compression="zstd") as writer:
            for batch in [rows] if isinstance(rows, pa.Table) else rows:
                stop.check()
                writer.write(batch)
        fsync(partial_file)
        partial_file.replace(path)
    finally:
        partial_file.unlink(missing_ok=True)


def _save_on_worker(shard: Shard, path: Path) -> None:
    from threadpoolctl import threadpool_limits

    if not path.parent.is_dir():
        raise UsageError(f"a Dask worker cannot see {path.parent}: workers need the warehouse at the same path")
    with threadpool_limits(1):
        save(shard, path, 1)


def _save_in_process(shards: list[tuple[Path, Shard]]) -> None:
    """Compute shards in a Python of their own, which ends when this command does."""
    with tempfile.NamedTemporaryFile(dir=shards[0][0].parent, suffix=".partial") as file:
        pickle.dump(shards, file)
        file.flush()
        program = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import _save_all; _save_all(sys.argv[1])"
        done = stop.run_program([sys.executable, "-P", "-c", program, file.name, *sys.path], Path.cwd())
    # What failed there, such as a full disk, fails here with its own message.
    for path, shard in shards if done.returncode else ():
        if not path.exists():
            save(shard, path, 1)


def _save_all(pickled: str) -> None:
    for path, shard in pickle.loads(Path(pickled).read_bytes()):
        _save_on_worker(shard, path)


def _memory_and_threads(dask_worker: Any) -> tuple[int | None, int]:
    return dask_worker.memory_manager.memory_limit, dask_worker.state.nthreads


class Executor:
    """Where shards run. `scheduler` is the address of a Dask scheduler, a Dask client, or None for threads."""

    def __init__(self, threads: int, scheduler: Any = None) -> None:
        self.threads, self.scheduler = threads, scheduler

    def map(self, description: str, calls: Sequence[Callable[[], Any]], threads: int | None = None) -> list[Any]:
        from threadpoolctl import threadpool_limits

        workers = max(1, min(threads or self.threads, len(calls)))
        unwanted = stop.unwanted.get() or threading.Event()
        pool = ThreadPoolExecutor(workers, initializer=stop.unwanted.set, initargs=(unwanted,))
        with threadpool_limits(self.threads // workers):
            try:
                futures = [pool.submit(call) for call in calls]
                return [future.result() for future in progress(futures, description, len(futures))]
            except KeyboardInterrupt:
                # A thread in a kernel cannot be stopped, and is left to reach its next check.
                unwanted.set()
                raise
            finally:
                pool.shutdown(wait=not unwanted.is_set(), cancel_futures=True)

    def run(
        self, description: str, waiting: dict[Path, Shard], total: int, *, threaded: bool, processes: int = 1
    ) -> None:
        if len(waiting) < total:
            log.info(f"{description}: resuming, with {total - len(waiting)} of {total} shards done")
        if self.scheduler is not None and waiting:
            self._run_on_cluster(description, waiting)
        elif (processes := min(processes, self.threads, len(waiting))) > 1:
            shares = (list(waiting.items())[first::processes] for first in range(processes))
            self.map(description, [partial(_save_in_process, share) for share in shares])
        else:
            each = self.threads if threaded else 1
            calls = [partial(save, shard, path, each) for path, shard in waiting.items()]
            self.map(description, calls, self.threads // each)

    def cluster_threads(self) -> int:
        """How many threads the cluster has now; 0 without a cluster."""
        if self.scheduler is None:
            return 0
        with self._client() as client:
            return sum(client.nthreads().values())

    def memory_of_a_thread(self, budget: int) -> int:
        """The least that a worker has for each of its threads, if that is under `budget`. Workers that have no
        limit of their own share the budget."""
        if self.scheduler is None:
            return budget
        with self._client() as client:
            workers = client.run(_memory_and_threads).values()
        threads = sum(count for _, count in workers)
        return min([budget, *(limit // count if limit else budget // threads for limit, count in workers)])

    @contextmanager
    def _client(self) -> Iterator[Any]:
        if not isinstance(self.scheduler, str):
            yield self.scheduler
            return
        try:
            from distributed import Client
        except ImportError:
            raise UsageError("--scheduler needs Dask: install famhouse with its `cluster` extra") from None
        with Client(self.scheduler, set_as_default=False) as client:
            yield client

    def _run_on_cluster(self, description: str, waiting: dict[Path, Shard]) -> None:
        with self._client() as client:
            futures = [client.submit(_save_on_worker, s, path, pure=False) for path, s in waiting.items()]
            try:
                for future in progress(futures, description, len(futures)):
                    future.result()
            finally:
                client.cancel(futures)
