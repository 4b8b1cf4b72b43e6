"""Nearest neighbours by the cosine similarity of whitened profiles, corrected for hubs (CSLS).

RIDGE, HUB_NEIGHBOURS and REMOTE_WEIGHT were tuned on the gene symbols of Salmonella and B. subtilis.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from famhouse.methods.arrays import Floats, Indices, Singles
from famhouse.methods.profiles.ancestry import Contrasts
from famhouse.methods.profiles.best_hits import BestHits
from famhouse.methods.profiles.matrix import ProfileMatrix, standardised, unit_rows
from famhouse.methods.trees import Tree

# Whitening adds this share of the mean eigenvalue to each, so as not to blow up the directions of noise.
RIDGE = 0.6
# Comparing all items takes items x items x directions products. The weakest directions, in which single genomes
# differ, are dropped to keep near the first number, but never below the second.
MAX_PRODUCTS, MIN_DIRECTIONS = 40_000_000_000, 128
# An item's hubness is its mean similarity to so many of its nearest.
HUB_NEIGHBOURS = 50
# A profile scores a sequence higher than the protein alone would, by about the inverse of this.
REMOTE_WEIGHT = 0.6
# What a pair gains by having always stayed neighbours: about the score of the very best pairs. Set by hand.
NEIGHBOUR_WEIGHT = 0.5
# With no trait to fit it to, Pagel's lambda for contrasts.
SIGNAL = 0.9
# Coordinates are whole numbers on a sphere of this radius. Their dot products are then exact in float32, so no
# result depends on the order in which BLAS adds, and equal profiles tie exactly.
RADIUS = 4000
CELLS_AT_ONCE = 4_000_000


def hit_strengths(best: BestHits) -> Singles:
    """What a protein's profile is made of. A hit that another focus protein fits better is in part that one's."""
    strengths: Singles = best.bitscores * np.sqrt(best.reciprocity)
    strengths[best.is_remote] *= REMOTE_WEIGHT
    return strengths


def cluster_directions(profiles: ProfileMatrix, tree: Tree | None) -> Singles:
    """The clusters' log copy numbers, whitened. On a tree, they are their independent contrasts, at length 1."""
    amounts = profiles.cells.table(np.log2(1 + profiles.amounts))
    if tree is None:
        return whitened(amounts)
    places = np.sort(tree.tips)
    contrasts = Contrasts(tree.renumbered(np.searchsorted(places, np.arange(places[-1] + 1))), SIGNAL)
    for first in range(0, len(amounts), step := 1 + CELLS_AT_ONCE // len(places)):
        block = amounts[first : first + step]
        block[:, : len(places) - 1] = contrasts.of(np.ascontiguousarray(block[:, places].T)).T
    return unit_rows(amounts[:, : len(places) - 1])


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
    """The items whose rows have length 1 and not 0, and those rows as whole numbers. It spoils `directions`."""
    (items,) = np.nonzero(directions.any(axis=1))
    directions *= RADIUS
    return items, np.rint(directions, out=directions).astype(np.int16)[items]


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


def ranked(nearest: pa.Table, *, csls: bool, neighbouring: tuple[Indices, Floats] | None = None) -> pa.Table:
    """(item, partners, scores), best first, from the rows of `neighbours`, which are in the order of their items.

    With `csls`, a pair's similarity is less the mean of the two items' hubness, since a profile that hundreds share
    says little of any one of them. `neighbouring` are pairs of items, and how well they have stayed neighbours. Each
    gains by that, from no less than 0, and may take the place of another.
    """
    items, hubness = nearest["item"].to_numpy(), nearest["hubness"].to_numpy() * csls
    partner, similarity = (pc.list_flatten(nearest[name]).to_numpy() for name in ("partners", "similarities"))
    count = len(partner) // len(items)
    scores = similarity - (hubness.repeat(count) + hubness.take(np.searchsorted(items, partner), mode="clip")) / 2
    pairs = pa.table({"item": items.repeat(count), "partner": partner, "score": scores, "bonus": 0 * scores})
    pairs = pairs.filter(similarity > 0)
    if neighbouring is not None:
        ends, bonus = neighbouring[0].T, np.tile(NEIGHBOUR_WEIGHT * neighbouring[1], 2)
        more = pa.table([ends.ravel(), ends[::-1].ravel(), 0 * bonus, bonus], names=pairs.column_names)
        both = pa.concat_tables([pairs, more.filter(pc.field("item") != pc.field("partner"))])
        pairs = both.group_by(["item", "partner"]).aggregate([("score", "max"), ("bonus", "max")])
    item, partner, scores, bonus = (column.to_numpy() for column in pairs.columns)
    scores = (scores + bonus).astype(np.float32)
    order = np.lexsort((partner, -scores, item))
    order = order[np.arange(len(order)) - np.searchsorted(item[order], item[order]) < count]
    having, starts = np.unique(item[order], return_index=True)
    ends = np.append(starts, len(order))
    lists = {"partners": partner[order], "scores": scores[order]}
    return pa.table({"item": having} | {name: pa.LargeListArray.from_arrays(ends, its) for name, its in lists.items()})


def partners_of(item: int, directions: Singles, count: int) -> pa.Table:
    """The row of `ranked` for one item, if it has partners, with no need to compare the others with each other."""
    items, points = quantised(directions)
    if item not in items or len(items) < 2:
        return pa.table({"item": pa.array([], pa.int64()), "partners": pa.nulls(0), "scores": pa.nulls(0)})
    own = np.searchsorted(items, [item])
    nearest = np.searchsorted(items, neighbours(items, points, count, own)["partners"][0].as_py())
    return ranked(neighbours(items, points, count, np.union1d(own, nearest)), csls=True).filter(
        pc.field("item") == item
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
