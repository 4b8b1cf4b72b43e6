"""Weighted residue counts of an alignment's rows, and the scores of rows against profiles."""

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel

Codes = NDArray[np.uint8]
Indices = NDArray[np.int64]
Floats = NDArray[np.float64]
# By column and code. Weights are whole hundredths, so that sums and differences of counts are exact.
Counts = NDArray[np.int32]

# The code of a gap, and of any letter that is not an amino acid.
BLANK = 20
HUNDREDTH = 0.01


def count_residues(codes: Codes, rows: Indices, weights: NDArray[np.int32]) -> Counts:
    """The sum of the weights of `rows`, by column and code."""
    counts = np.zeros((codes.shape[1], BLANK + 1), np.int32)
    _count(codes, rows, weights, counts)
    return counts


@kernel
def _count(codes: Codes, rows: Indices, weights: NDArray[np.int32], counts: Counts) -> None:
    for row in rows:
        weight = weights[row]
        for column in range(codes.shape[1]):
            counts[column, codes[row, column]] += weight


def profile_scores(
    codes: Codes, rows: Indices, profiles: NDArray[np.floating], columns: Indices | None = None
) -> NDArray[np.float32]:
    """The score of each row against each profile. `profiles` is indexed by column (of `columns`), code and profile."""
    scores = np.zeros((len(rows), profiles.shape[2]), np.float32)
    columns = np.arange(len(profiles)) if columns is None else columns
    _add_scores(codes, rows, columns, np.ascontiguousarray(profiles, np.float32), scores)
    return scores


@kernel
def _add_scores(
    codes: Codes, rows: Indices, columns: Indices, profiles: NDArray[np.float32], scores: NDArray[np.float32]
) -> None:
    if profiles.shape[2] == 1:
        for i in range(len(rows)):
            row, score = codes[rows[i]], np.float32(0)
            for j in range(len(columns)):
                score += profiles[j, row[np.uint64(columns[j])], 0]
            scores[i, 0] = score
        return
    # Some columns at a time, so that their part of the profiles stays in the cache.
    for first in range(0, len(columns), 32):
        for i in range(len(rows)):
            for j in range(first, min(first + 32, len(columns))):
                code = codes[rows[i], columns[j]]
                for profile in range(profiles.shape[2]):
                    scores[i, profile] += profiles[j, code, profile]


def in_blocks(rows: Indices, size: int = 8192) -> list[Indices]:
    """Rows in pieces, so that a table by row and something else stays small."""
    return [rows[first : first + size] for first in range(0, max(len(rows), 1), size)]
