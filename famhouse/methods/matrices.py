"""Small operations on sparse matrices, whose rows are mostly sequences."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.methods.arrays import Flags


def sparse(rows: Any, columns: Any, shape: tuple[int, int], values: Any = None) -> csr_array:
    """A matrix with these entries, each row's in order. They are 1 unless given."""
    values = np.ones(len(rows), np.float32) if values is None else np.asarray(values, np.float32)
    return csr_array((values, (np.asarray(rows, np.int32), np.asarray(columns, np.int32))), shape)


def rows_of(matrix: csr_array) -> NDArray[np.int32]:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def has_entries(*matrices: csr_array) -> Flags:
    """Which rows have an entry in any of the matrices."""
    found: Flags = np.logical_or.reduce([np.diff(matrix.indptr) > 0 for matrix in matrices])
    return found


def among_best(rows: NDArray[Any], values: NDArray[Any], count: int) -> Flags:
    """Which values are among the `count` greatest of their row. `rows` is in order, and the first of equals wins."""
    kept = np.ones(len(rows), bool)
    crowded = np.flatnonzero(np.bincount(rows)[rows] > count)
    rows = rows[crowded]
    kept[crowded[np.lexsort((-values[crowded], rows))]] = np.arange(len(rows)) - np.searchsorted(rows, rows) < count
    return kept


def strongest(matrix: csr_array) -> csr_array:
    """A 1 in the place of each row's greatest entry."""
    matrix = matrix.sorted_indices()
    return keep_entries(matrix, among_best(rows_of(matrix), matrix.data, 1)).sign()


def keep_entries(matrix: csr_array, kept: Flags) -> csr_array:
    """The matrix with only some of its stored entries."""
    starts = np.concatenate([[0], np.cumsum(kept)]).astype(np.int32)[matrix.indptr]
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)


def keep_rows(matrix: csr_array, kept: Flags) -> csr_array:
    """The matrix with the other rows emptied."""
    return keep_entries(matrix, np.repeat(kept, np.diff(matrix.indptr)))
