"""Sequence weights that discount redundancy, after Henikoff and Henikoff (1994).

A residue's share is 1 / (d c), in a column with d types of residue and c copies of its own.
"""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Counts, Floats, Indices
from famhouse.methods.counts import BLANK, count_residues, in_blocks, profile_scores
from famhouse.methods.residues import GAP, UNKNOWN

# As in bpps 1.0.8.
MIN_WEIGHT = 0.02
MIN_OCCUPANCY, MIN_COLUMNS, NOISIEST_COLUMNS = 0.75, 21, 10


@kernel
def henikoff_weights(codes: Codes) -> Floats:
    """Each row's mean share over the columns that half of the rows fill, as in hmmbuild. The weights sum to 1."""
    rows, columns = codes.shape
    shares = np.zeros((columns, GAP + 1))
    for row in range(rows):
        for column in range(columns):
            shares[column, codes[row, column]] += 1
    for column in range(columns):
        types = 0
        for code in range(UNKNOWN):
            types += shares[column, code] > 0
        is_filled = shares[column, GAP] <= rows / 2
        for code in range(GAP + 1):
            is_counted = is_filled and code < UNKNOWN and shares[column, code] > 0
            shares[column, code] = 1 / (types * shares[column, code]) if is_counted else 0.0
    weights, total = np.zeros(rows), 0.0
    for row in range(rows):
        share, counted = 1e-9, 0
        for column in range(columns):
            share += shares[column, codes[row, column]]
            counted += shares[column, codes[row, column]] > 0
        weights[row] = share / max(1, counted)
        total += weights[row]
    for row in range(rows):
        weights[row] /= total
    return weights


def bpps_weights(codes: Codes) -> Floats:
    """The weights of Neuwald's bpps, in whole hundredths from 0.02 to 1.

    The rows that have a residue in an anchor column are weighted together, so that a fragment is compared only with
    the rows that it overlaps. A row's mean share over the variable, well-occupied columns is divided by twice the
    share expected under the weighted frequencies, capped at 1, and averaged over the row's anchors.

    The original anchors on every column, at a cost quadratic in their number. Here a few columns span the
    range of occupancy: one for every eight rows, and from 8 to 64. Where rows are whole, one is enough.
    """
    codes = np.minimum(codes, BLANK)
    size, width = codes.shape
    anchors = min(max(size // 8, 8), 64)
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
    return np.asarray(np.maximum(np.floor(100 * weights.astype(float) + 1e-3) / 100, MIN_WEIGHT))


def _column_importance(counts: Counts, sequences: Indices, composition: Floats) -> Floats:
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
    enough = np.sort(occupancy)[:, -MIN_COLUMNS:][:, :1]
    return np.asarray(occupancy * (occupancy >= np.minimum(enough, MIN_OCCUPANCY)))


def _mean_shares(codes: Codes, shares: Floats, importance: Floats) -> Floats:
    """By row and anchor: the mean share of the row's residues, each column counting by its importance."""
    anchors, width = importance.shape
    profiles = np.zeros((width, BLANK + 1, 2 * anchors), np.float32)
    profiles[:, :BLANK, :anchors] = (shares * importance[:, :, None]).transpose(1, 2, 0)
    profiles[:, :BLANK, anchors:] = importance.T[:, None]
    sums = (profile_scores(codes, rows, profiles) for rows in in_blocks(np.arange(len(codes))))
    return np.concatenate([each[:, :anchors] / np.maximum(each[:, anchors:], 1e-30) for each in sums])
