"""How unlikely a gapped BLOSUM62 score is by chance, given the two sequences' lengths and compositions."""

import math
from functools import cache
from typing import Any

import numpy as np

from famhouse.core.jit import kernel
from famhouse.core.limits import MAX_LENGTH
from famhouse.methods.arrays import Codes, Counts, Floats
from famhouse.methods.residues import BACKGROUND, UNKNOWN, blosum62
from famhouse.methods.search.engines import MAX_EVALUE, SEARCHED_SEQUENCES

# BLAST's parameters for gaps of 11 + length: those of Karlin and Altschul, with gaps and without; and as (slope,
# intercept) against the score, the mean and variance of the residues that a chance alignment spans in a sequence, and
# their covariance between the two.
LAMBDA, K, UNGAPPED_LAMBDA = 0.267, 0.041, 0.3176
SPAN, VARIANCE, COVARIANCE = (1.9, -26.6), (42.6, -903.0), (43.6, -928.0)
# Lengths are classed in steps of 4%.
CLASSES_PER_DOUBLING = 16


@kernel
def chance(score: float, one: float, other: float) -> float:
    """The probability that two random sequences of these lengths reach a high score.

    It is K exp(-lambda S) times the places where such an alignment has room to begin (Park and others, 2012).
    """
    deviation = math.sqrt(max(VARIANCE[0] * score + VARIANCE[1], 2 * VARIANCE[0] / LAMBDA))
    places, both_fit = 1.0, max(COVARIANCE[0] * score + COVARIANCE[1], 2 * COVARIANCE[0] / LAMBDA)
    for length in (one, other):
        room = (length - SPAN[0] * score - SPAN[1]) / deviation
        fits = math.erfc(-room / math.sqrt(2)) / 2
        places *= deviation * (room * fits + math.exp(-room * room / 2) / math.sqrt(2 * math.pi))
        both_fit *= fits
    return K * math.exp(-LAMBDA * score) * (places + both_fit)


@cache
def thresholds() -> tuple[Codes, Floats]:
    """The class of each length; and for two classes, the score whose E-value is MAX_EVALUE."""
    classes = np.ceil(CLASSES_PER_DOUBLING * np.log2(np.maximum(np.arange(MAX_LENGTH + 1) / 8, 1)) - 1e-9)
    lengths = 8 * 2 ** (np.arange(classes[-1] + 1) / CLASSES_PER_DOUBLING)
    return classes.astype(np.uint8), _scores_by_chance(lengths, MAX_EVALUE / SEARCHED_SEQUENCES).round(2)


@kernel
def _scores_by_chance(lengths: Floats, probability: float) -> Floats:
    scores = np.empty((len(lengths), len(lengths)))
    for i in range(len(lengths)):
        score = 60.0
        for j in range(i + 1):
            for _ in range(3 if j else 12):
                score += 0.8 * math.log(chance(score, lengths[i], lengths[j]) / probability) / LAMBDA
            scores[i, j] = scores[j, i] = score
    return scores


def bits_of(scores: Any) -> Any:
    """One score or an array of them, in bits."""
    return (LAMBDA * scores - math.log(K)) / math.log(2)


def bits_and_evalues(scores: Floats, threshold: Floats) -> tuple[Floats, Floats]:
    """Bit scores; and E-values, which fall by exp(-lambda) a point from the threshold, and so err upwards beyond it.

    They are rounded, so that machines whose logarithms differ in the last digit give the same hits.
    """
    mantissas, exponents = np.frexp(MAX_EVALUE * np.exp(LAMBDA * (threshold - scores)))
    evalues = np.ldexp(np.floor(mantissas * 1024) / 1024, exponents)
    return np.round(bits_of(scores), 2), evalues


@cache
def odds_table() -> Floats:
    """exp(lambda s) for each pair of amino acids. Its mean is 1 over random sequences of ordinary composition."""
    return np.exp(UNGAPPED_LAMBDA * blosum62()[:UNKNOWN, :UNKNOWN].astype(np.float64))


@cache
def substitutions() -> Floats:
    """The chance that a relative has each amino acid, in the row of the one that is there."""
    joint = BACKGROUND * odds_table()
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))


@kernel
def composition_bias(rows: Codes, columns: Codes, partners: Counts, odds: Floats, counts: Floats) -> float:
    """The part of an alignment's score that the composition of its two segments explains.

    It is ln(m) / lambda for each aligned pair, where m is the mean of exp(lambda s) over the pairs of unmasked
    residues, one from each segment, that are not aligned to each other. Less that, scores are log odds against
    sequences of these compositions, as with HMMER's null2. `partners` has each row's place in `columns`, if any.
    """
    counts[:] = 0
    for code in columns:
        counts[0, code] += 1
    total, aligned = 0.0, 0
    for row in range(len(rows)):
        counts[1, rows[row]] += 1
        if partners[row] >= 0 and max(rows[row], columns[np.uint64(partners[row])]) < UNKNOWN:
            total, aligned = total - odds[rows[row], columns[np.uint64(partners[row])]], aligned + 1
    in_rows = in_columns = 0.0
    for ours in range(UNKNOWN):
        against = 0.0
        for theirs in range(UNKNOWN):
            against += odds[ours, theirs] * counts[0, theirs]
        total += against * counts[1, ours]
        in_rows, in_columns = in_rows + counts[1, ours], in_columns + counts[0, ours]
    others = in_rows * in_columns - aligned
    return aligned * np.log(total / others) / UNGAPPED_LAMBDA if total > others > 0 else 0.0
