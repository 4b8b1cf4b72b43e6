"""Turns the diagonals on which two sequences are alike into their best gapped alignment."""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Bytes, Codes, Counts, Floats, Indices
from famhouse.methods.banded import Profile
from famhouse.methods.search.candidates import Candidates, diagonal_of, ranks_of, score_of
from famhouse.methods.search.pool import MASKED, Pool
from famhouse.methods.search.scores import GAPS, count_identical, profile_of, profile_space
from famhouse.methods.search.significance import composition_bias
from famhouse.methods.simd import BYTE_LANES, INTEGER_LANES, highest, larger, load, prefetch, saturating_add, spread

# These were set on bacterial proteins, where 99% of the hits then have the score of a band 500 wider.
# A band reaches so far either side of its diagonals. Two diagonals share one if they are no further apart than that,
# and REACH more for each point by which the weaker's ungapped score passes CHANCE.
HALF_BAND, REACH, CHANCE = 32, 6, 60
# From this ungapped score on, a pair is aligned without a look at its chained score. A gap costs JUMP in that.
CERTAIN, JUMP = 100, 14

FIELDS = ("query", "subject", "query_start", "query_stop", "subject_start", "subject_stop", "identical", "length")


@kernel
def best_alignments(
    candidates: Candidates,
    pool: Pool,
    by_rank: Indices,
    table: Bytes,
    odds: Floats,
    thresholds: tuple[Codes, Floats],
    slack: int,
) -> tuple[Counts, Floats]:
    """A row of FIELDS for each pair whose best alignment passes its threshold, and its corrected score.

    A pair is aligned only if its chained score comes within `slack` of the threshold.
    """
    hits, scores, count = np.empty((len(candidates), len(FIELDS)), np.int32), np.empty(len(candidates)), 0
    longest, (classes, min_scores) = pool.lengths[by_rank[-1]], thresholds
    room, space, partners = profile_space(longest), banded.workspace(), np.empty(longest, np.int32)
    counts, profile, profiled, at = np.empty((2, 2 * MASKED)), Profile(room, 0, 0, 0), -1, 0
    while at < len(candidates):
        pair, stop = ranks_of(candidates[at]), at
        while stop < len(candidates) and ranks_of(candidates[stop]) == pair:
            stop += 1
        coming = pool.starts[by_rank[ranks_of(candidates[min(stop, len(candidates) - 1)])[1]]]
        for line in range(6):
            prefetch(pool.codes, coming + 64 * line)
        one, other = by_rank[pair[0]], by_rank[pair[1]]
        columns = pool.codes[pool.starts[one] : pool.starts[one] + pool.lengths[one]]
        rows = pool.codes[pool.starts[other] : pool.starts[other] + pool.lengths[other]]
        if one != profiled:
            profile, profiled = profile_of(columns, table, room), one
        best = needed = min_scores[classes[len(columns)], classes[len(rows)]]
        while at < stop:
            at, low, high, centre, top = _next_chain(candidates, at, stop)
            if top < CERTAIN and chained_score(rows, profile, centre) < needed - slack:
                continue
            lowest, width = _band(low, high, centre, len(rows))
            found = banded.align(rows, profile, GAPS, lowest, width, int(best) + 1, space, partners)
            ours, theirs = rows[found.row_start : found.row_stop], columns[found.column_start : found.column_stop]
            aligned = partners[found.row_start : found.row_stop]
            score = found.score - composition_bias(ours, theirs, aligned, odds, counts) if found.length else 0.0
            if score > best:
                best = scores[count] = score
                spans = found.column_start + 1, found.column_stop, found.row_start + 1, found.row_stop
                for field, value in enumerate(
                    (one, other, *spans, count_identical(ours, theirs, aligned), found.length)
                ):
                    hits[count, field] = value
        count += best > needed
    return hits[:count], scores[:count]


@kernel
def _next_chain(candidates: Candidates, at: int, stop: int) -> tuple[int, int, int, int, int]:
    """The diagonals from `at` on that gaps could join: where they stop, the lowest, highest and best, and its score."""
    low = high = centre = diagonal_of(candidates[at])
    top = score_of(candidates[at])
    while at < stop:
        diagonal, score = diagonal_of(candidates[at]), score_of(candidates[at])
        if diagonal - high > HALF_BAND + REACH * max(0, min(top, score) - CHANCE):
            break
        high, at = diagonal, at + 1
        if score > top:
            centre, top = diagonal, score
    return at, low, high, centre, top


@kernel
def _band(low: int, high: int, centre: int, rows: int) -> tuple[int, int]:
    """The lowest diagonal and the width of a chain's band. One that is too wide to hold keeps its best part."""
    width, widest = (high - low + 2 * HALF_BAND + INTEGER_LANES // 2) & -INTEGER_LANES, banded.max_width(rows)
    if width <= widest:
        return (low + high - width + 1) // 2, width
    return min(max(centre - widest // 2, low - HALF_BAND), high + HALF_BAND - widest), widest


@kernel
def chained_score(codes: Codes, profile: Profile, diagonal: int) -> int:
    """A quick estimate of the gapped score on 64 diagonals: segments joined at a flat cost, as in HMMER's MSV."""
    lowest = diagonal - BYTE_LANES
    low = high = peak = spread(np.int8(-128))
    row, stop = max(0, 1 - lowest - 2 * BYTE_LANES), min(len(codes), profile.length - lowest)
    while row + 8 <= stop:
        for step in range(8):
            at = codes[np.uint64(row + step)] * profile.stride + profile.first + row + step + lowest
            low = saturating_add(low, load(profile.scores, at))
            high = saturating_add(high, load(profile.scores, at + BYTE_LANES))
            peak = larger(peak, larger(low, high))
        joined = saturating_add(spread(highest(larger(low, high))), spread(np.int8(-JUMP)))
        low, high, row = larger(low, joined), larger(high, joined), row + 8
    return int(highest(peak)) + 128
