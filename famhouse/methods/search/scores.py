"""BLOSUM62 with BLAST's gap costs: a sequence's profile, and plain Smith-Waterman."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Bytes, Codes, Indices
from famhouse.methods.banded import WALL, Gaps, Profile
from famhouse.methods.residues import GAP, UNKNOWN, blosum62, packed
from famhouse.methods.search.pool import MASKED
from famhouse.methods.simd import BYTE_LANES, larger, load, look_up, smaller, spread, store

GAPS = Gaps(12, 1)
# A profile can be read so far either side of its columns.
MARGIN = 2 * BYTE_LANES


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
