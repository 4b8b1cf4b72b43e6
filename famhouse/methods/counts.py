"""Weighted residue counts of an alignment's rows, and the scores of rows against profiles."""

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Counts, Indices, Singles
from famhouse.methods.residues import UNKNOWN

# The code of a gap, and of any letter that is not an amino acid.
BLANK = UNKNOWN
# Counts are by column and code, in hundredths of a weight, so that their sums and differences are exact.
HUNDREDTH = 0.01


def count_residues(codes: Codes, rows: Indices, weights: Counts) -> Counts:
    """The sum of the weights of `rows`, by column and code."""
    counts = np.zeros((codes.shape[1], BLANK + 1), np.int32)
    _count(codes, rows, weights, counts)
    return counts


@kernel
def _count(codes: Codes, rows: Indices, weights: Counts, counts: Counts) -> None:
    for row in rows:
        weight = weights[row]
        for column in range(codes.shape[1]):
            counts[column, codes[row, column]] += weight


def profile_scores(
    codes: Codes, rows: Indices, profiles: NDArray[np.floating], columns: Indices | None = None
) -> Singles:
    """The score of each row against each profile. `profiles` is indexed by column (of `columns`), code and profile."""
    scores = np.zeros((len(rows), profiles.shape[2]), np.float32)
    columns = np.arange(len(profiles)) if columns is None else columns
    _add_scores(codes, rows, columns, np.ascontiguousarray(profiles, np.float32), scores)
    return scores


@kernel
def _add_scores(codes: Codes, rows: Indices, columns: Indices, profiles: Singles, scores: Singles) -> None:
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
