"""Nearest neighbours by the cosine similarity of whitened profiles, with what CSLS needs to correct for hubs.

RIDGE and HUB_NEIGHBOURS were tuned on the genomes of the benchmarks.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from famhouse.methods.arrays import Indices, Singles
from famhouse.methods.profiles.matrix import standardised, unit_rows

# Whitening adds this share of the mean eigenvalue to each, so as not to blow up the directions of noise.
RIDGE = 0.3
# Comparing all items takes items x items x directions products. The weakest directions, in which single genomes
# differ, are dropped to keep near the first number, but never below the second.
MAX_PRODUCTS, MIN_DIRECTIONS = 40_000_000_000, 128
# An item's hubness is its mean similarity to so many of its nearest.
HUB_NEIGHBOURS = 100
# Coordinates are whole numbers on a sphere of this radius. Their dot products are then exact in float32, so no
# result depends on the order in which BLAS adds, and equal profiles tie exactly.
RADIUS = 4000
CELLS_AT_ONCE = 4_000_000


def whitened(profiles: Singles) -> Singles:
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
        return unit_rows(rows @ scaled[:, -max(MAX_PRODUCTS // len(rows) ** 2, MIN_DIRECTIONS) :])


def quantised(directions: Singles) -> tuple[Indices, NDArray[np.int16]]:
    """The items whose rows have length 1 and not 0, and those rows as whole numbers."""
    (items,) = np.nonzero(directions.any(axis=1))
    return items, np.rint(directions[items] * RADIUS).astype(np.int16)


def neighbours(items: Indices, points: NDArray[np.int16], count: int, own: Indices) -> pa.Table:
    """(item, partners, similarities, hubness) for the rows `own` of `points`."""
    everyone = points.astype(np.float32)
    count, hubs = min(count, len(points) - 1), min(HUB_NEIGHBOURS, len(points) - 1)
    blocks = np.array_split(own, min(len(own), -(-len(own) * len(points) // CELLS_AT_ONCE)))
    found = [_nearest(everyone, block, max(count, hubs)) for block in blocks]
    nearest, products = (np.concatenate(part) for part in zip(*found, strict=True))
    similarities = np.clip(products.astype(np.float64) / RADIUS**2, -1, 1)
    return pa.table(
        {
            "item": items[own],
            "partners": pa.FixedSizeListArray.from_arrays(items[nearest[:, :count]].ravel(), count),
            "similarities": pa.FixedSizeListArray.from_arrays(similarities[:, :count].ravel(), count),
            "hubness": similarities[:, :hubs].mean(axis=1),
        }
    )


def _nearest(points: Singles, block: Indices, count: int) -> tuple[Indices, Singles]:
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
