"""Position-specific scoring matrices of a protein and its orthologues, as in PSI-BLAST (Altschul and others, 1997).

Scores are in BLOSUM62's units, so that its gap costs and its statistics hold for them.
"""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Codes, Counts, Floats
from famhouse.methods.banded import WALL, Alignment, Profile
from famhouse.methods.residues import BACKGROUND, GAP, UNKNOWN
from famhouse.methods.search.scores import GAPS, MARGIN
from famhouse.methods.search.significance import UNGAPPED_LAMBDA
from famhouse.methods.simd import INTEGER_LANES
from famhouse.methods.weights import henikoff_weights

# The weight of BLOSUM62's expectations, against the residues by which a typical column exceeds one. Set by hand.
PSEUDOCOUNT = 1.5
# An alignment may stray so far beyond the diagonals that join the two starts and the two ends.
HALF_BAND = 28


@kernel
def column_odds(rows: Codes, substitutions: Floats) -> Floats:
    """By column and amino acid, its odds against the background: (a f + b g) / ((a + b) q).

    f are the weighted frequencies, g those that BLOSUM62 expects of them, and b is PSEUDOCOUNT. a is the exponential
    of the columns' mean entropy, less 1, times the column's occupancy: near-identical rows add nothing.
    """
    weights, length = henikoff_weights(rows), rows.shape[1]
    shares, odds = np.zeros((length, GAP + 1)), np.zeros((length, UNKNOWN))
    for row in range(len(rows)):
        for column in range(length):
            shares[column, rows[row, column]] += weights[row]
    occupancy, entropy = np.zeros(length), 0.0
    for column in range(length):
        for code in range(UNKNOWN):
            occupancy[column] += shares[column, code]
        for code in range(UNKNOWN):
            if shares[column, code] > 0:
                shares[column, code] = share = shares[column, code] / occupancy[column]
                entropy -= share * np.log(share) / length
                for other in range(UNKNOWN):
                    odds[column, other] += share * substitutions[code, other]
    for column in range(length):
        trust = np.expm1(entropy) * occupancy[column]
        for code in range(UNKNOWN):
            mixed = (trust * shares[column, code] + PSEUDOCOUNT * odds[column, code]) / (trust + PSEUDOCOUNT)
            odds[column, code] = mixed / BACKGROUND[code] if occupancy[column] else 1.0
    return odds


@kernel
def profile_of(odds: Floats) -> Profile:
    stride = len(odds) + 2 * MARGIN
    scores = np.full((GAP + 1) * stride, WALL, np.int8)
    for column in range(len(odds)):
        for code in range(UNKNOWN):
            scores[code * stride + MARGIN + column] = np.rint(np.log(odds[column, code]) / UNGAPPED_LAMBDA)
        scores[UNKNOWN * stride + MARGIN + column] = -1
    return Profile(scores, stride, MARGIN, len(odds))


@kernel
def align(codes: Codes, profile: Profile, min_score: int, space: Counts, partners: Counts) -> Alignment:
    """`banded.align`, in the band where a sequence that is alike from end to end would lie."""
    surplus = profile.length - len(codes)
    width = min((abs(surplus) + 2 * HALF_BAND + INTEGER_LANES - 1) & -INTEGER_LANES, banded.max_width(len(codes)))
    return banded.align(codes, profile, GAPS, (surplus - width) // 2, width, min_score, space, partners)


@kernel
def corrected_score(codes: Codes, found: Alignment, partners: Counts, odds: Floats) -> float:
    """An alignment's score, less what composition explains: `significance.composition_bias`, for columns of odds."""
    counts, total, aligned = np.zeros(UNKNOWN), 0.0, 0
    for row in range(found.row_start, found.row_stop):
        if codes[row] < UNKNOWN:
            counts[codes[row]] += 1
            if partners[row] >= 0:
                total, aligned = total - odds[found.column_start + partners[row], codes[row]], aligned + 1
    others = -float(aligned)
    for column in range(found.column_start, found.column_stop):
        for code in range(UNKNOWN):
            total, others = total + odds[column, code] * counts[code], others + counts[code]
    return float(found.score - (aligned * np.log(total / others) / UNGAPPED_LAMBDA if total > others > 0 else 0.0))
