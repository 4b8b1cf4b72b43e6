"""Markov clustering (van Dongen, 2000): square a stochastic matrix, prune, inflate, until nothing moves.

Columns are put in an order that keeps relatives together, and squared WIDTH at a time as one dense panel:
relatives need nearly the same columns of the left factor, so each entry that is read serves them all.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel
from famhouse.methods.graph import Matrix, find_root, neighbourly_order
from famhouse.methods.simd import FLOAT_LANES, lanes_at_least, load, lowest_lane, spread, store, times_plus

# The pruning of the mcl program's default scheme.
MIN_FLOW, MAX_ENTRIES = 1e-4, 1100
SETTLED, MAX_ROUNDS = 1e-4, 200
PIECE_ENTRIES = 400_000
# A row of a panel is two vectors.
HALF, WIDTH = FLOAT_LANES, 2 * FLOAT_LANES


def markov_clusters(
    graph: Matrix, inflation: float, threads: int = 1, copies: NDArray[np.int64] | None = None
) -> NDArray[np.int32]:
    """A label for each node of a symmetric graph. The same on any number of threads.

    With `copies`, the result is that of the larger graph in which node i is there `copies[i]` times, joined to
    its copies by the weight of its loop. An entry is then the flow into all of a node's copies together.
    """
    order = neighbourly_order(graph)
    counts = np.ones(len(order), np.float32) if copies is None else copies[order].astype(np.float32)
    matrix = _stochastic(graph, order, counts)
    del graph
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(MAX_ROUNDS):
            marks = np.arange(0, len(matrix.rows), PIECE_ENTRIES)
            cuts = np.unique([*(np.searchsorted(matrix.starts, marks) // WIDTH * WIDTH), len(order)])
            pieces = list(pool.map(partial(_round, matrix, counts, inflation), cuts[:-1], cuts[1:]))
            sizes, rows, values, chaos = zip(*pieces, strict=True)
            matrix = Matrix(np.concatenate([[0], *sizes]).cumsum(), np.concatenate(rows), np.concatenate(values))
            if max(chaos) < SETTLED:
                break
    labels = np.empty(len(order), np.int32)
    labels[order] = _basins(matrix)
    return labels


@kernel
def _stochastic(graph: Matrix, order: NDArray[np.int32], copies: NDArray[np.float32]) -> Matrix:
    """The graph renumbered, with a loop of its largest weight on each node, and columns that sum to one."""
    nodes = len(order)
    number = np.empty(nodes, np.int32)
    for j in range(nodes):
        number[order[j]] = j
    starts = np.zeros(nodes + 1, np.int64)
    rows, values = np.empty(len(graph.rows) + nodes, np.int32), np.empty(len(graph.rows) + nodes, np.float32)
    for j in range(nodes):
        size, loop, total = starts[j], 1e-30, 0.0
        for at in range(graph.starts[order[j]], graph.starts[order[j] + 1]):
            row, loop = number[graph.rows[at]], max(loop, graph.values[at])
            if row != j:
                rows[size], values[size] = row, graph.values[at] * copies[row]
                total, size = total + values[size], size + 1
        rows[size], values[size], starts[j + 1] = j, loop * copies[j], size + 1
        for at in range(starts[j], size + 1):
            values[at] /= total + loop * copies[j]
    return Matrix(starts, rows[: starts[-1]], values[: starts[-1]])


@kernel
def _round(
    matrix: Matrix, copies: NDArray[np.float32], inflation: float, first: int, stop: int
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32], float]:
    """Columns `first` to `stop` after one round: their sizes, rows and values, and the greatest chaos."""
    starts, rows, values = matrix
    low, high = _reach(matrix, first, stop)
    span = high - low
    # Row i of a panel is at i - low.
    factors, product = _panel(span), _panel(span)
    needed, touched = np.empty(span, np.int32), np.empty(span + 1, np.int32)
    is_needed, is_touched = np.zeros(span, np.bool_), np.zeros(span, np.uint8)
    # No more than 1 / MIN_FLOW entries of a column can pass the threshold.
    kept_rows, kept = np.empty((WIDTH, 10_100), np.int32), np.empty((WIDTH, 10_100), np.float32)
    sizes = np.zeros(stop - first, np.int64)
    new_rows = np.empty((stop - first) * MAX_ENTRIES, np.int32)
    new_values = np.empty((stop - first) * MAX_ENTRIES, np.float32)
    size, chaos, least = 0, 0.0, spread(np.float32(MIN_FLOW))

    for panel in range(first, stop, WIDTH):
        columns, needs, touches = min(WIDTH, stop - panel), 0, 0
        for lane in range(columns):
            for at in range(starts[panel + lane], starts[panel + lane + 1]):
                k = rows[at] - low
                factors[k, lane] = values[at]
                if not is_needed[k]:
                    is_needed[k], needed[needs] = True, k
                    needs += 1
        for k in needed[:needs]:
            left, right = load(factors, k * WIDTH), load(factors, k * WIDTH + HALF)
            for entry in range(np.uint64(starts[k + low]), np.uint64(starts[k + low + 1])):
                i, flow = np.uint64(rows[entry] - low), spread(values[entry])
                at = (rows[entry] - low) * WIDTH
                store(product, at, times_plus(flow, left, load(product, at)))
                store(product, at + HALF, times_plus(flow, right, load(product, at + HALF)))
                if not is_touched[i]:
                    is_touched[i], touched[touches] = 1, i
                    touches += 1
            is_needed[k] = False
            factors[k] = 0

        counts = sizes[panel - first : panel - first + columns]
        for row in touched[:touches]:
            lanes = lanes_at_least(load(product, row * WIDTH), least)
            lanes |= lanes_at_least(load(product, row * WIDTH + HALF), least) << HALF
            while lanes:
                lane = lowest_lane(lanes)
                kept_rows[lane, counts[lane]], kept[lane, counts[lane]] = row + low, product[row, lane]
                counts[lane] += 1
                lanes &= lanes - 1
            is_touched[row] = 0
            product[row] = 0
        for lane in range(columns):
            if counts[lane] == 0:
                # Its flow is spread too thin for any entry to pass, so it stays on its own node.
                kept_rows[lane, 0], kept[lane, 0], counts[lane] = panel + lane, 1, 1
            counts[lane], unrest = _inflate(
                kept_rows[lane], kept[lane, : counts[lane]], copies, inflation, new_rows[size:], new_values[size:]
            )
            size, chaos = size + counts[lane], max(chaos, unrest)
    return sizes, new_rows[:size].copy(), new_values[:size].copy(), chaos


@kernel
def _panel(rows: int) -> NDArray[np.float32]:
    """Zeros that start on a cache line: a vector that straddles two takes twice as long to add to."""
    room = np.zeros(rows * WIDTH + HALF, np.float32)
    skipped = -np.int64(room.ctypes.data) % 64 // 4
    return room[skipped : skipped + rows * WIDTH].reshape(rows, WIDTH)


@kernel
def _reach(matrix: Matrix, first: int, stop: int) -> tuple[int, int]:
    """The range of rows that two steps from the columns can reach."""
    starts, rows, _ = matrix
    for _step in range(2):
        low, high = first, stop - 1
        for row in rows[starts[first] : starts[stop]]:
            low, high = min(low, row), max(high, row)
        first, stop = low, high + 1
    return first, stop


@kernel
def _inflate(
    rows: NDArray[np.int32],
    flows: NDArray[np.float32],
    copies: NDArray[np.float32],
    inflation: float,
    new_rows: NDArray[np.int32],
    new_values: NDArray[np.float32],
) -> tuple[int, float]:
    """Write a column's largest entries, raised to a power and summing to one. Returns their number and chaos.

    Chaos is how far the entries are from being equal, as they are in the limit.
    """
    largest = 0.0
    for at in range(len(flows)):
        flows[at] /= copies[rows[at]]
        largest = max(largest, flows[at])
    least = _cut(flows)
    size, total, squares = 0, 0.0, 0.0
    for at in range(len(flows)):
        if flows[at] >= least and size < MAX_ENTRIES:
            share = flows[at] / largest
            value = share * share if inflation == 2 else share**inflation
            # A value that is this small would slow every later product down as a denormal.
            if value > 1e-15:
                together = value * copies[rows[at]]
                new_rows[size], new_values[size] = rows[at], together
                size, total, squares = size + 1, total + together, squares + value * together
    for at in range(size):
        new_values[at] /= total
    return size, 1 - squares / total


@kernel
def _cut(flows: NDArray[np.float32]) -> float:
    """By bisection, the least flow that leaves at most MAX_ENTRIES, or more only where they tie."""
    if len(flows) <= MAX_ENTRIES:
        return 0.0
    low, high = np.float32(MIN_FLOW / 100), np.float32(1 / MAX_ENTRIES + MIN_FLOW)
    passing = 0
    for _ in range(13):
        middle, count = np.float32(np.sqrt(low * high)), 0
        for at in range(len(flows)):
            count += flows[at] >= middle
        if count > MAX_ENTRIES:
            low = middle
        else:
            high, passing = middle, count
    return float(high if passing else low)


@kernel
def _basins(matrix: Matrix) -> NDArray[np.int32]:
    """Join each node to the attractor that takes most of its flow, and attractors that flow into each other."""
    starts, rows, values = matrix
    parent = np.arange(len(starts) - 1).astype(np.int32)
    for j in range(len(parent)):
        best, is_attractor = starts[j], False
        for at in range(starts[j], starts[j + 1]):
            is_attractor |= rows[at] == j and values[at] > MIN_FLOW
            if (values[at], -rows[at]) > (values[best], -rows[best]):
                best = at
        for at in range(starts[j], starts[j + 1]):
            if at == best or (is_attractor and values[at] > MIN_FLOW):
                parent[find_root(parent, j)] = find_root(parent, rows[at])
    for j in range(len(parent)):
        parent[j] = find_root(parent, j)
    return parent
