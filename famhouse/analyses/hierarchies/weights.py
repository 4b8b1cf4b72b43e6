"""Weights that discount redundant sequences, as Neuwald's program gives them.

The sequences that have a residue in an anchor column are weighed together, so that fragments are judged only
against those that they overlap. A residue's share (Henikoff and Henikoff 1994) is 1 / (d c), in a column with d
kinds of residue and c copies of its own. A sequence's mean share over the variable, well-occupied columns is
divided by twice the share that a residue drawn from the weighted frequencies would have, capped at 1, and
averaged over the sequence's anchors.
"""

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.hierarchies.profiles import BLANK, Codes, Floats, count_residues, in_blocks, profile_scores

LEAST_WEIGHT = 0.02
LEAST_OCCUPANCY, LEAST_COLUMNS, NOISIEST_COLUMNS = 0.75, 21, 10


def sequence_weights(codes: Codes, anchors: int = 64) -> Floats:
    """A weight for each row, in whole hundredths from 0.02 to 1.

    The original anchors on every column, at a cost quadratic in their number. Here `anchors` columns span the
    range of occupancy. Where rows are whole, one is enough.
    """
    codes = np.minimum(codes, BLANK)
    size, width = codes.shape
    rows, ones = np.arange(size), np.ones(size, np.int32)
    total = count_residues(codes, rows, ones)
    by_gaps = np.argsort(total[:, BLANK], kind="stable")
    present = codes[:, by_gaps[np.unique((2 * np.arange(anchors) + 1) * width // (2 * anchors))]] < BLANK
    present[~present.any(axis=1)] = True
    present = present[:, present.any(axis=0)]

    counts = np.stack([total - count_residues(codes, rows[~has], ones) for has in present.T])[:, :, :BLANK]
    importance = _column_importance(counts, present.sum(axis=0), total[:, :BLANK].sum(axis=0))
    seen = counts > 0
    shares = seen / np.maximum(counts * seen.sum(axis=2, keepdims=True), 1)
    mean_shares = _mean_shares(codes, shares, importance) * present

    # The frequencies are weighted by each row's share at the fullest of its anchors.
    fullest = present.argmax(axis=1)
    relative = mean_shares[rows, fullest] * (present.sum(axis=0) / np.maximum(mean_shares.sum(axis=0), 1e-30))[fullest]
    weighted = count_residues(codes, rows, np.ceil(relative / max(relative.sum(), 1) * 1e9).astype(np.int32))[:, :BLANK]
    frequencies = (weighted / np.maximum(weighted.sum(axis=1, keepdims=True), 1) + 1 / size) * seen
    drawn = (frequencies * shares).sum(axis=2) / np.maximum(frequencies.sum(axis=2), 1e-30)
    expected = (drawn * importance).sum(axis=1) / np.maximum(importance.sum(axis=1), 1e-30)

    weights = np.minimum(mean_shares / np.maximum(2 * expected, 1e-30), 1).sum(axis=1) / present.sum(axis=1)
    return np.asarray(np.maximum(np.floor(100 * weights.astype(float) + 1e-3) / 100, LEAST_WEIGHT))


def _column_importance(counts: NDArray[np.int32], sequences: NDArray[np.int64], composition: Floats) -> Floats:
    """By anchor and column: the column's occupancy, or 0 if it is invariant, mostly empty or among the noisiest."""
    residues = counts.sum(axis=2)
    frequencies = (counts / np.maximum(residues, 1)[:, :, None]).astype(np.float32)
    chance = ((composition + 1e-9) / (composition + 1e-9).sum()).astype(np.float32)
    entropy = (frequencies * np.log(frequencies / chance + 1e-30)).sum(axis=2)
    usable = np.count_nonzero(counts, axis=2) > 1
    # A short alignment cannot spare ten columns.
    noisiest = np.argsort(entropy, kind="stable")[:, : min(NOISIEST_COLUMNS, counts.shape[1] // 10)]
    np.put_along_axis(usable, noisiest, False, axis=1)
    occupancy = usable * residues / sequences[:, None]
    enough = np.sort(occupancy)[:, -LEAST_COLUMNS:][:, :1]
    return np.asarray(occupancy * (occupancy >= np.minimum(enough, LEAST_OCCUPANCY)))


def _mean_shares(codes: Codes, shares: Floats, importance: Floats) -> Floats:
    """By row and anchor: the mean share of the row's residues, each column counting by its importance."""
    anchors, width = importance.shape
    profiles = np.zeros((width, BLANK + 1, 2 * anchors), np.float32)
    profiles[:, :BLANK, :anchors] = (shares * importance[:, :, None]).transpose(1, 2, 0)
    profiles[:, :BLANK, anchors:] = importance.T[:, None]
    sums = (profile_scores(codes, rows, profiles) for rows in in_blocks(np.arange(len(codes))))
    return np.concatenate([each[:, :anchors] / np.maximum(each[:, anchors:], 1e-30) for each in sums])
