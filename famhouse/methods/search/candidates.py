"""Pairs of sequences with a diagonal on which they are alike. Each is one integer, so that sorting groups them.

From the top bit down, it holds the ranks of its two sequences, the diagonal, and a quarter of the ungapped score.
Sequences rank by length and then by content, so a pair is the same way round in whatever search it turns up.
"""

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Counts, Indices
from famhouse.methods.search.pool import Pool

Candidates = NDArray[np.uint64]

RANK_BITS, DIAGONAL_BITS, SCORE_BITS = 20, 18, 6
MAX_SEQUENCES = 1 << RANK_BITS
_MIDDLE = 1 << DIAGONAL_BITS - 1


def ranking(pool: Pool) -> tuple[Indices, Counts]:
    """The sequences by rank; and for each 32 places of the pool, the rank and the start of the sequence there."""
    by_rank = np.lexsort((pool.checksums, pool.lengths))
    spans = np.diff(pool.starts // 32, append=len(pool.codes) // 32 + 1)
    spans[0] += pool.starts[0] // 32
    return by_rank, np.repeat(np.stack([np.argsort(by_rank), pool.starts], axis=1).astype(np.int32), spans, axis=0)


def first_of(ranks: Indices) -> Candidates:
    """The least candidate whose first sequence has each rank."""
    return ranks.astype(np.uint64) << np.uint64(64 - RANK_BITS)


def with_themselves(ranks: Indices) -> Candidates:
    """The main diagonal of each sequence against itself."""
    own = ranks << DIAGONAL_BITS + SCORE_BITS | _MIDDLE << SCORE_BITS | (1 << SCORE_BITS) - 1
    return first_of(ranks) | own.astype(np.uint64)


@kernel
def from_places(found: Counts, owners: Counts) -> Candidates:
    """The candidates of rows of two places and a score, but for those within one sequence."""
    candidates, count = np.empty(len(found), np.uint64), 0
    for at in range(len(found)):
        one, other = np.uint64(found[at, 0] >> 5), np.uint64(found[at, 1] >> 5)
        first, second = np.int64(owners[one, 0]), np.int64(owners[other, 0])
        diagonal = found[at, 0] - owners[one, 1] - found[at, 1] + owners[other, 1]
        diagonal = diagonal if first < second else -diagonal
        pair = min(first, second) << RANK_BITS | max(first, second)
        candidates[count] = (pair << DIAGONAL_BITS | diagonal + _MIDDLE) << SCORE_BITS | found[at, 2] >> 2
        count += first != second
    return candidates[:count]


def merged(*parts: Candidates) -> Candidates:
    """Candidates in order, with only the best of each pair and diagonal."""
    ordered = np.concatenate(parts)
    ordered.sort()
    return ordered[: _keep_best(ordered)].copy()


@kernel
def _keep_best(ordered: Candidates) -> int:
    count = 0
    for at in range(len(ordered)):
        ordered[count] = ordered[at]
        count += at + 1 == len(ordered) or (ordered[at] ^ ordered[at + 1]) >> np.uint64(SCORE_BITS) != 0
    return count


@kernel
def ranks_of(candidate: np.uint64) -> tuple[int, int]:
    pair = int(np.int64(candidate >> np.uint64(DIAGONAL_BITS + SCORE_BITS)))
    return pair >> RANK_BITS, pair & (MAX_SEQUENCES - 1)


@kernel
def diagonal_of(candidate: np.uint64) -> int:
    """A position in the first sequence, less its partner's in the second."""
    return (int(np.int64(candidate)) >> SCORE_BITS & (2 * _MIDDLE - 1)) - _MIDDLE


@kernel
def score_of(candidate: np.uint64) -> int:
    return (int(np.int64(candidate)) & ((1 << SCORE_BITS) - 1)) << 2
