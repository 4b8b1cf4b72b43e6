"""What benchmarks share. Each `bench_SUBJECT.py` has functions `bench_NAME(folder)` that yield `Figure`s.

python -m benchmarks [SUBJECT[:NAME]]...
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parent.parent.parent / "shared" / "data"
FORMATS = DATA.parent / "formats"
# Inputs that take minutes to make, such as a search of the 32 prokaryotes, are kept here between runs.
CACHE = Path(os.environ.get("FAMHOUSE_BENCH_CACHE", Path(__file__).parent.parent / ".bench_cache"))
THREADS = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Cost:
    """Wall and CPU seconds, and peak memory in GB."""

    seconds: float
    cpu: float
    memory: float
    output: str = ""

    def __add__(self, other):
        return Cost(self.seconds + other.seconds, self.cpu + other.cpu, max(self.memory, other.memory))


@dataclass(frozen=True)
class Figure:
    """One row of the table. `must` and `goal` are bounds on `value`: lower ones, or with `at_most` upper ones."""

    what: str
    value: float
    unit: str = ""
    must: float | None = None
    goal: float | None = None
    at_most: bool = False
    detail: str = ""


def timed(*command, cwd=None, repeat=1):
    """The cost of the fastest of some runs of a command."""
    costs = []
    for _ in range(repeat):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory() as folder:
            # GNU time, because a child's peak memory as Python sees it starts from that of its parent.
            measured = ["time", "-f", "%U %S %M", "-o", f"{folder}/usage", *map(str, command)]
            started = time.perf_counter()
            done = subprocess.run(measured, cwd=cwd, stdout=output, stderr=subprocess.PIPE, text=True)
            seconds = time.perf_counter() - started
            if done.returncode:
                raise RuntimeError(f"{' '.join(map(str, command))}\n{done.stderr[-2000:]}")
            user, system, kilobytes = map(float, Path(folder, "usage").read_text().split())
            output.seek(0)
            costs.append(Cost(seconds, user + system, kilobytes / 2**20, output.read(1 << 20)))
    return min(costs, key=lambda cost: cost.seconds)


def famhouse(warehouse, *arguments, repeat=1):
    """The cost of a famhouse command, start-up included."""
    return timed(sys.executable, "-m", "famhouse", "-w", warehouse, *arguments, repeat=repeat)


def python(code, *arguments, repeat=1):
    """The cost of a Python program, start-up included."""
    return timed(sys.executable, "-c", code, *arguments, repeat=repeat)


def speed_up(what, ours, peer, peer_name, must=None, goal=None):
    """How many times as fast as a peer famhouse was."""
    detail = f"{ours.seconds:.2f} s and {ours.memory:.2f} GB; {peer_name} {peer.seconds:.2f} s"
    return Figure(what, peer.seconds / ours.seconds, "x as fast", must, goal, detail=detail)


def cached(name, make):
    """A path in the cache, which `make(path)` fills the first time."""
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            make(Path(folder, name))
            Path(folder, name).rename(path)
    return path


def copy_of(warehouse, folder):
    """A private copy of a warehouse. Its files never change, so they are linked rather than copied."""
    target = Path(tempfile.mkdtemp(dir=folder), "warehouse")
    subprocess.run(["cp", "-al", warehouse, target], check=True)
    (target / "writer.lock").unlink(missing_ok=True)
    return target


def prokaryotes(folder):
    """A private warehouse of the 32 prokaryotes, searched and clustered."""

    def make(path):
        famhouse(path, "load", "proteome", *sorted(DATA.glob("genomes/prokaryotes/*")))
        famhouse(path, "load", "genomes", DATA / "genomes/prokaryotes.tsv")
        famhouse(path, "run", "clusters")

    return copy_of(cached("prokaryotes", make), folder)
