"""The search engines, and the settings that make a pair's result independent of the rest of its batch."""

import shutil
from dataclasses import dataclass

# E-values are for a database of this many residues, whatever was searched: about three bacterial proteomes.
SEARCH_SPACE = 10_000_000
# Or, where a pair's chance is multiplied by a number of sequences, of as many proteins of typical length.
SEARCHED_SEQUENCES = SEARCH_SPACE / 330
MAX_EVALUE = 1e-3


@dataclass(frozen=True)
class Engine:
    """`program` is None where nothing needs installing. `rate` is in pairs of residues per CPU second."""

    program: str | None
    package: str
    rate: float
    # The query residues in a shard: a few minutes' work against thirty genomes.
    shard_residues: int

    @property
    def is_installed(self) -> bool:
        return self.program is None or shutil.which(self.program) is not None

    @property
    def is_ours(self) -> bool:
        """Whether it is the built-in search, which takes a pair in both directions at once."""
        return self.package == "famhouse"


ENGINES = {
    "builtin": Engine(None, "famhouse", 7e12, 40_000_000),
    "sensitive": Engine(None, "famhouse", 1e12, 15_000_000),
    "diamond": Engine("diamond", "diamond-aligner", 2.5e12, 10_000_000),
    "blast": Engine("blastp", "ncbi-blast+", 4e10, 300_000),
    "mmseqs": Engine("mmseqs", "mmseqs2", 2e11, 2_000_000),
    "phmmer": Engine(None, "pyhmmer", 1e10, 100_000),
}
