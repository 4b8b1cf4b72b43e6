"""The sequences of one search, laid end to end in the forms that its stages read."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Bytes, Codes, Floats, Indices
from famhouse.methods.residues import AMINO_ACIDS, BACKGROUND, GAP, UNKNOWN, blosum62, packed
from famhouse.methods.search.repeats import MAX_PERIOD, find_repeats
from famhouse.methods.simd import BYTE_LANES

# Added to the code of a residue in a repeat.
MASKED = 32
# A small protein is not masked if that would leave too little to find its orthologues by, as it would of the ribosomal
# protein bS22. The correction for composition then stands alone.
SMALL_PROTEIN, MIN_UNMASKED = 100, 40
# Between sequences, so that nothing that is read around one of them reaches another.
PADDING = 48
# Of ten groupings that were tried on bacterial proteins, this found most homologues for its chance matches.
SEED_LETTERS = ("KRQE", "DN", "C", "G", "H", "ILVM", "FYW", "P", "ST", "A")
# The ungapped filter's alphabet, which a byte shuffle can look up. Its 16th letter is for all that is no amino acid.
FILTER_LETTERS = ("A", "C", "D", "QE", "FY", "G", "H", "IV", "KR", "LM", "N", "P", "S", "T", "W")
NO_LETTER, NO_SEED = 15, -128
# The filter's scores and the seeds' information are in thirds of a bit.
SCALE = 3


class Pool(NamedTuple):
    """Sequence i is at `starts[i]`, for `lengths[i]` places.

    `seeds` has each residue's seed letter, whose low nibble is its information, or NO_SEED. `windows[p]` has the
    filter's letters at p and at p + 32, so that 32 bytes hold 64 residues.
    """

    starts: Indices
    lengths: Indices
    codes: Codes
    seeds: Bytes
    windows: Bytes
    checksums: NDArray[np.uint64]


def _membership(groups: Sequence[str]) -> Floats:
    """The background frequency of each amino acid, in the row of its group."""
    return np.asarray(np.array([[letter in group for letter in AMINO_ACIDS] for group in groups]) * BACKGROUND)


def _by_code(groups: Sequence[str], values: Iterable[int], otherwise: int) -> Bytes:
    table = np.full(GAP + 1, otherwise, np.int8)
    for group, value in zip(groups, values, strict=True):
        table[[AMINO_ACIDS.index(letter) for letter in group]] = value
    return table


@cache
def filter_scores() -> Bytes:
    """BLOSUM62's log odds for the filter's letters, 16 to a row."""
    shares = _membership(FILTER_LETTERS)
    shares /= shares.sum(axis=1, keepdims=True)
    scores = np.full((16, 16), -2.0)
    scores[:NO_LETTER, :NO_LETTER] = SCALE * np.log2(shares @ 2 ** (blosum62()[:20, :20] / 2) @ shares.T)
    # Halves are rounded down on every machine, whatever the last digit of a logarithm.
    return np.array(np.rint(scores - 0.01), np.int8).ravel()


def pool_of(sequences: Sequence[str], in_parallel: Callable[..., Any]) -> Pool:
    """Lay out sequences, and mask their repeats. `in_parallel` is a `map` that runs to its end."""
    codes, ends = packed(sequences)
    count, size = len(sequences), len(codes) + PADDING * (len(sequences) + 2)
    # Most of this time goes on the system's first touch of each page, which threads can share.
    laid, seeds, windows = in_parallel(
        partial(np.full, size, dtype=np.uint8), [GAP, NO_SEED & 255, NO_LETTER << 4 | NO_LETTER]
    )
    pool = Pool(
        starts=ends[:-1] + PADDING * np.arange(1, count + 1),
        lengths=np.diff(ends),
        codes=laid,
        seeds=seeds.view(np.int8),
        windows=windows.view(np.int8),
        checksums=np.empty(count, np.uint64),
    )
    information = np.minimum(np.rint(-SCALE * np.log2(_membership(SEED_LETTERS).sum(axis=1))), 15)
    # The high nibble tells apart the letters that have the same information.
    twins = np.tril(information == information[:, None], -1).sum(axis=1)
    seed_of = _by_code(SEED_LETTERS, 16 * twins + information, NO_SEED)
    tables = seed_of, _by_code(FILTER_LETTERS, range(NO_LETTER), NO_LETTER), filter_scores()
    cuts = np.unique([0, *np.searchsorted(ends, range(0, len(codes), 1 << 20)), count])
    in_parallel(lambda first, stop: _lay_out(codes, ends, first, stop, pool, *tables), cuts[:-1], cuts[1:])
    return pool


@kernel
def _lay_out(
    codes: Codes, ends: Indices, first: int, stop: int, pool: Pool, seed_of: Bytes, letter_of: Bytes, scores: Bytes
) -> None:
    longest = pool.lengths[first:stop].max()
    letters = np.full(longest + 2 * MAX_PERIOD, NO_LETTER, np.int8)
    sums, is_repeat = np.empty(longest * BYTE_LANES, np.int8), np.empty(longest, np.bool_)
    for sequence in range(first, stop):
        start, length = pool.starts[sequence], pool.lengths[sequence]
        given, own = codes[ends[sequence] : ends[sequence + 1]], letters[MAX_PERIOD:]
        laid, seeds = pool.codes[start : start + length], pool.seeds[start : start + length]
        checksum = np.uint64(0)
        for at in range(length):
            code = given[at]
            laid[at], own[at], seeds[at] = min(code, UNKNOWN), letter_of[code], seed_of[code]
            checksum = checksum * np.uint64(0x9E3779B97F4A7C15) + np.uint64(code)
        pool.checksums[sequence] = checksum
        has_repeats = find_repeats(letters, length, scores, sums, is_repeat)
        if has_repeats and (length > SMALL_PROTEIN or length - is_repeat[:length].sum() >= MIN_UNMASKED):
            for at in range(length):
                if is_repeat[at]:
                    laid[at], own[at], seeds[at] = laid[at] + MASKED, NO_LETTER, NO_SEED
        own[length : length + MAX_PERIOD] = NO_LETTER
        windows = pool.windows[start - BYTE_LANES : start + length]
        for at in range(len(windows)):
            windows[at] = letters[at] | own[at] << 4
