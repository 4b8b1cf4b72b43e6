"""How many threads and how much memory a command may use."""

import os
import re
from dataclasses import dataclass
from functools import cache

from famhouse.errors import UsageError

MIN_MEMORY = 256 << 20


@dataclass(frozen=True)
class Resources:
    """Limits for one command. `memory` is in bytes."""

    threads: int
    memory: int

    @classmethod
    def of(cls, threads: int | None = None, memory: str | int | None = None) -> "Resources":
        """The given limits, and the machine's where none is given."""
        if threads is not None and threads < 1:
            raise UsageError("--threads must be at least 1")
        size = _allowance().memory if memory is None else parse_size(str(memory))
        if size < MIN_MEMORY:
            raise UsageError(f"--memory must be at least {MIN_MEMORY >> 20}MB, as in --memory 4GB")
        return cls(threads or _allowance().threads, size)


def parse_size(text: str) -> int:
    """Bytes in `4GB`, `512 MiB` or `1.5g`. Units are powers of 1,024, as a batch system counts them."""
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([kmgt]?)i?b?\s*", text.lower())
    if not match:
        raise UsageError(f"--memory cannot be {text!r}: write a size such as 4GB")
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))


@cache
def _allowance() -> Resources:
    """DuckDB's defaults, which heed a container's cgroup and a SLURM job, narrowed by CPU affinity."""
    import duckdb

    with duckdb.connect() as connection:
        settings = "select current_setting('threads'), current_setting('memory_limit')"
        threads, memory = connection.execute(settings).fetchall()[0]
    if hasattr(os, "sched_getaffinity"):
        threads = min(threads, len(os.sched_getaffinity(0)))
    return Resources(threads, parse_size(memory))
