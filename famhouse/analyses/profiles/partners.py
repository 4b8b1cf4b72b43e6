"""Finds the items whose profiles are most alike."""

from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from famhouse.analyses.profiles.profile import Matrix, standardised, unit_rows
from famhouse.analyses.runner.shards import Shard
from famhouse.analyses.runner.step import digest_of

# Whitening adds this share of the mean eigenvalue to each, so as not to blow up the directions of noise.
RIDGE = 0.3
# Comparing all items takes items x items x directions products. The weakest directions, in which single genomes
# differ, are dropped to keep near the first number, but never below the second.
MOST_PRODUCTS, FEWEST_DIRECTIONS = 40_000_000_000, 128
# An item's crowding is its mean similarity to so many of its nearest.
CROWD = 100
# Coordinates are whole numbers on a sphere of this radius. Their dot products are then exact in float32, so no
# result depends on the order in which BLAS adds, and equal profiles tie exactly.
RADIUS = 4000
ROWS_PER_SHARD, CELLS_AT_ONCE = 2500, 4_000_000


def whitened(profiles: Matrix) -> Matrix:
    """Standardised profiles times (C + ridge)^-1/2, C being their genome-by-genome covariance, at length 1.

    Related genomes say the same thing many times over. This makes them count as about one.
    """
    rows = standardised(profiles)
    if not rows.any():
        return rows
    # On one thread, BLAS always adds in the same order.
    with threadpool_limits(1):
        variances, axes = np.linalg.eigh(rows.T @ rows)
        scaled = axes / np.sqrt(variances + RIDGE * variances.mean())
        return unit_rows(rows @ scaled[:, -max(MOST_PRODUCTS // len(rows) ** 2, FEWEST_DIRECTIONS) :])


def neighbour_shards(directions: Matrix, count: int) -> list[Shard]:
    """Shards of (item, partners, similarities, crowding) for rows of length 1. Rows of zeros are left out."""
    (items,) = np.nonzero(directions.any(axis=1))
    if len(items) < 2:
        return []
    points = np.rint(directions[items] * RADIUS).astype(np.int16)
    key = digest_of(items.tobytes(), points.tobytes(), count)
    return [
        Shard(digest_of(key, first), partial(_neighbours, items, points, count, first))
        for first in range(0, len(items), ROWS_PER_SHARD)
    ]


def _neighbours(items: NDArray[np.intp], points: NDArray[np.int16], count: int, first: int, threads: int) -> pa.Table:
    everyone, own = points.astype(np.float32), np.arange(first, min(first + ROWS_PER_SHARD, len(points)))
    count, crowd = min(count, len(points) - 1), min(CROWD, len(points) - 1)
    blocks = np.array_split(own, min(len(own), -(-len(own) * len(points) // CELLS_AT_ONCE)))
    found = [_nearest(everyone, block, max(count, crowd)) for block in blocks]
    nearest, products = (np.concatenate(part) for part in zip(*found, strict=True))
    similarities = np.clip(products.astype(np.float64) / RADIUS**2, -1, 1)
    return pa.table(
        {
            "item": items[own],
            "partners": pa.FixedSizeListArray.from_arrays(items[nearest[:, :count]].ravel(), count),
            "similarities": pa.FixedSizeListArray.from_arrays(similarities[:, :count].ravel(), count),
            "crowding": similarities[:, :crowd].mean(axis=1),
        }
    )


def _nearest(points: Matrix, block: NDArray[np.intp], count: int) -> tuple[NDArray[np.intp], Matrix]:
    """The `count` other points with the largest dot products, largest first, and of equals the first."""
    products = points[block] @ points.T
    products[np.arange(len(block)), block] = -np.inf
    # The count-th largest of the maxima of disjoint groups is a floor that few besides the wanted ones reach.
    depth = max(1, len(points) // (8 * count))
    maxima = products[:, : len(points) // depth * depth].reshape(len(block), depth, -1).max(axis=1)
    floors = np.partition(maxima, -count, axis=1)[:, -count]
    nearest = np.empty((len(block), count), np.intp)
    for row, floor, chosen in zip(products, floors, nearest, strict=True):
        (candidates,) = (row >= floor).nonzero()
        chosen[:] = candidates[(-row[candidates]).argsort(kind="stable")[:count]]
    return nearest, np.take_along_axis(products, nearest, axis=1)
