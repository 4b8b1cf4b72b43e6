"""The ungapped filter: scores the 64 residues around every two places that share a seed.

The windows of 32 members of a bucket are transposed into a panel, with a vector for each column. One byte shuffle a
column then scores another member against all 32.
"""

from typing import Any

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Bytes, Counts
from famhouse.methods.search.seeds import KEYS, Index, buckets
from famhouse.methods.simd import BYTE_LANES as LANES
from famhouse.methods.simd import (
    high_nibbles,
    lanes_at_least,
    larger,
    load,
    look_up,
    low_nibbles,
    lowest_lane,
    prefetch,
    saturating_add,
    spread,
    store,
    transpose_into,
)

# A window begins so far before its seed, which puts the seed near its middle.
COLUMNS, LEAD = 64, 26
# Close relatives share dozens of seeds where one is enough. From this score on, which takes over 50% identity, half of
# the keys are passed over, and half of the rest at each further step.
THIN_FROM, THIN_STEP = 170, 25
_FLOOR = -128


@kernel
def similar_places(
    windows: Bytes, one: Index, other: Index, is_same: bool, first: int, stop: int, scores: Bytes, min_score: int
) -> Counts:
    """Rows of two places and the best segment of their windows, for partitions `first` to `stop` of two indices.

    If they are the same index, each pair of its places is compared once.
    """
    found, count = np.empty((1 << 14, 3), np.int32), 0
    rows, panel, peaks = np.empty(0, np.int8), np.empty(COLUMNS * LANES, np.int8), np.empty(LANES, np.int8)
    for partition in range(first, stop):
        ours, our_ends = buckets(one, partition)
        theirs, their_ends = (ours, our_ends) if is_same else buckets(other, partition)
        our_stop = their_stop = fetched = 0
        for key in range(KEYS):
            our_first, their_first = our_stop, their_stop
            our_stop, their_stop = int(our_ends[key]), int(their_ends[key])
            if our_stop - our_first <= is_same or their_stop == their_first:
                continue
            if len(rows) < COLUMNS * (our_stop - our_first):
                rows = np.empty(2 * COLUMNS * (our_stop - our_first), np.int8)
            _unpack_rows(windows, ours, our_first, our_stop, rows)
            max_score = THIN_FROM + THIN_STEP * lowest_lane(key | KEYS)
            for lane_first in range(their_first, their_stop - is_same, LANES):
                if len(found) < count + LANES * (our_stop - our_first):
                    found = _grown(found, count + LANES * (our_stop - our_first))
                while fetched < lane_first + 3 * LANES:
                    prefetch(windows, theirs[fetched] - LEAD)
                    prefetch(windows, theirs[fetched] - LEAD + LANES - 1)
                    fetched += 1
                _transpose_panel(windows, theirs, lane_first, panel)
                for row in range(lane_first + 1 if is_same else our_first, our_stop):
                    peak = _best_segments(rows, (row - our_first) * COLUMNS, panel, scores)
                    passing = lanes_at_least(peak, spread(np.int8(_FLOOR + min_score)))
                    passing &= (1 << min(LANES, (row if is_same else their_stop) - lane_first)) - 1
                    store(peaks, 0, peak)
                    while passing:
                        lane = lowest_lane(passing)
                        score, passing = peaks[lane] - _FLOOR, passing & (passing - 1)
                        found[count, 0], found[count, 1], found[count, 2] = ours[row], theirs[lane_first + lane], score
                        count += score < max_score
    return found[:count]


@kernel
def _grown(rows: Counts, needed: int) -> Counts:
    grown = np.empty((2 * needed, 3), np.int32)
    for row in range(len(rows)):
        for column in range(3):
            grown[row, column] = rows[row, column]
    return grown


@kernel
def _unpack_rows(windows: Bytes, places: Counts, first: int, stop: int, rows: Bytes) -> None:
    """Each window's letters, doubled: eight times that is where a letter's scores begin, which one load can reach."""
    for member in range(first, stop):
        prefetch(windows, places[np.uint64(member + LANES)] - LEAD)
        both = load(windows, places[np.uint64(member)] - LEAD)
        low, high = low_nibbles(both), high_nibbles(both)
        store(rows, (member - first) * COLUMNS, saturating_add(low, low))
        store(rows, (member - first) * COLUMNS + LANES, saturating_add(high, high))


@kernel
def _transpose_panel(windows: Bytes, places: Counts, first: int, panel: Bytes) -> None:
    half = LANES * LANES
    transpose_into(panel, 0, windows, -LEAD, places, first)
    transpose_into(panel, half // 2, windows, 16 - LEAD, places, first)
    for at in range(0, half, LANES):
        both = load(panel, at)
        store(panel, at, low_nibbles(both))
        store(panel, half + at, high_nibbles(both))


@kernel
def _best_segments(rows: Bytes, first: int, panel: Bytes, scores: Bytes) -> Any:
    """The best ungapped segment of a window against each of a panel's. A sum that saturates at the floor is local."""
    running = peak = spread(np.int8(_FLOOR))
    for pair in range(COLUMNS // 2):
        for column in (2 * pair, 2 * pair + 1):
            step = look_up(scores, 8 * np.int64(rows[np.uint64(first + column)]), load(panel, column * LANES))
            running = saturating_add(running, step)
        peak = larger(peak, running)
    return peak
