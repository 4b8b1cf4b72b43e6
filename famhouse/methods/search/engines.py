"""The search programs, and the settings that make a pair's result independent of the rest of its batch."""

import shutil
from dataclasses import dataclass
from typing import Literal

Name = Literal["diamond", "blast", "mmseqs", "phmmer"]

# E-values are for a database of this many residues, whatever was searched: about three bacterial proteomes.
SEARCH_SPACE = 10_000_000
MAX_EVALUE = 1e-3


@dataclass(frozen=True)
class Engine:
    """`program` is None for the one that is built in. `rate` is in pairs of residues per CPU second."""

    program: str | None
    package: str
    rate: float
    # The query residues in a shard: a few minutes' work against thirty genomes.
    shard_residues: int

    @property
    def is_installed(self) -> bool:
        return self.program is None or shutil.which(self.program) is not None


ENGINES: dict[Name, Engine] = {
    "diamond": Engine("diamond", "diamond-aligner", 2.5e12, 10_000_000),
    "blast": Engine("blastp", "ncbi-blast+", 4e10, 300_000),
    "mmseqs": Engine("mmseqs", "mmseqs2", 2e11, 2_000_000),
    "phmmer": Engine(None, "pyhmmer", 1e10, 100_000),
}


def choose_engine(used_before: Name | None) -> Name:
    """The engine of the last search, else the best that is installed."""
    return used_before or next(name for name, engine in ENGINES.items() if engine.is_installed)
