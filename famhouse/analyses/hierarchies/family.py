"""Reads an alignment and its labels out of the warehouse, as arrays, and runs searches over it as shards."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.methods.arrays import Codes, Indices
from famhouse.methods.hierarchies.hierarchy import REJECTED, Hierarchy
from famhouse.methods.hierarchies.moves import UNKNOWN_PHYLUM
from famhouse.methods.hierarchies.search import Restarts
from famhouse.methods.residues import encode_rows
from famhouse.methods.trees import pre_order
from famhouse.store.session import Session

# Every node has a count for each column and residue. The sequence weights cost as much as a hundred nodes do.
MAX_CELLS, MIN_NODES = 5_000_000, 100


@dataclass(frozen=True)
class Family:
    """Members in the order of their names. One without a label is REJECTED in `labelled`."""

    members: list[str]
    codes: Codes
    phylum_of: Indices
    nodes: list[str]
    labelled: Hierarchy


def read_family(session: Session, member_rows: Sql, tree_rows: Sql) -> Family:
    """With no rows in `tree_rows`, the tree is a bare root."""
    rows = session.rows(member_rows.within("select member, aligned, node, phylum from {} order by member"))
    if not rows:
        raise DataError("no member of the hierarchy is a row of its alignment: load a release of one or the other")
    members, aligned, labels, phyla = map(list, zip(*rows, strict=True))
    if not aligned[0]:
        raise DataError("the alignment has no match columns")

    tree = session.rows(tree_rows.within("from {} order by parent is not null, node")) or [("root", None)]
    if max(len(tree), MIN_NODES) * len(aligned[0]) > MAX_CELLS:
        raise DataError(
            f"{counted(len(tree), 'node')} over {len(aligned[0]):,} columns are too many: the most is "
            f"{MAX_CELLS // MIN_NODES:,} columns, and {MAX_CELLS:,} nodes times columns. Trim the alignment."
        )
    number = {node: place for place, (node, _) in enumerate(tree)} | {None: REJECTED}
    parents = [number[parent] for _, parent in tree]
    known = {phylum: place for place, phylum in enumerate(sorted(set(phyla) - {None}))} | {None: UNKNOWN_PHYLUM}
    return Family(
        members,
        encode_rows(aligned),
        np.array([known[phylum] for phylum in phyla]),
        [tree[node][0] for node in pre_order(parents)],
        Hierarchy.ordered(parents, np.array([number[label] for label in labels])),
    )


def search_in_shards(work: Work, restarts: Restarts, number: int) -> list[Hierarchy]:
    """The hierarchies that so many independent searches find."""
    arrays = restarts.codes, restarts.weights, restarts.start.nodes, np.asarray(restarts.limits.phylum_of)
    settings = restarts.priors, replace(restarts.limits, phylum_of=None), restarts.start.parents, restarts.seed
    key = digest_of(*(array.tobytes() for array in arrays), *settings)
    shards = [Shard(f"{key}-{each}", partial(_search, restarts, each)) for each in range(1, number + 1)]
    rows = [pq.ParquetFile(path).read().to_pylist()[0] for path in work.shards("Searching", shards)]
    return [Hierarchy(tuple(row["parents"]), np.array(row["nodes"])) for row in rows]


def _search(restarts: Restarts, restart: int, threads: int) -> pa.Table:
    found = restarts.search(restart)
    return pa.table({"parents": [found.parents], "nodes": [found.nodes]})
