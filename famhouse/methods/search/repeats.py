"""Finds low-complexity stretches and short tandem repeats, which align to each other without being homologous.

The model is tantan's (Frith, 2011): in a repeat of period p, a residue resembles the one p before it. Here each
period has a lane of its own and is decoded by Viterbi: a residue is in a repeat if the best ungapped self-alignment
through it pays for opening one.
"""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Bytes, Flags
from famhouse.methods.simd import (
    BYTE_LANES,
    lanes_at_least,
    larger,
    load,
    look_up,
    saturating_add,
    smaller,
    spread,
    store,
)

MAX_PERIOD = BYTE_LANES
# In thirds of a bit, for periods from 32 down to 1. The slope is about tantan's decay of 0.9 a period. The constant
# masks 2% of bacterial residues and a quarter of Plasmodium's, which leaves reversed proteins without hits.
OPENING_COSTS = np.rint(46 + 0.4 * np.arange(MAX_PERIOD, 0, -1)).astype(np.int8)


@kernel
def find_repeats(letters: Bytes, length: int, scores: Bytes, sums: Bytes, is_repeat: Flags) -> bool:
    """Whether a sequence has repeats; if so, `is_repeat` tells where.

    `letters` holds MAX_PERIOD of padding and then the sequence, in an alphabet of 16 that `scores` compares.
    `sums` is room for a vector per residue.
    """
    zero, cost = spread(np.int8(0)), load(OPENING_COSTS, 0)
    forward = peak = zero
    for at in range(length):
        store(sums, at * BYTE_LANES, forward)
        step = look_up(scores, 16 * letters[MAX_PERIOD + at], load(letters, at))
        forward = smaller(larger(saturating_add(forward, step), zero), cost)
        peak = larger(peak, forward)
    if not lanes_at_least(peak, cost):
        return False
    backward, profit = zero, saturating_add(cost, spread(np.int8(1)))
    for at in range(length - 1, -1, -1):
        backward = saturating_add(backward, look_up(scores, 16 * letters[MAX_PERIOD + at], load(letters, at)))
        is_repeat[at] = lanes_at_least(saturating_add(backward, load(sums, at * BYTE_LANES)), profit) != 0
        backward = smaller(larger(backward, zero), cost)
    return True
