"""BLOSUM62 with BLAST's gap costs: profiles, plain Smith-Waterman, and how unlikely a score is by chance."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Bytes, Codes, Counts, Floats, Indices
from famhouse.methods.banded import WALL, Gaps, Profile
from famhouse.methods.residues import GAP, UNKNOWN, blosum62, packed
from famhouse.methods.search.pool import MASKED
from famhouse.methods.simd import BYTE_LANES, larger, load, look_up, smaller, spread, store

GAPS = Gaps(12, 1)
# The Karlin-Altschul parameters that BLAST has for these scores: with gaps, and without.
LAMBDA, K, UNGAPPED_LAMBDA = 0.267, 0.041, 0.3176
# A profile can be read so far either side of its columns.
MARGIN = 2 * BYTE_LANES


@cache
def score_table() -> Bytes:
    """BLOSUM62, in rows of 32."""
    return np.pad(blosum62(), (0, MASKED - GAP - 1)).ravel()


@cache
def odds_table() -> Floats:
    """exp(lambda s) for each pair of amino acids. Its mean is 1 over random sequences of ordinary composition."""
    return np.exp(UNGAPPED_LAMBDA * blosum62()[:UNKNOWN, :UNKNOWN].astype(np.float64))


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


@kernel
def composition_bias(rows: Codes, columns: Codes, partners: Counts, odds: Floats, counts: Floats) -> float:
    """The part of an alignment's score that the composition of its two segments explains.

    It is ln(m) / lambda for each aligned pair, where m is the mean of exp(lambda s) over the pairs of unmasked
    residues, one from each segment, that are not aligned to each other. Less that, scores are log odds against
    sequences of these compositions, as with HMMER's null2. `partners` has each row's place in `columns`, if any.
    """
    counts[:] = 0
    for code in columns:
        counts[0, code] += 1
    total, aligned = 0.0, 0
    for row in range(len(rows)):
        counts[1, rows[row]] += 1
        if partners[row] >= 0 and max(rows[row], columns[np.uint64(partners[row])]) < UNKNOWN:
            total, aligned = total - odds[rows[row], columns[np.uint64(partners[row])]], aligned + 1
    in_rows = in_columns = 0.0
    for ours in range(UNKNOWN):
        against = 0.0
        for theirs in range(UNKNOWN):
            against += odds[ours, theirs] * counts[0, theirs]
        total += against * counts[1, ours]
        in_rows, in_columns = in_rows + counts[1, ours], in_columns + counts[0, ours]
    others = in_rows * in_columns - aligned
    return aligned * np.log(total / others) / UNGAPPED_LAMBDA if total > others > 0 else 0.0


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
