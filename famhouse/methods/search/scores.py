"""BLOSUM62 with BLAST's gap costs: a sequence's profile, and plain Smith-Waterman."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Bytes, Codes, Counts, Floats, Indices
from famhouse.methods.banded import WALL, Gaps, Profile
from famhouse.methods.residues import GAP, UNKNOWN, blosum62, encode, packed
from famhouse.methods.search.pool import MASKED
from famhouse.methods.search.significance import bits_of
from famhouse.methods.simd import BYTE_LANES, INTEGER_LANES, larger, load, look_up, smaller, spread, store

GAPS = Gaps(12, 1)
# A profile can be read so far either side of its columns.
MARGIN = 2 * BYTE_LANES
PAIRS_AT_ONCE = 10_000


@cache
def score_table() -> Bytes:
    """BLOSUM62, in rows of 32."""
    return np.pad(blosum62(), (0, MASKED - GAP - 1)).ravel()


@kernel
def profile_space(longest: int) -> Bytes:
    return np.empty((2 * MASKED + 3) * (longest + 2 * MARGIN + BYTE_LANES), np.int8)


@kernel
def profile_of(codes: Codes, table: Bytes, space: Bytes) -> Profile:
    """A sequence's scores against each code. A pair with a masked residue scores at most 0 (Frith, 2011)."""
    stride = (len(codes) + 2 * MARGIN + BYTE_LANES - 1) & -BYTE_LANES
    # Codes 0-15 and 16-31 are looked up apart. Three more rows hold the look-up's index, and a cap for each answer.
    index, low_cap, high_cap = 2 * MASKED * stride, (2 * MASKED + 1) * stride, (2 * MASKED + 2) * stride
    space[index:low_cap], space[low_cap : high_cap + stride] = 0, WALL
    for at in range(len(codes)):
        space[np.uint64(index + MARGIN + at)] = codes[at] & 15
        space[np.uint64((high_cap if codes[at] & 16 else low_cap) + MARGIN + at)] = 0 if codes[at] >= MASKED else 127
    for at in range(0, stride, BYTE_LANES):
        letters, low, high = load(space, index + at), load(space, low_cap + at), load(space, high_cap + at)
        for code in range(UNKNOWN + 1):
            below = smaller(look_up(table, code * MASKED, letters), low)
            scores = larger(below, smaller(look_up(table, code * MASKED + 16, letters), high))
            store(space, code * stride + at, scores)
            store(space, (MASKED + code) * stride + at, smaller(scores, spread(np.int8(0))))
    return Profile(space, stride, MARGIN, len(codes))


def smith_waterman(query: str, subjects: Sequence[str]) -> Indices:
    """The score of the best local alignment of a sequence with each of some others. Nothing is masked."""
    return _smith_waterman(*packed([query, *subjects]), score_table())


@kernel
def _smith_waterman(codes: Codes, ends: Indices, table: Bytes) -> Indices:
    profile, space = profile_of(codes[: ends[1]], table, profile_space(ends[1])), banded.workspace()
    scores = np.empty(len(ends) - 2, np.int64)
    for subject in range(len(scores)):
        scores[subject] = banded.best_score(codes[ends[subject + 1] : ends[subject + 2]], profile, GAPS, space)
    return scores


def self_score(sequence: str) -> float:
    """A sequence's score against itself, in bits."""
    return float(bits_of(blosum62().diagonal().clip(0)[encode(sequence)].sum()))


def percent_identities(sequences: Sequence[str], pairs: Indices, threads: int = 1) -> Floats:
    """For each row of `pairs`, the percentage of the best local alignment's columns that are identical."""
    (codes, ends), parts = packed(sequences), np.array_split(pairs, len(pairs) // PAIRS_AT_ONCE + 1)
    with ThreadPoolExecutor(threads) as pool:
        return np.concatenate([*pool.map(lambda part: _percent_identities(codes, ends, part, score_table()), parts)])


@kernel
def _percent_identities(codes: Codes, ends: Indices, pairs: Indices, table: Bytes) -> Floats:
    longest = (ends[1:] - ends[:-1]).max()
    room, space, partners = profile_space(longest), banded.workspace(), np.empty(longest, np.int32)
    identities = np.zeros(len(pairs))
    for at, (one, other) in enumerate(pairs):
        rows, columns = codes[ends[one] : ends[one + 1]], codes[ends[other] : ends[other + 1]]
        # Very long sequences are aligned only near their middle diagonal.
        width = min((len(rows) + len(columns) + INTEGER_LANES) & -INTEGER_LANES, banded.max_width(len(rows)))
        lowest = (len(columns) - len(rows) - width) // 2
        found = banded.align(rows, profile_of(columns, table, room), GAPS, lowest, width, 1, space, partners)
        aligned = slice(found.row_start, found.row_stop)
        identical = count_identical(rows[aligned], columns[found.column_start :], partners[aligned])
        identities[at] = 100 * identical / max(found.length, 1)
    return identities


@kernel
def count_identical(rows: Codes, columns: Codes, partners: Counts) -> int:
    """How many residues are aligned to their like, masked or not."""
    count = 0
    for row in range(len(rows)):
        count += partners[row] >= 0 and (rows[row] ^ columns[np.uint64(partners[row])]) & (MASKED - 1) == 0
    return count
