"""The profiles of one focus genome, or of a set of clusters, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from famhouse.errors import DataError
from famhouse.methods.arrays import Flags, Floats, Indices, Singles

# The peak memory of a run for each item and genome, in bytes: an estimate.
BYTES_PER_CELL = {"proteins": 120, "clusters": 20}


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
    def _offsets(self) -> Indices:
        return self.items * np.int64(self.shape[1]) + self.places


@dataclass(frozen=True)
class ProfileMatrix:
    """`focus` is empty for clusters. `genomes` and `factors` are by place, and the other arrays by cell.

    `amounts` are bit scores, or a cluster's numbers of proteins. `certainties` run from 0 to 100.
    """

    focus: str
    genomes: list[str]
    factors: Floats
    cells: Cells
    amounts: Singles
    certainties: NDArray[np.int16]
    presence: Flags
    # Whether the amounts count towards a trait's score. The published methods go by presence alone.
    is_graded: bool = False

    def scores(self) -> Singles:
        """The continuous profiles."""
        return self.cells.table(self.amounts * self.factors.astype(np.float32)[self.cells.places])


def cluster_profiles(genomes: list[str], copies: NDArray[Any]) -> ProfileMatrix:
    """The profiles of a table of copies, with a row for each cluster and a column for each genome."""
    is_held = copies > 0
    items = np.arange(len(copies), dtype=np.int32).repeat(is_held.sum(axis=1))
    places = np.broadcast_to(np.arange(len(genomes), dtype=np.int32), copies.shape)[is_held]
    cells, presence = Cells((len(copies), len(genomes)), items, places), np.ones(len(items), np.bool_)
    amounts = copies[is_held].astype(np.float32)
    return ProfileMatrix("", genomes, np.ones(len(genomes)), cells, amounts, presence * np.int16(100), presence)


def standardised(rows: NDArray[Any]) -> Singles:
    """Rows with mean 0 and length 1, whose dot products are Pearson's r. A constant row becomes zeros."""
    centred = np.subtract(rows, rows[:, :1], dtype=np.float32)
    centred -= centred.mean(axis=1, keepdims=True)
    return unit_rows(centred)


def unit_rows(rows: Singles) -> Singles:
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
