"""The screen: finds, among all pairs of sequence and model, the few that are worth HMMER's time.

The models lie end to end in one profile of bytes, and a sequence runs down 256 of its diagonals at once. An
ungapped segment that stands out is then aligned with gaps, in a band of 64 diagonals around it. What is found
for a pair depends on that sequence and that model alone, never on their neighbours.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from pyhmmer.plan7 import Background

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Bytes, Codes, Indices
from famhouse.methods.hmms import AMINO, Hmm
from famhouse.methods.residues import GAP as RESIDUES
from famhouse.methods.residues import packed
from famhouse.methods.simd import WIDE_LANES as BLOCK
from famhouse.methods.simd import highest, larger, load_wide, saturating_add, spread_wide, store

# Scores are in thirds of a bit.
SCALE = 3
# A segment must beat log2(the sequence's length) by this many bits: one random pair in about 200 does.
SEGMENT_BITS = 12.5
# An extension must beat log2(the product of the two lengths) by this many.
EXTENSION_BITS = 12.0
GAP_OPEN, GAP_EXTEND, BAND = 17, 3, 64
GAPS = banded.Gaps(GAP_OPEN, GAP_EXTEND)
# Two columns of this score part the models: they bring any running sum back to its floor.
_WALL = -128
# So many columns of profile stay in a core's own cache.
_CHUNK_COLUMNS = 16_384

SCHEMA = pa.schema(
    {"digest": pa.int64(), "model": pa.int64(), "start": pa.int32(), "stop": pa.int32(), "bits": pa.float32()}
)


def profile_of(hmm: Hmm) -> Bytes:
    """A model's match scores, a row per residue code."""
    emissions = np.maximum(np.asarray(hmm.match_emissions)[1:].T, 1e-9)
    scores = np.log2(emissions / np.asarray(Background(AMINO).residue_frequencies)[:, None])
    return np.vstack([np.rint(SCALE * scores), np.full(hmm.M, -2)]).astype(np.int8)


def read_profile(data: bytes) -> Bytes:
    return np.frombuffer(data, np.int8).reshape(RESIDUES, -1)


def screen(sequences: pa.Table, models: pa.Table) -> pa.Table:
    """The stretches of `sequences` (digest, sequence) that pass for `models` (model, profile)."""
    codes, ends = packed(sequences["sequence"].to_pylist())
    lengths = np.diff(ends)
    least = np.rint(SCALE * (np.log2(lengths) + SEGMENT_BITS)).astype(np.int64)
    profiles = [read_profile(data) for data in models["profile"].to_pylist()]
    digests, names = sequences["digest"].to_numpy(), models["model"].to_numpy()
    found = [SCHEMA.empty_table()]
    for first, profile, starts in _chunks(profiles):
        segments = np.array(_segments(codes, ends, least, profile), np.int64).reshape(-1, 4)
        sequence, row, column, score = segments.T
        model = np.searchsorted(starts, column, side="right") - 1
        # Each pair's best segment goes first, since those that its extension covers are passed over.
        seeds = np.stack([sequence, row, column, starts[model], starts[model + 1] - 2], axis=1)
        order = np.lexsort((column, row, -score, sequence, model))
        seeds, model, extensions = seeds[order], model[order], np.zeros((len(seeds), 3), np.int64)
        _extend_all(codes, ends, profile, seeds, extensions)
        start, stop, score = extensions.T
        bits = score / SCALE - np.log2(lengths[seeds[:, 0]] * (seeds[:, 4] - seeds[:, 3]))
        columns = (digests[seeds[:, 0]], names[first + model], start, stop, bits)
        found.append(pa.table([each[bits >= EXTENSION_BITS] for each in columns], names=SCHEMA.names).cast(SCHEMA))
    # Two segments whose bands overlap can lead to one stretch.
    stretches = pa.concat_tables(found).group_by(SCHEMA.names[:-1], use_threads=False)
    return stretches.aggregate([("bits", "max")]).rename_columns({"bits_max": "bits"})


def _chunks(profiles: Sequence[Bytes]) -> Iterator[tuple[int, Bytes, Indices]]:
    """(the first model, its and the next ones' joined profile, where each starts in that)."""
    wall, margin = (np.full((RESIDUES, width), _WALL, np.int8) for width in (2, BLOCK))
    widths = np.array([each.shape[1] + 2 for each in profiles])
    firsts = np.unique(np.cumsum(widths) // _CHUNK_COLUMNS, return_index=True)[1].tolist()
    for first, stop in zip(firsts, [*firsts[1:], len(profiles)], strict=True):
        joined = np.hstack([margin, *(part for each in profiles[first:stop] for part in (each, wall)), margin])
        yield first, joined, np.cumsum([BLOCK, *widths[first:stop]])


@kernel
def _segments(codes: Codes, ends: Indices, least: Indices, profile: Bytes) -> list[int]:
    """Sequence, middle row, middle column and score of each ungapped segment that scores `least`, flattened."""
    found = [0][:0]
    width, floor, peaks = profile.shape[1], spread_wide(np.int8(_WALL)), np.empty(BLOCK, np.int8)
    for sequence in range(len(least)):
        first, length = ends[sequence], ends[sequence + 1] - ends[sequence]
        for block in range(BLOCK - length, width - BLOCK, BLOCK):
            top, bottom = max(0, -block), min(length, width - BLOCK - block)
            # A sum that saturates at the floor is a local alignment's, which never falls below zero.
            running = peak = floor
            for row in range(top, bottom):
                running = saturating_add(running, load_wide(profile, codes[first + row] * width + block + row))
                peak = larger(peak, running)
            if highest(peak) - _WALL < least[sequence]:
                continue
            store(peaks, 0, peak)
            for lane in range(BLOCK):
                if peaks[lane] - _WALL < least[sequence]:
                    continue
                total = best = 0
                began = middle = top
                for row in range(top, bottom):
                    score = profile[codes[first + row], block + lane + row]
                    total += score
                    if total > best:
                        best, middle = total, (began + row) // 2
                    if total <= 0 or score == _WALL or row == bottom - 1:
                        if best >= least[sequence]:
                            for value in (sequence, middle, block + lane + middle, best):
                                found.append(value)
                        total, best, began = 0, 0, row + 1
    return found


@kernel
def _extend_all(codes: Codes, ends: Indices, profile: Bytes, seeds: Indices, extensions: Indices) -> None:
    """Fill in the start, stop and score of each seed: sequence, row, column, and its model's first and end column."""
    space, partners = banded.workspace(), np.empty(np.diff(ends).max(), np.int32)
    room = np.empty(RESIDUES * (profile.shape[1] + 2 * banded.MARGIN), np.int8)
    model, pair = banded.Profile(room, 0, 0, 0), 0
    for seed in range(len(seeds)):
        sequence, row, column, first, end = seeds[seed]
        if seed == 0 or first != seeds[pair, 3]:
            model, pair = banded.walled(profile, first, end, room), seed
        if sequence != seeds[pair, 0]:
            pair = seed
        for earlier in range(pair, seed):
            if extensions[earlier, 0] - 1 <= row <= extensions[earlier, 1]:
                break
        else:
            lowest = column - first - row - BAND // 2
            own = codes[ends[sequence] : ends[sequence + 1]]
            found = banded.align(own, model, GAPS, lowest, BAND, 0, space, partners)
            extensions[seed, 0], extensions[seed, 1] = found.row_start + 1, found.row_stop
            extensions[seed, 2] = found.score
