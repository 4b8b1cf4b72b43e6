"""The profiles of one focus genome, or of a set of clusters, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from famhouse.errors import DataError

Matrix = NDArray[np.float32]
# The peak memory of a run, for each item and genome.
BYTES_PER_CELL = {"proteins": 120, "clusters": 40}


@dataclass(frozen=True)
class Cells:
    """The cells of a table of items by genomes that hold something, in reading order.

    An item is a distinct sequence of the focus, or a cluster. Most have no hit in most genomes, so values are
    kept for these cells alone.
    """

    shape: tuple[int, int]
    items: NDArray[np.int32]
    places: NDArray[np.int32]

    def table(self, values: NDArray[Any]) -> NDArray[Any]:
        """The whole table, with zero in the other cells."""
        whole = np.zeros(self.shape, values.dtype)
        whole.ravel()[self._offsets] = values
        return whole

    def read(self, table: NDArray[Any]) -> NDArray[Any]:
        """What a whole table holds in these cells."""
        return table.ravel().take(self._offsets)

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """The total for each item."""
        return np.bincount(self.items, values, self.shape[0])

    def lists(self, values: NDArray[Any]) -> pa.Array:
        """A list for each item."""
        starts = np.searchsorted(self.items, np.arange(self.shape[0] + 1, dtype=np.int32))
        return pa.LargeListArray.from_arrays(starts, values)

    @cached_property
    def _offsets(self) -> NDArray[np.int64]:
        return self.items * np.int64(self.shape[1]) + self.places


@dataclass(frozen=True)
class ProfileMatrix:
    """`focus` is empty for clusters. `genomes` and `factors` are by place, and the other arrays by cell.

    `amounts` are bit scores, or a cluster's numbers of proteins. `certainties` run from 0 to 100.
    """

    focus: str
    genomes: list[str]
    factors: NDArray[np.float64]
    cells: Cells
    amounts: NDArray[np.float32]
    certainties: NDArray[np.int16]
    presence: NDArray[np.bool_]

    def scores(self) -> Matrix:
        """The continuous profiles."""
        return self.cells.table(self.amounts * self.factors.astype(np.float32)[self.cells.places])


def standardised(rows: NDArray[Any]) -> Matrix:
    """Rows with mean 0 and length 1, whose dot products are Pearson's r. A constant row becomes zeros."""
    centred = np.subtract(rows, rows[:, :1], dtype=np.float32)
    centred -= centred.mean(axis=1, keepdims=True)
    return unit_rows(centred)


def unit_rows(rows: Matrix) -> Matrix:
    """Scale each row to length 1, in place."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    rows /= np.where(lengths > 0, lengths, 1)
    return rows


def check_size(what: Literal["proteins", "clusters"], items: int, genomes: int, memory: int) -> None:
    """Refuse profiles that would not fit in memory."""
    if (needed := items * genomes * BYTES_PER_CELL[what]) > memory:
        raise DataError(
            f"profiling {items:,} {what} over {genomes:,} genomes needs about {needed / 2**30:,.1f} GB: "
            "raise --memory, or take fewer genomes with --genomes"
        )
