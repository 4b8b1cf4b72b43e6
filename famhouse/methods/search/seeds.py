"""Sorts the places of a pool into buckets that share a seed.

A seed reads a reduced alphabet along a spaced shape, and stops as soon as its letters carry enough information. So
seeds of rare letters are short, all buckets are of about one size, and a seed depends on its own letters alone. It is
hashed to a partition and a key within that, and each is sorted by counting, in arrays that fit a core's cache.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Bytes, Codes, Counts, Indices
from famhouse.methods.simd import (
    INTEGER_LANES,
    load_widened,
    low_nibbles,
    minus,
    plus,
    smaller,
    spread,
    store,
    times,
    where_positive,
)

Words = NDArray[np.uint32]

PARTITION_BITS, KEY_BITS, CHUNK_BITS = 8, 14, 18
PARTITIONS, KEYS, CHUNK = 1 << PARTITION_BITS, 1 << KEY_BITS, 1 << CHUNK_BITS
# So many places may be read past the last bucket.
SPARE = 128
_STRETCH = 2048
# 2^32 over the golden ratio, as in Knuth's multiplicative hashing.
_MULTIPLIER = np.uint32(0x9E3779B1).view(np.int32)


class Index(NamedTuple):
    """The seeds of a stretch of the pool, from `origin` on.

    An entry is a key and a place within its chunk. In chunk c, the entries of partition p begin at `bounds[c, p]`.
    """

    origin: int
    entries: Words
    bounds: Indices


def index_of(
    letters: Bytes, span: range, shape: str, information: int, partner: Index | None, in_parallel: Callable[..., Any]
) -> Index:
    """The seeds in a span of `Pool.seeds`. With `partner`, only those that it has too."""
    offsets = np.array([offset for offset, mark in enumerate(shape) if mark == "1"])
    bounds = np.empty((-(-len(span) // CHUNK), PARTITIONS + 1), np.int64)
    index = Index(span.start, np.empty(len(span), np.uint32), bounds)
    wanted = np.full(PARTITIONS * KEYS // 8, 255, np.uint8) if partner is None else _seeds_in(partner)
    # The places with no seed.
    wanted[0] &= 254
    in_parallel(lambda chunk: _index_chunk(letters, offsets, information, index, chunk, wanted), range(len(bounds)))
    return index


@kernel
def _hash_seeds(letters: Bytes, first: int, offsets: Indices, information: int, hashes: Counts) -> None:
    """A hash of the seed at each place from `first` on, or 0 where none begins."""
    zero, one = spread(np.int32(0)), spread(np.int32(1))
    for at in range(0, len(hashes), INTEGER_LANES):
        word, least, lacking = zero, zero, spread(np.int32(information))
        for offset in offsets:
            letter = where_positive(lacking, load_widened(letters, first + at + offset, zero))
            word = times(plus(word, letter), spread(_MULTIPLIER))
            least, lacking = smaller(least, letter), minus(lacking, low_nibbles(letter))
        store(hashes, at, where_positive(plus(smaller(least, minus(zero, lacking)), one), word))


@kernel
def _index_chunk(letters: Bytes, offsets: Indices, information: int, index: Index, chunk: int, wanted: Codes) -> None:
    """Sort one chunk's seeds by partition, keeping those whose bit in `wanted` is set."""
    first = chunk * CHUNK
    size = min(CHUNK, len(index.entries) - first)
    hashes, seeds, places = np.empty(_STRETCH, np.int32), np.empty(size, np.uint32), np.empty(size, np.uint32)
    kept = np.uint64(0)
    for start in range(0, size, _STRETCH):
        stretch = hashes[: size - start]
        _hash_seeds(letters, index.origin + first + start, offsets, information, stretch)
        for at in range(len(stretch)):
            seed = np.uint32(stretch[at]) >> np.uint32(32 - PARTITION_BITS - KEY_BITS)
            seeds[kept], places[kept] = seed, start + at
            kept += np.uint64(wanted[seed >> np.uint32(3)] >> (seed & np.uint32(7)) & 1)
    ends = np.zeros(PARTITIONS + 1, np.uint32)
    for seed in seeds[:kept]:
        ends[seed >> np.uint32(KEY_BITS)] += 1
    total = 0
    for partition in range(PARTITIONS + 1):
        index.bounds[chunk, partition] = first + total
        ends[partition], total = total, total + ends[partition]
    entries = index.entries[first:]
    for at in range(np.int64(kept)):
        partition = seeds[at] >> np.uint32(KEY_BITS)
        entries[ends[partition]] = seeds[at] << np.uint32(CHUNK_BITS) | places[at]
        ends[partition] += 1


@kernel
def _seeds_in(index: Index) -> Codes:
    """A bit for each partition and key, set if the index has it."""
    bits = np.zeros(PARTITIONS * KEYS // 8, np.uint8)
    for partition in range(PARTITIONS):
        for bounds in index.bounds:
            for entry in index.entries[bounds[partition] : bounds[partition + 1]]:
                seed = partition * KEYS + (entry >> CHUNK_BITS)
                bits[seed >> 3] |= 1 << (seed & 7)
    return bits


@kernel
def buckets(index: Index, partition: int) -> tuple[Counts, Words]:
    """The places of a partition's seeds in the order of their keys, and where each key's end."""
    ends = np.zeros(KEYS, np.uint32)
    for bounds in index.bounds:
        for entry in index.entries[bounds[partition] : bounds[partition + 1]]:
            ends[entry >> np.uint32(CHUNK_BITS)] += 1
    total = 0
    for key in range(KEYS):
        ends[key], total = total, total + ends[key]
    places = np.empty(total + SPARE, np.int32)
    places[total:] = index.origin
    for chunk, bounds in enumerate(index.bounds):
        for entry in index.entries[bounds[partition] : bounds[partition + 1]]:
            key = entry >> np.uint32(CHUNK_BITS)
            places[ends[key]] = index.origin + chunk * CHUNK + (entry & (CHUNK - 1))
            ends[key] += 1
    return places, ends
