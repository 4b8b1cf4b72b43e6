"""Reads an alignment and its labels out of the warehouse, as arrays."""

from dataclasses import dataclass

import numpy as np

from famhouse.analyses.hierarchies.hierarchy import REJECTED, Hierarchy
from famhouse.analyses.hierarchies.limits import UNKNOWN_PHYLUM
from famhouse.analyses.hierarchies.profiles import Codes, Indices
from famhouse.core.console import counted
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.methods.residues import encode_rows
from famhouse.methods.trees import pre_order
from famhouse.store.session import Session

# Every node has a count for each column and residue. The sequence weights cost as much as a hundred nodes do.
MOST_CELLS, LEAST_NODES = 5_000_000, 100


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
    if max(len(tree), LEAST_NODES) * len(aligned[0]) > MOST_CELLS:
        raise DataError(
            f"{counted(len(tree), 'node')} over {len(aligned[0]):,} columns are too many: the most is "
            f"{MOST_CELLS // LEAST_NODES:,} columns, and {MOST_CELLS:,} nodes times columns. Trim the alignment."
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
