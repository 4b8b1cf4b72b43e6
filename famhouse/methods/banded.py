"""Smith-Waterman alignment of a sequence to a profile, with affine gaps (Gotoh, 1982), in a band of diagonals.

Rows are the sequence's residues and columns the profile's; cell (row, column) is on diagonal column - row. A row
is computed 16 cells at a time. Its gaps along the row are a running maximum, since a gap from column k to j costs
`opening + (j - k - 1) * extension`, and so H[k] + k * extension ranks the places where it may begin.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Bytes, Codes, Counts
from famhouse.methods.simd import INTEGER_LANES as LANES
from famhouse.methods.simd import (
    floored_minus,
    highest,
    larger,
    load,
    load_widened,
    running_max,
    saturating_add,
    slid,
    spread,
    spread_last,
    store,
)

# Either side of a profile's columns, so many more must score WALL.
MARGIN, WALL = LANES, -128
# The cells that an alignment may hold for its traceback, which take 2 or 4 bytes each.
MAX_CELLS = 1 << 24
# A score beyond this may have saturated in 16 bits.
_SHORT_LIMIT = 32_000


class Profile(NamedTuple):
    """Residue code r scores `scores[r * stride + first + column]`, for `length` columns."""

    scores: Bytes
    stride: int
    first: int
    length: int


class Gaps(NamedTuple):
    """The cost of a gap's first position, and of each further one."""

    opening: int
    extension: int


class Alignment(NamedTuple):
    """A local alignment: rows and columns from 0, with the stops left out. `length` counts its gaps too."""

    score: int
    row_start: int
    row_stop: int
    column_start: int
    column_stop: int
    length: int


@kernel
def workspace() -> Counts:
    """Room for `align` to work in. Only what is used takes memory."""
    return np.empty(MAX_CELLS, np.int32)


@kernel
def walled(scores: Bytes, first: int, stop: int, space: Bytes) -> Profile:
    """Some columns of a matrix of scores, a row per residue code, as a profile in `space`."""
    stride = stop - first + 2 * MARGIN
    space[: len(scores) * stride] = WALL
    for code in range(len(scores)):
        for column in range(stop - first):
            space[code * stride + MARGIN + column] = scores[code, first + column]
    return Profile(space, stride, MARGIN, stop - first)


@kernel
def max_width(rows: int) -> int:
    """The widest band that `align` takes for a sequence of this length."""
    return (MAX_CELLS - 2 * LANES) // (rows + 2) // LANES * LANES


@kernel
def align(
    codes: Codes,
    profile: Profile,
    gaps: Gaps,
    lowest: int,
    width: int,
    min_score: int,
    space: Counts,
    partners: Counts,
) -> Alignment:
    """The best local alignment on `width` diagonals from `lowest` on; `width` is a multiple of 16.

    One under `min_score` has its score alone. For any other, `partners[row]` is set for each of its rows: to the
    column that it is aligned to, counted from the alignment's first, or to -1.
    """
    short = space.view(np.int16)
    score, row = _fill(codes, profile, gaps, lowest, width, short, width)
    if score < min_score or score == 0:
        return Alignment(score, 0, 0, 0, 0, 0)
    if score < _SHORT_LIMIT:
        return _trace_back(codes, profile, gaps, lowest, width, short, score, row, partners)
    score, row = _fill(codes, profile, gaps, lowest, width, space, width)
    return _trace_back(codes, profile, gaps, lowest, width, space, score, row, partners)


@kernel
def best_score(codes: Codes, profile: Profile, gaps: Gaps, space: Counts) -> int:
    """The score of the best local alignment on any diagonal."""
    lowest, width = -len(codes), (len(codes) + profile.length + LANES - 1) & -LANES
    score = _fill(codes, profile, gaps, lowest, width, space.view(np.int16), 0)[0]
    return score if score < _SHORT_LIMIT else _fill(codes, profile, gaps, lowest, width, space, 0)[0]


@kernel
def _first_row(lowest: int, width: int, pitch: int) -> tuple[int, int]:
    """The first row that the band meets, and where the cells of row 0 would be, after two rows of scratch."""
    top = max(0, 1 - lowest - width)
    return top, 2 * (width + LANES) - top * pitch


@kernel
def _fill(
    codes: Codes, profile: Profile, gaps: Gaps, lowest: int, width: int, cells: NDArray[Any], pitch: int
) -> tuple[int, int]:
    """Compute the band's cells, in rows `pitch` apart. Returns the best score, and the first row that has it."""
    kind = cells.dtype.type
    top, origin = _first_row(lowest, width, pitch)
    # `cells` begins with the gaps that run down each diagonal's column, then the row above, then a ramp.
    above, ramp_at = width + LANES, 2 * width + LANES
    zero = spread(kind(0))
    for at in range(0, ramp_at, LANES):
        store(cells, at, zero)
    for lane in range(LANES):
        cells[ramp_at + lane] = lane * gaps.extension
    ramp, opening, extension = load(cells, ramp_at), spread(kind(gaps.opening)), spread(kind(gaps.extension))
    unramp = saturating_add(ramp, spread(kind(gaps.opening - gaps.extension)))
    across = spread(kind(LANES * gaps.extension))
    best = best_row = 0
    for row in range(top, min(len(codes), profile.length - lowest)):
        leftmost = row + lowest
        scores_at, row_at = codes[row] * profile.stride + profile.first + leftmost, origin + row * pitch
        carried = peak = zero
        at, stop = max(0, -leftmost) & -LANES, min(width, profile.length - leftmost)
        while at < stop:
            vertical = slid(load(cells, at), load(cells, at + LANES))
            diagonal = saturating_add(load(cells, above + at), load_widened(profile.scores, scores_at + at, zero))
            cell = larger(diagonal, vertical)
            peak = larger(peak, diagonal)
            store(cells, at, larger(floored_minus(vertical, extension), floored_minus(cell, opening)))
            horizontal = running_max(saturating_add(cell, ramp))
            cell = larger(cell, floored_minus(larger(horizontal, carried), unramp))
            carried = floored_minus(larger(spread_last(horizontal), carried), across)
            store(cells, above + at, cell)
            store(cells, row_at + at, cell)
            at += LANES
        score = highest(peak)
        best_row = row if score > best else best_row
        best = max(best, score)
    return best, best_row


@kernel
def _trace_back(
    codes: Codes,
    profile: Profile,
    gaps: Gaps,
    lowest: int,
    width: int,
    cells: NDArray[Any],
    score: int,
    row: int,
    partners: Counts,
) -> Alignment:
    """Follow the cells back from the best, taking a pair of residues wherever one explains a cell's score."""
    top, origin = _first_row(lowest, width, width)
    at = max(0, -row - lowest)
    while cells[origin + row * width + at] != score:
        at += 1
    row_stop, column_stop, length = row + 1, row + lowest + at + 1, 0
    while True:
        column, cell = row + lowest + at, cells[origin + row * width + at]
        before = cells[origin + (row - 1) * width + at] if row > top and column > 0 else 0
        if cell == before + profile.scores[codes[row] * profile.stride + profile.first + column]:
            partners[row], length = column, length + 1
            if before == 0:
                for each in range(row, row_stop):
                    partners[each] = max(-1, partners[each] - column)
                return Alignment(score, row, row_stop, column, column_stop, length)
            row -= 1
            continue
        for size in range(1, width):
            needed = cell + gaps.opening + (size - 1) * gaps.extension
            if size <= min(at, column) and cells[origin + row * width + at - size] >= needed:
                at, length = at - size, length + size
                break
            if size <= min(width - 1 - at, row - top) and cells[origin + (row - size) * width + at + size] >= needed:
                for skipped in range(size):
                    partners[row - skipped] = -1
                row, at, length = row - size, at + size, length + size
                break
