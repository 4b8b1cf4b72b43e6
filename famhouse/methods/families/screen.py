"""The screen: finds, among all pairs of sequence and model, the few that are worth HMMER's time.

A diagonal that `seeding` finds is aligned with gaps, in a band of 64 diagonals around it. What is found for a pair
depends on that sequence and that model alone, never on their neighbours.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyhmmer.plan7 import Background

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Bytes, Codes, Counts, Floats, Indices
from famhouse.methods.families import seeding
from famhouse.methods.families.seeding import LETTERS, PADDING
from famhouse.methods.hmms import AMINO, Hmm
from famhouse.methods.residues import AMINO_ACIDS, BACKGROUND, encode
from famhouse.methods.residues import GAP as RESIDUES
from famhouse.methods.search.pool import FILTER_LETTERS, NO_LETTER, SCALE

# A model has the seeds of one that is so much longer, since a short one has few chances to be found.
SPARE_COLUMNS = 50
# Scores are in thirds of a bit.
GAP_OPEN, GAP_EXTEND, BAND = 17, 3, 64
GAPS = banded.Gaps(GAP_OPEN, GAP_EXTEND)
# So many residues are indexed together; or fewer if they give so many windows, as one large family does.
_CHUNK_RESIDUES, _MAX_WINDOWS = 2_000_000, 8_000_000
# From the top bit down, a candidate holds its pair of model and sequence, its rank by score, and its diagonal.
_RANK_BITS, _DIAGONAL_BITS = 8, 18
_MIDDLE = 1 << _DIAGONAL_BITS - 1

_LETTER_OF = np.array(
    [next(n for n, group in enumerate(FILTER_LETTERS) if each in group) for each in AMINO_ACIDS] + [NO_LETTER] * 2,
    np.int8,
)
_FREQUENCIES = np.bincount(_LETTER_OF[:20], BACKGROUND, LETTERS)
# A word costs its chance, and something for the lanes that it leaves empty.
_CHANCES = np.einsum("a,b,c->abc", *[_FREQUENCIES] * 3).ravel() + 2e-5

SCHEMA = pa.schema(
    {"digest": pa.int64(), "model": pa.int64(), "start": pa.int32(), "stop": pa.int32(), "bits": pa.float32()}
)


class Thresholds(NamedTuple):
    """The share of cells that are seeds by chance, the score of a window that is extended, and by how much the
    extension must beat log2(the product of the two lengths)."""

    seed_rate: float
    window_bits: int
    extension_bits: float


# Chosen on Pfam's models against E. coli, where spaced seeds did no better.
FOR_HMMER = Thresholds(seed_rate=1e-3, window_bits=19, extension_bits=12.0)


class Padded(NamedTuple):
    """Sequences or models end to end, with PADDING around each: where each starts, and whose each place is."""

    starts: Indices
    lengths: Indices
    owners: Counts

    @classmethod
    def of(cls, lengths: Indices) -> "Padded":
        owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths + PADDING)
        return cls(np.cumsum(lengths + PADDING) - lengths, lengths, owners)


def profile_of(hmm: Hmm) -> Bytes:
    """A model's match scores, a row per residue code."""
    emissions = np.maximum(np.asarray(hmm.match_emissions)[1:], 1e-9)
    return scores_of(emissions / np.asarray(Background(AMINO).residue_frequencies))


def scores_of(odds: Floats) -> Bytes:
    """Such scores, from a row for each column of the 20 amino acids' odds."""
    return np.ascontiguousarray(np.vstack([np.rint(SCALE * np.log2(odds.T)), np.full(len(odds), -2)]), np.int8)


def read_profile(data: bytes) -> Bytes:
    return np.frombuffer(data, np.int8).reshape(RESIDUES, -1)


def screen(models: pa.Table, sequences: pa.Table) -> pa.Table:
    """The stretches of `sequences` (digest, sequence) that pass for `models` (model, profile)."""
    profiles = [read_profile(data) for data in models["profile"].to_pylist()]
    sequence, model, start, stop, bits = stretches(profiles, sequences["sequence"].to_pylist(), FOR_HMMER)
    columns = [sequences["digest"].take(sequence), models["model"].take(model), start, stop, bits]
    return pa.table(columns, names=SCHEMA.names).cast(SCHEMA)


def stretches(
    profiles: Sequence[Bytes], sequences: Sequence[str], thresholds: Thresholds
) -> tuple[Indices, Indices, Indices, Indices, Floats]:
    """For each stretch that passes: its sequence, its profile, its first and last residue from 1, and its bits."""
    models = Padded.of(np.array([each.shape[1] for each in profiles]))
    wall = np.full((RESIDUES, PADDING), banded.WALL, np.int8)
    joined = np.hstack([wall, *(part for each in profiles for part in (each, wall))])
    scores = _by_letter(joined, _LETTER_OF, BACKGROUND / _FREQUENCIES[_LETTER_OF[:20]])
    columns, spans = seeding.ranked(scores), np.stack([models.starts, models.starts + models.lengths], axis=1)
    budgets = thresholds.seed_rate * (models.lengths + SPARE_COLUMNS).astype(np.float64)
    theirs = seeding.model_seeds(columns, spans, _CHANCES, budgets)
    found = [np.empty((0, 5), np.int64)]
    lengths = np.fromiter(map(len, sequences), np.int64)
    firsts = np.unique(np.cumsum(lengths) // _CHUNK_RESIDUES, return_index=True)[1].tolist()
    waiting, min_score = list(pairwise([*firsts, len(sequences)])), SCALE * thresholds.window_bits
    while waiting:
        first, stop = waiting.pop()
        chunk = Padded.of(lengths[first:stop])
        codes = encode(("X" * PADDING).join(["", *sequences[first:stop], ""]))
        letters = _LETTER_OF[codes]
        ours, limit = seeding.sequence_seeds(letters), float(_MAX_WINDOWS) if stop - first > 1 else np.inf
        windows = seeding.similar_windows(letters, ours, scores.ravel(), theirs, min_score, limit)
        if len(windows) > limit:
            waiting += [(first, (first + stop) // 2), ((first + stop) // 2, stop)]
            continue
        candidates = np.sort(_candidates(windows, chunk, models))
        found.append(_extended(candidates, codes, chunk, joined, models, thresholds.extension_bits))
        found[-1][:, 0] += first
    sequence, model, start, stop, score = np.concatenate(found).T
    return sequence, model, start, stop, score / SCALE - np.log2(lengths[sequence] * models.lengths[model])


@kernel
def _by_letter(profile: Bytes, letter_of: Bytes, shares: Floats) -> Bytes:
    """A row per column of its log odds for the filter's letters. `shares` is each amino acid's of its letter."""
    scores, odds = np.empty((profile.shape[1], LETTERS), np.int8), 2 ** (np.arange(-128, 128) / SCALE)
    for letter in range(NO_LETTER):
        # A letter is one amino acid or two.
        members = np.flatnonzero(letter_of == letter)
        one, other = members[0], members[-1]
        mixed = (shares[one] * odds.reshape(-1, 1) + (1 - shares[one]) * odds).ravel()
        table = np.rint(SCALE * np.log2(mixed)).astype(np.int8)
        for column in range(len(scores)):
            scores[column, letter] = table[np.uint64((profile[one, column] + 128) * 256 + profile[other, column] + 128)]
    scores[:, NO_LETTER] = profile[-1]
    return scores


@kernel
def _candidates(windows: Counts, sequences: Padded, models: Padded) -> Indices:
    candidates = np.empty(len(windows), np.int64)
    for at in range(len(windows)):
        place, column, score = windows[at, 0], windows[at, 1], windows[at, 2]
        sequence, model = sequences.owners[place], models.owners[column]
        diagonal = column - models.starts[model] - place + sequences.starts[sequence]
        pair = model * len(sequences.starts) + sequence
        candidates[at] = (pair << _RANK_BITS | 255 - score) << _DIAGONAL_BITS | diagonal + _MIDDLE
    return candidates


@kernel
def _extended(
    candidates: Indices, codes: Codes, sequences: Padded, profile: Bytes, models: Padded, min_bits: float
) -> Indices:
    """Rows of sequence, model, start, stop and score. Of a pair's stretches that mostly overlap, the best is kept."""
    found, count = np.empty((len(candidates), 5), np.int64), 0
    space, partners = banded.workspace(), np.empty(sequences.lengths.max(), np.int32)
    tried, tries, own, last_pair = np.empty(len(candidates), np.int64), 0, 0, -1
    for candidate in candidates:
        pair, diagonal = candidate >> _RANK_BITS + _DIAGONAL_BITS, (candidate & 2 * _MIDDLE - 1) - _MIDDLE
        if pair != last_pair:
            last_pair, tries, own = pair, 0, count
        for earlier in range(tries):
            if abs(tried[earlier] - diagonal) < BAND // 4:
                break
        else:
            tried[tries], tries = diagonal, tries + 1
            model, sequence = divmod(pair, len(sequences.starts))
            first, length = sequences.starts[sequence], sequences.lengths[sequence]
            columns = banded.Profile(profile.ravel(), profile.shape[1], models.starts[model], models.lengths[model])
            least = int(np.ceil(SCALE * (min_bits + np.log2(length * columns.length))))
            residues = codes[first : first + length]
            new = banded.align(residues, columns, GAPS, diagonal - BAND // 2, BAND, least, space, partners)
            if new.score < least:
                continue
            at = own
            while at < count:
                start, stop = found[at, 2] - 1, found[at, 3]
                overlap = min(stop, new.row_stop) - max(start, new.row_start)
                if 2 * overlap > min(stop - start, new.row_stop - new.row_start):
                    break
                at += 1
            if at == count or new.score > found[at, 4]:
                found[at, 0], found[at, 1], found[at, 2] = sequence, model, new.row_start + 1
                found[at, 3], found[at, 4], count = new.row_stop, new.score, max(count, at + 1)
    return found[:count].copy()
