"""Independent searches as shards, and the one hierarchy that comes of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from famhouse.analyses.hierarchies.hierarchy import Hierarchy
from famhouse.analyses.hierarchies.limits import Limits
from famhouse.analyses.hierarchies.priors import Priors
from famhouse.analyses.hierarchies.profiles import Codes, Floats
from famhouse.analyses.hierarchies.scorer import Fit, Scorer
from famhouse.analyses.hierarchies.search import Search
from famhouse.analyses.runner.shards import Shard
from famhouse.analyses.runner.step import digest_of

# Two subtrees correspond if they share this much of the larger, and roughly correspond above a half.
CORRESPONDING, ROUGHLY = 0.9, 0.5


@dataclass(frozen=True)
class Restarts:
    """All that the searches depend on."""

    codes: Codes
    weights: Floats
    priors: Priors
    limits: Limits
    start: Hierarchy
    seed: int

    def shards(self, number: int) -> list[Shard]:
        arrays = self.codes, self.weights, self.start.nodes, np.asarray(self.limits.phylum_of)
        settings = self.priors, replace(self.limits, phylum_of=None), self.start.parents, self.seed
        key = digest_of(*(array.tobytes() for array in arrays), *settings)
        return [Shard(f"{key}-{restart}", partial(self._search, restart)) for restart in range(1, number + 1)]

    def combine(self, paths: Sequence[Path]) -> tuple[Fit, Floats]:
        """The searches' best subtrees recombined, and for each node the share of them that found its subtree."""
        rows = [pq.ParquetFile(path).read().to_pylist()[0] for path in paths]
        found = [Hierarchy(tuple(row["parents"]), np.array(row["nodes"])) for row in rows]
        search = self._searcher(0)
        best = search.recombine(found).hierarchy.largest_first()
        support = np.mean([best.overlaps(each).max(axis=1) >= CORRESPONDING for each in found], axis=0)
        return search.scorer.fit(best), support

    def _search(self, restart: int, threads: int) -> pa.Table:
        found = self._searcher(restart).improve(self.start).hierarchy
        return pa.table({"parents": [found.parents], "nodes": [found.nodes]})

    def _searcher(self, restart: int) -> Search:
        scorer = Scorer(self.codes, self.weights, self.priors)
        return Search(scorer, self.limits, np.random.default_rng([self.seed, restart]))


def name_nodes(found: Hierarchy, given: Hierarchy, given_names: Sequence[str]) -> list[str]:
    """A node keeps the name of a given node that it roughly corresponds to. The others are N1, N2 and so on."""
    overlaps, names = found.overlaps(given), {0: given_names[0]}
    for node, old in sorted(np.argwhere(overlaps > ROUGHLY).tolist(), key=lambda pair: -overlaps[tuple(pair)]):
        if node not in names and given_names[old] not in names.values():
            names[node] = given_names[old]
    numbered = (f"N{number:0{len(str(len(found) - 1))}}" for number in count(1))
    fresh = (name for name in numbered if name not in given_names)
    return [names.get(node) or next(fresh) for node in range(len(found))]
