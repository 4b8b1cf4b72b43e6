"""Compares the rows of an alignment, 64 columns at a time.

A row is packed into six bit planes: where it has a residue, and the five bits of that residue's code.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import intrinsic, kernel
from famhouse.methods.arrays import Codes, Floats, Indices, Singles
from famhouse.methods.residues import GAP, UNKNOWN, blosum62, encode

Packed = NDArray[np.uint64]

# The residues that Seo et al. (2014) count as similar.
CLASSES = ("GAVLI", "FYW", "CM", "ST", "KRH", "DENQ", "P")
_CLASS_OF = np.full(GAP + 1, GAP, np.uint8)
for _number, _residues in enumerate(CLASSES):
    _CLASS_OF[encode(_residues)] = _number


def pack(codes: Codes) -> Packed:
    """Rows as (row, word, plane). An unknown residue counts as a gap."""
    (rows, columns), codes = codes.shape, np.ascontiguousarray(codes)
    planes = np.zeros((rows, 6, -(-columns // 64) * 8), np.uint8)
    for plane in range(6):
        bits = codes & (1 << plane - 1) if plane else codes < UNKNOWN
        planes[:, plane, : -(-columns // 8)] = np.packbits(bits, axis=1)
    return np.ascontiguousarray(planes.view(np.uint64).transpose(0, 2, 1))


def pack_classes(codes: Codes) -> Packed:
    """Rows packed so that similar residues are equal."""
    return pack(_CLASS_OF[codes])


@intrinsic
def _bits_set(context: Any, word: Any) -> Any:
    from numba import int64

    return int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def _compare(left: Packed, i: int, right: Packed, j: int) -> tuple[int, int]:
    """How many columns match, and how many either row fills."""
    matches = either = 0
    for word in range(left.shape[1]):
        a, b = left[i, word, 0], right[j, word, 0]
        same = a & b
        for plane in range(1, 6):
            same &= ~(left[i, word, plane] ^ right[j, word, plane])
        matches += _bits_set(same)
        either += _bits_set(a | b)
    return matches, max(1, either)


@kernel
def identities(left: Packed, right: Packed) -> Floats:
    """For each pair, the share of the shorter row's residues that the other has too."""
    # The right rows are turned, so that the loops over them become SIMD.
    words, count = left.shape[1], len(right)
    planes, lengths = np.empty((words, 6, count), np.uint64), np.zeros(count, np.int64)
    for j in range(count):
        for word in range(words):
            lengths[j] += _bits_set(right[j, word, 0])
            for plane in range(6):
                planes[word, plane, j] = right[j, word, plane]
    shares, matches = np.empty((len(left), count)), np.empty(count, np.int64)
    for i in range(len(left)):
        matches[:], length = 0, 0
        for word in range(words):
            has, a, b, c, d, e = left[i, word]
            length += _bits_set(has)
            other = planes[word]
            for j in range(count):
                unlike = (a ^ other[1, j]) | (b ^ other[2, j]) | (c ^ other[3, j]) | (d ^ other[4, j])
                matches[j] += _bits_set(has & other[0, j] & ~(unlike | (e ^ other[5, j])))
        for j in range(count):
            shares[i, j] = matches[j] / max(1, min(length, lengths[j]))
    return shares


@kernel
def matches_and_overlaps(rows: Packed) -> Singles:
    """Two matrices by pair of rows: the columns in which they match, and those in which both have a residue."""
    counts = np.zeros((2, len(rows), len(rows)), np.float32)
    for i in range(len(rows)):
        for j in range(i):
            counts[0, i, j] = counts[0, j, i] = _compare(rows, i, rows, j)[0]
            for word in range(rows.shape[1]):
                counts[1, i, j] += _bits_set(rows[i, word, 0] & rows[j, word, 0])
            counts[1, j, i] = counts[1, i, j]
    return counts


def nearest(rows: Packed, candidates: Packed) -> tuple[Indices, Floats]:
    """The candidate that is most identical to each row, the first among equals, and that identity."""
    best, identity = np.empty(len(rows), np.int64), np.empty(len(rows))
    step = max(1, (1 << 18) // len(candidates))
    for start in range(0, len(rows), step):
        block = identities(rows[start : start + step], candidates)
        best[start : start + step] = places = block.argmax(axis=1)
        identity[start : start + step] = block[np.arange(len(block)), places]
    return best, identity


@kernel
def similarity_sums(left: Packed, right: Packed, is_same: bool) -> tuple[float, float]:
    """The sums of SS and of its square over all pairs; with `is_same`, over the pairs within one set of rows.

    SS is the share of matching columns among those where either row has a residue.
    """
    total = squares = 0.0
    for i in range(len(left)):
        for j in range(i if is_same else len(right)):
            matches, either = _compare(left, i, right, j)
            total += matches / either
            squares += (matches / either) ** 2
    return total, squares


@cache
def residue_similarity() -> Floats:
    """BLOSUM62's odds for each pair of amino acids, scaled so that each has 1 with itself."""
    odds = 2 ** (blosum62()[:20, :20] / 2)
    similarity: Floats = odds / np.sqrt(np.outer(odds.diagonal(), odds.diagonal()))
    return similarity
