"""The similarity graph as a sparse matrix."""

import heapq
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel


class Matrix(NamedTuple):
    """A square sparse matrix by column: column j is `rows` and `values` from `starts[j]` to `starts[j + 1]`."""

    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    values: NDArray[np.float32]


@kernel
def symmetric_graph(
    nodes: int, one: NDArray[np.int32], other: NDArray[np.int32], weights: NDArray[np.float32]
) -> Matrix:
    """Each pair of nodes gets the largest weight of its edges in either direction."""
    ends = np.zeros(nodes + 1, np.int64)
    for e in range(len(one)):
        ends[one[e] + 1] += 1
        ends[other[e] + 1] += 1
    ends = np.cumsum(ends)
    rows, values = np.empty(2 * len(one), np.int32), np.empty(2 * len(one), np.float32)
    for e in range(len(one)):
        for column, row in ((one[e], other[e]), (other[e], one[e])):
            rows[ends[column]], values[ends[column]] = row, weights[e]
            ends[column] += 1

    starts, place = np.zeros(nodes + 1, np.int64), np.full(nodes, -1, np.int64)
    size = 0
    for column in range(nodes):
        for at in range(ends[column - 1] if column else 0, ends[column]):
            row = rows[at]
            if place[row] >= starts[column]:
                values[place[row]] = max(values[place[row]], values[at])
            else:
                place[row], rows[size], values[size] = size, row, values[at]
                size += 1
        starts[column + 1] = size
    return Matrix(starts, rows[:size], values[:size])


@kernel
def neighbourly_order(graph: Matrix) -> NDArray[np.int32]:
    """The nodes as Prim's algorithm adds them to a maximum spanning forest, which keeps relatives together."""
    starts, rows, values = graph
    nodes = len(starts) - 1
    order, pull = np.empty(nodes, np.int32), np.zeros(nodes, np.float32)
    placed = 0
    for seed in range(nodes):
        heap = [(np.float32(0), np.int32(seed))]
        while heap:
            node = heapq.heappop(heap)[1]
            if pull[node] == np.inf:
                continue
            pull[node], order[placed] = np.inf, node
            placed += 1
            for at in range(starts[node], starts[node + 1]):
                if values[at] > pull[rows[at]]:
                    pull[rows[at]] = values[at]
                    heapq.heappush(heap, (-values[at], rows[at]))
    return order


@kernel
def find_root(parent: NDArray[Any], node: int) -> int:
    """The set of a node in a union-find forest, halving the path on the way."""
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node
