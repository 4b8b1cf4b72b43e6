"""Aligns a family to its most typical sequence, through a profile that grows with it.

It is for thousands of close families at a time. Its cost is in proportion to the residues, it is some twenty times as
fast as Kalign, and it releases the GIL. The columns are the centre's residues; whatever else a sequence has is an
insertion. The constants were chosen by hand.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Codes, Counts, Floats, Indices
from famhouse.methods.profiles.pssm import column_odds, profile_of
from famhouse.methods.residues import GAP, packed
from famhouse.methods.search.scores import GAPS
from famhouse.methods.search.significance import substitutions
from famhouse.methods.simd import INTEGER_LANES as LANES

# The profile is rebuilt each time that it has so many times as many sequences.
GROWTH = 3
# The second pass keeps within so many diagonals of the first.
SLACK = 16
WORDS = 21**3


@dataclass(frozen=True)
class StarAlignment:
    """The match columns as `codes`; and for each residue of the sequences, end to end, its column or -1."""

    sequences: Sequence[str]
    codes: Codes
    columns: Counts

    def letters(self) -> Codes:
        """The match columns in the sequences' own letters, as ASCII."""
        own = np.frombuffer("".join(self.sequences).encode(), np.uint8)
        rows, is_placed = np.arange(len(self.codes)).repeat([*map(len, self.sequences)]), self.columns >= 0
        letters = np.full(self.codes.shape, ord("-"), np.uint8)
        letters[rows[is_placed], self.columns[is_placed]] = own[is_placed]
        return letters

    def a3m(self) -> list[str]:
        """The rows in the sequences' own letters, with insertions in lower case."""
        letters = np.frombuffer("".join(self.sequences).encode(), np.uint8)
        starts = np.cumsum([0, *map(len, self.sequences)])
        return _spelt(letters, starts, self.columns, self.codes.shape[1]).tobytes().decode().splitlines()


def align_to_centre(sequences: Sequence[str]) -> StarAlignment:
    """The alignment of some sequences, none of them empty."""
    residues, starts = packed(sequences)
    lengths, shared = np.diff(starts), _shared_words(residues, starts)
    # Against the median length, so that neither a fragment nor a fusion is chosen.
    order = np.argsort(-shared / np.maximum(lengths, np.median(lengths)), kind="stable")
    return StarAlignment(sequences, *_align(residues, starts, order, substitutions()))


@kernel
def _shared_words(residues: Codes, starts: Indices) -> Indices:
    """For each sequence, the sum over its distinct words of three residues of the other sequences that have them."""
    having, last = np.zeros(WORDS, np.int64), np.full(WORDS, -1)
    count = len(starts) - 1
    shared = np.zeros(count, np.int64)
    for visit in range(2 * count):
        row = visit % count
        for at in range(starts[row], starts[row + 1] - 2):
            word = (np.int64(residues[at]) * 21 + residues[at + 1]) * 21 + residues[at + 2]
            if last[word] != visit:
                last[word] = visit
                having[word] += visit < count
                shared[row] += (having[word] - 1) * (visit >= count)
    return shared


@kernel
def _align(residues: Codes, starts: Indices, order: Indices, changes: Floats) -> tuple[Codes, Counts]:
    """Add the sequences in order, the first being the centre. Then align each again to the profile of them all."""
    count, width = len(order), starts[order[0] + 1] - starts[order[0]]
    # The rows are in the order of their coming, until the end.
    rows, columns = np.full((count, width), GAP, np.uint8), np.empty(len(residues), np.int32)
    space, diagonals = banded.workspace(), np.empty((count, 2), np.int64)
    for column in range(width):
        rows[0, column] = residues[starts[order[0]] + column]
    profile, due = profile_of(column_odds(rows[:1], changes)), GROWTH
    for turn in range(2 * count):
        place, row = turn % count, order[turn % count]
        if turn == due:
            profile, due = profile_of(column_odds(rows[:turn], changes)), GROWTH * due
        due = min(due, count) if turn < count else 0
        own, placed = residues[starts[row] : starts[row + 1]], columns[starts[row] : starts[row + 1]]
        if turn < count:
            diagonals[place, 0], diagonals[place, 1] = (-len(own), width) if place else (0, 0)
        _place(own, profile, diagonals[place], space, placed)
        rows[place] = GAP
        for at in range(len(own)):
            if placed[at] >= 0:
                rows[place, placed[at]] = own[at]
    codes = np.empty_like(rows)
    for place in range(count):
        for column in range(width):
            codes[order[place], column] = rows[place, column]
    return codes, columns


@kernel
def _place(own: Codes, profile: banded.Profile, diagonals: Indices, space: Counts, columns: Counts) -> None:
    """Fill in each residue's column, searching between two diagonals. Those are then set to where to search next."""
    width = profile.length
    band = min((diagonals[1] - diagonals[0] + LANES) & -LANES, banded.max_width(len(own)))
    lowest = (diagonals[0] + diagonals[1] + 1 - band) // 2
    found = banded.align(own, profile, GAPS, lowest, band, 0, space, columns)
    low = high = found.column_start - found.row_start
    # The ends go on without gaps.
    for at in range(len(own)):
        if at < found.row_start:
            column = at - found.row_start + found.column_start
        elif at >= found.row_stop:
            column = at - found.row_stop + found.column_stop
        elif columns[at] < 0:
            continue
        else:
            column = columns[at] + found.column_start
            low, high = min(low, column - at), max(high, column - at)
        columns[at] = column if 0 <= column < width else -1
    # An alignment that left much out may have missed its way.
    slack = SLACK + min(found.row_start, found.column_start) + min(len(own) - found.row_stop, width - found.column_stop)
    diagonals[0], diagonals[1] = low - slack, high + slack


@kernel
def _spelt(letters: Codes, starts: Indices, columns: Counts, width: int) -> Codes:
    """The lines of A3M."""
    text, size = np.full(len(letters) + len(starts) * (width + 1), ord("-"), np.uint8), 0
    for row in range(len(starts) - 1):
        done = 0
        for at in range(starts[row], starts[row + 1]):
            if columns[at] >= 0:
                size, done = size + columns[at] - done, columns[at] + 1
            text[size] = letters[at] if columns[at] >= 0 else letters[at] | 32
            size += 1
        size += width - done + 1
        text[size - 1] = ord("\n")
    return text[:size]
