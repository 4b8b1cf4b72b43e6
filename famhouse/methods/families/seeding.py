"""Finds the diagonals on which a sequence and a model are alike, without visiting the rest.

A seed is a word of three letters. As in PSI-BLAST (Altschul and others, 1997), a model's seeds at a column
are the words that score best there, down to a threshold; here each model's is set so that all get as many chance hits
for their length. Around each hit, a window is scored without gaps: as in the built-in search, the windows of 32 places
are transposed into a panel, and one byte shuffle scores a model's column against them all.
"""

from typing import Any, NamedTuple

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Bytes, Counts, Floats, Indices
from famhouse.methods.simd import BYTE_LANES as LANES
from famhouse.methods.simd import (
    lanes_at_least,
    larger,
    load,
    look_up,
    lowest_lane,
    prefetch,
    saturating_add,
    spread,
    store,
    transpose_into,
)

# The last letter is for padding, and for all that is no amino acid.
LETTERS = 16
WORDS = LETTERS**3
# A window begins so far before its seed. Sequences, and models, are a whole window's reach apart.
COLUMNS, LEAD = 64, 30
PADDING = COLUMNS - LEAD
# So many panels stay in a core's first cache.
_PANELS = 12
_FLOOR, _PANEL = -128, COLUMNS * LANES


class Buckets(NamedTuple):
    """Places by word: those of word w are `places[bounds[w] : bounds[w + 1]]`."""

    places: Counts
    bounds: Indices


class Columns(NamedTuple):
    """Each column's scores from the best down, and the letters that have them."""

    scores: Bytes
    letters: Bytes


@kernel
def ranked(scores: Bytes) -> Columns:
    """Sort the scores of each column, a row of `scores`. The last letter, which is in no word, stays last."""
    columns = Columns(scores.copy(), np.empty_like(scores))
    for column in range(len(scores)):
        for letter in range(LETTERS - 1):
            score, rank = scores[column, letter], 0
            for other in range(LETTERS):
                rank += (scores[column, other] * LETTERS - other > score * LETTERS - letter) & (other < LETTERS - 1)
            columns.scores[column, rank], columns.letters[column, rank] = score, letter
        columns.scores[column, LETTERS - 1] = _FLOOR
    return columns


@kernel
def _words(columns: Columns, first: int, stop: int, threshold: int, words: Counts, at: Counts) -> int:
    """List the words that reach a threshold at some columns, and where. Returns how many, or -1 if there is no room."""
    scores, letters = columns
    count = 0
    for a in range(first, stop - 2):
        b, c, i = a + 1, a + 2, 0
        while scores[a, i] + scores[b, 0] + scores[c, 0] >= threshold:
            j = 0
            while scores[a, i] + scores[b, j] + scores[c, 0] >= threshold:
                if count + LETTERS > len(words):
                    return -1
                stem, k = (letters[a, i] * LETTERS + letters[b, j]) * LETTERS, 0
                while scores[a, i] + scores[b, j] + scores[c, k] >= threshold:
                    words[count], at[count] = stem + letters[c, k], a
                    count, k = count + 1, k + 1
                j += 1
            i += 1
    return count


@kernel
def model_seeds(columns: Columns, spans: Indices, chances: Floats, budgets: Floats) -> Buckets:
    """The seeds of models that each take a span of columns: as many as keep their words' chances within a budget."""
    room = (budgets / chances.min()).astype(np.int64) + LETTERS
    words, at, count = np.empty(room.sum(), np.int32), np.empty(room.sum(), np.int32), 0
    for model in range(len(spans)):
        own_words, own_at = words[count : count + room[model]], at[count : count + room[model]]
        # The lowest threshold that fits, by bisection. No word scores `high`.
        low, high = 0, 64
        while high - low > 1:
            middle = (low + high) // 2
            found = _words(columns, spans[model, 0], spans[model, 1], middle, own_words, own_at)
            total = 0.0
            for word in own_words[: max(found, 0)]:
                total += chances[word]
            low, high = (low, middle) if found >= 0 and total <= budgets[model] else (middle, high)
        count += max(0, _words(columns, spans[model, 0], spans[model, 1], high, own_words, own_at))
    return _by_word(words[:count], at)


@kernel
def sequence_seeds(letters: Bytes) -> Buckets:
    """The word at every place of some padded sequences."""
    places = np.arange(LEAD, len(letters) - PADDING, dtype=np.int32)
    words = np.empty(len(places), np.int32)
    first, second, third = letters[LEAD:], letters[LEAD + 1 :], letters[LEAD + 2 :]
    for at in range(len(words)):
        words[at] = (first[at] * LETTERS + second[at]) * LETTERS + third[at]
    return _by_word(words, places)


@kernel
def _by_word(words: Counts, places: Counts) -> Buckets:
    """A counting sort. A panel's worth of places may be read past the last bucket."""
    bounds = np.zeros(WORDS + 2, np.int64)
    for word in words:
        bounds[np.uint64(word + 2)] += 1
    bounds = np.cumsum(bounds)
    ordered = np.full(len(words) + LANES, LEAD, np.int32)
    for at in range(len(words)):
        bucket = np.uint64(words[at] + 1)
        ordered[np.uint64(bounds[bucket])] = places[at]
        bounds[bucket] += 1
    return Buckets(ordered, bounds)


@kernel
def similar_windows(
    letters: Bytes, ours: Buckets, scores: Bytes, theirs: Buckets, min_score: int, limit: float
) -> Counts:
    """Rows of the place, column and score of each shared word whose window holds a segment that scores `min_score`.

    It gives up once there are more than `limit`.
    """
    found, count = np.empty((1 << 16, 3), np.int32), 0
    space, peaks = np.empty(_PANELS * _PANEL + 64, np.int8), np.empty(LANES, np.int8)
    panels, least = space[64 - np.int64(space.ctypes.data) % 64 :], spread(np.int8(_FLOOR + min_score))
    for word in range(WORDS):
        if theirs.bounds[word] == theirs.bounds[word + 1]:
            continue
        for first in range(ours.bounds[word], ours.bounds[word + 1], _PANELS * LANES):
            size = min(_PANELS * LANES, ours.bounds[word + 1] - first)
            for lane in range(0, size, LANES):
                for part in range(0, COLUMNS, 16):
                    transpose_into(
                        panels, lane * COLUMNS + part * LANES, letters, part - LEAD, ours.places, first + lane
                    )
            for seed in range(theirs.bounds[word], theirs.bounds[word + 1]):
                column, coming = theirs.places[np.uint64(seed)], theirs.places[np.uint64(seed + 2)]
                if count > limit:
                    return found[:count]
                if count + size > len(found):
                    found = np.concatenate((found, found))
                for line in range(0, COLUMNS * LETTERS, 64):
                    prefetch(scores, (coming - LEAD) * LETTERS + line)
                for lane in range(0, size, LANES):
                    peak = _best_segments(scores, (column - LEAD) * LETTERS, panels, lane * COLUMNS)
                    passing = lanes_at_least(peak, least) & (1 << min(LANES, size - lane)) - 1
                    store(peaks, 0, peak)
                    while passing:
                        each, passing = lowest_lane(passing), passing & (passing - 1)
                        found[count, 0], found[count, 1] = ours.places[first + lane + each], column
                        found[count, 2], count = peaks[each] - _FLOOR, count + 1
    return found[:count]


@kernel
def _best_segments(scores: Bytes, first: int, panels: Bytes, panel: int) -> Any:
    """The best ungapped segment of a model's window against each of a panel's. Sums stop at the floor."""
    running = peak = spread(np.int8(_FLOOR))
    for pair in range(COLUMNS // 2):
        for column in (2 * pair, 2 * pair + 1):
            step = look_up(scores, first + column * LETTERS, load(panels, panel + column * LANES))
            running = saturating_add(running, step)
        peak = larger(peak, running)
    return peak
