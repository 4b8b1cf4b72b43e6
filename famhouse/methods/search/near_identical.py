"""Greedy grouping of near-identical sequences, in time that grows linearly with their number.

Each sequence looks up the smallest hashes of its words among those of the representatives so far, and joins the
first that proves close enough; otherwise it becomes one. At 90% identity four words in ten survive, so the
chance that all of a sketch's words miss is under 1%, and a miss only costs one more representative.
"""

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel

WORD, SKETCH = 8, 12
MAX_EDITS_PER_RESIDUE = 0.1


@kernel
def representatives(residues: NDArray[np.uint8], starts: NDArray[np.int64]) -> NDArray[np.int32]:
    """For each sequence, `residues[starts[i] : starts[i + 1]]`, its representative: itself or an earlier one."""
    count = len(starts) - 1
    chosen = np.arange(count).astype(np.int32)
    # Words that collide in this table only offer a candidate that is then turned down.
    holder = np.full(2 * SKETCH * count + 1, -1, np.int32)
    sketch, tried = np.empty(SKETCH, np.uint64), np.full(count, -1, np.int32)
    for i in range(count):
        sequence = residues[starts[i] : starts[i + 1]]
        slots = sketch[: _fill_sketch(sequence, sketch)] % np.uint64(len(holder))
        for slot in slots:
            j = holder[slot]
            if j >= 0 and tried[j] != i:
                tried[j] = i
                other = residues[starts[j] : starts[j + 1]]
                if is_within(sequence, other, int(MAX_EDITS_PER_RESIDUE * len(other))):
                    chosen[i] = j
                    break
        if chosen[i] == i:
            for slot in slots:
                if holder[slot] < 0:
                    holder[slot] = i
    return chosen


@kernel
def _fill_sketch(sequence: NDArray[np.uint8], sketch: NDArray[np.uint64]) -> int:
    """Put the smallest hashes of the sequence's words in `sketch`, in order, and count them."""
    word, size = np.uint64(0), 0
    for at in range(len(sequence)):
        word = word << np.uint64(8) | np.uint64(sequence[at])
        mixed = (word ^ word >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
        if at >= WORD - 1 and (size < SKETCH or mixed < sketch[-1]):
            place = min(size, SKETCH - 1)
            while place and sketch[place - 1] > mixed:
                sketch[place] = sketch[place - 1]
                place -= 1
            sketch[place], size = mixed, min(size + 1, SKETCH)
    return size


@kernel
def is_within(a: NDArray[np.uint8], b: NDArray[np.uint8], most: int) -> bool:
    """Whether at most `most` substitutions, insertions and deletions turn `a` into `b` (Ukkonen, 1985).

    `reach[middle + k]` is how far along `a` so many edits get on the diagonal where `b` is k ahead.
    """
    last, middle = len(b) - len(a), most + 1
    if abs(last) > most:
        return False
    reach = np.full(2 * most + 3, -2, np.int64)
    reach[middle] = -1
    for edits in range(most + 1):
        below = -2
        for k in range(max(-edits, -len(a)), min(edits, len(b)) + 1):
            at = min(max(reach[middle + k] + 1, below, reach[middle + k + 1] + 1), len(a), len(b) - k)
            while at < len(a) and at + k < len(b) and a[at] == b[at + k]:
                at += 1
            below, reach[middle + k] = reach[middle + k], at
        if reach[middle + last] == len(a):
            return True
    return False
