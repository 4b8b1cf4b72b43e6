"""Runs a module in a process whose time and memory are limited."""

import math
import resource
import runpy
import subprocess
import sys

from famhouse.core.commands import PACKAGE
from famhouse.errors import DataError

MAX_THREADS = 8
# What the interpreter and its libraries map, beside the memory that the work may use.
OVERHEAD = 1 << 30


def run_limited(
    words: list[str], given: bytes, seconds: float, memory: int, what: str
) -> subprocess.CompletedProcess[bytes]:
    """Run `python -m WORDS` on some input. `what` is its name in messages."""
    command = [sys.executable, "-m", __name__, str(seconds), str(memory), *words]
    try:
        return subprocess.run(command, input=given, capture_output=True, timeout=seconds, cwd=PACKAGE.parent)
    except subprocess.TimeoutExpired:
        raise DataError(f"the {what} was stopped after {seconds:g} s: the command line has no limit") from None


def _run(seconds: str, memory: str, *words: str) -> None:
    for kind, most in [
        (resource.RLIMIT_DATA, int(memory) + OVERHEAD),
        # The caller stops this process on time, unless the caller has died.
        (resource.RLIMIT_CPU, math.ceil(float(seconds) * MAX_THREADS) + 1),
        (resource.RLIMIT_CORE, 0),
    ]:
        ceiling = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if ceiling == resource.RLIM_INFINITY else min(most, ceiling),) * 2)
    sys.argv = list(words)
    runpy.run_module(words[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _run(*sys.argv[1:])
