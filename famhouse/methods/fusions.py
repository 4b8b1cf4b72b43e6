"""Finds the hits by which a fused protein would join unrelated families."""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Counts, Flags, Floats, Indices, Singles

# Chosen by hand. A hit to this share of a protein is to the whole; two that share under this part of the shorter
# are to different regions.
WHOLE, MAX_OVERLAP = 0.75, 0.25


@kernel
def bridging_hits(
    lengths: Indices, copies: Indices, ends: tuple[Counts, Counts], ranges: tuple[Counts, ...], weights: Singles
) -> Flags:
    """Whether each hit is to a minor part of a fused protein.

    A protein's main part is the range of its strongest partial hit among those that cover its most-hit residue. It is
    fused if its hits to other parts outweigh those to the whole of it, so a family's usual form never is. `ranges`
    are the start and stop in either end, from 1; a hit with none has 0.
    """
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = np.cumsum(lengths + 2)
    steps, whole = np.zeros(offsets[-1], np.float32), np.zeros(len(lengths))
    is_partial = np.zeros((2, len(weights)), np.bool_)
    for side in range(2):
        for hit, node in enumerate(ends[side]):
            start, stop, other = ranges[2 * side][hit], ranges[2 * side + 1][hit], ends[1 - side][hit]
            is_partial[side, hit] = (
                other != node and 0 < start <= stop <= lengths[node] and stop - start < WHOLE * lengths[node]
            )
            if is_partial[side, hit]:
                # Whole numbers, so that the sums are the same in any order.
                steps[offsets[node] + start] += np.ceil(weights[hit])
                steps[offsets[node] + stop + 1] -= np.ceil(weights[hit])
            elif other != node:
                whole[node] += np.ceil(weights[hit]) * copies[other]
    peaks = np.array([np.cumsum(steps[offsets[node] : offsets[node + 1]]).argmax() for node in range(len(lengths))])

    main: Floats = np.zeros((len(lengths), 3))
    for side in range(2):
        for hit in map(int, np.flatnonzero(is_partial[side])):
            node, start, stop = ends[side][hit], ranges[2 * side][hit], ranges[2 * side + 1][hit]
            if start <= peaks[node] <= stop and (weights[hit], stop, start) > (
                main[node, 0],
                main[node, 2],
                main[node, 1],
            ):
                main[node, 0], main[node, 1], main[node, 2] = weights[hit], start, stop

    is_minor, minor = np.zeros_like(is_partial), np.zeros(len(lengths))
    for side in range(2):
        for hit in map(int, np.flatnonzero(is_partial[side])):
            node, start, stop = ends[side][hit], ranges[2 * side][hit], ranges[2 * side + 1][hit]
            overlap = min(stop, main[node, 2]) - max(start, main[node, 1])
            is_minor[side, hit] = overlap < MAX_OVERLAP * min(stop - start, main[node, 2] - main[node, 1])
            minor[node] += is_minor[side, hit] * np.ceil(weights[hit]) * copies[ends[1 - side][hit]]
    is_fused = minor > whole
    return np.asarray((is_minor[0] & is_fused[ends[0]]) | (is_minor[1] & is_fused[ends[1]]))
