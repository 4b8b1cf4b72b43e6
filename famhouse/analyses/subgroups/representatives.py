"""Self-scoring: a group's representative is the member that scores best against the group's own profile HMM.

The Automata need one for every clade of a tree, and HMMER would take a twentieth of a second over each. So
the model is built here in HMMER's manner, and scores each member along the path that the alignment gives it.
"""

from functools import cache

import numpy as np

from famhouse.analyses.subgroups.similarity import Codes, Floats, Indices
from famhouse.core.jit import kernel
from famhouse.methods.residues import BACKGROUND, GAP, UNKNOWN, blosum62

MATCH, INSERT, DELETE = 0, 1, 2
# The share of each emission that comes from BLOSUM62 rather than from the column.
ADMIXTURE = 0.8
# The model is worth so many sequences when its transitions meet their prior.
EFFECTIVE_ROWS = 2.0
# Pseudocounts from each state to each, after HMMER 3's prior. Plan 7 has no way from insert to delete or back.
TRANSITION_PRIOR = np.array([[0.7939, 0.0278, 0.0135], [0.1551, 0.1331, 0.001], [0.9002, 0.001, 0.5630]])


def self_scores(codes: Codes) -> Floats:
    """Each row's score in bits against the profile HMM of all of them.

    Rows have the position-based weights of Henikoff and Henikoff, and the columns that half of the weight
    fills are match states. As in a local alignment, what lies beyond the first and last match is free.
    """
    return _scores(np.ascontiguousarray(codes), _substitutions(), BACKGROUND, TRANSITION_PRIOR)


def representative(codes: Codes, rows: Indices) -> int:
    """The best-scoring of some rows; among equals, the one with the lowest number."""
    rows = np.sort(rows)
    return int(rows[self_scores(codes[rows]).round(6).argmax()])


def members_by_label(labels: Indices) -> list[Indices]:
    """The rows that have each label, in the labels' order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


@cache
def _substitutions() -> Floats:
    """The probability of each residue given another."""
    joint = BACKGROUND * 2 ** (blosum62()[:20, :20] / 2)
    conditional: Floats = joint / joint.sum(axis=1, keepdims=True)
    return conditional


@kernel
def _weights(codes: Codes) -> Floats:
    rows, columns = codes.shape
    shares = np.zeros((columns, GAP + 1))
    for row in range(rows):
        for column in range(columns):
            shares[column, codes[row, column]] += 1
    for column in range(columns):
        kinds = 0
        for code in range(UNKNOWN):
            kinds += shares[column, code] > 0
        is_filled = shares[column, GAP] <= rows / 2
        for code in range(GAP + 1):
            is_counted = is_filled and code < UNKNOWN and shares[column, code] > 0
            shares[column, code] = 1 / (kinds * shares[column, code]) if is_counted else 0.0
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


@kernel
def _scores(codes: Codes, substitutions: Floats, background: Floats, prior: Floats) -> Floats:
    rows, columns = codes.shape
    weights, counts = _weights(codes), np.zeros((columns, GAP + 1))
    for row in range(rows):
        for column in range(columns):
            counts[column, codes[row, column]] += weights[row]

    emissions, is_match = np.zeros((columns, GAP + 1)), np.zeros(columns, np.bool_)
    for column in range(columns):
        is_match[column] = counts[column, GAP] < 0.5 + 1e-9
        for code in range(UNKNOWN):
            if is_match[column] and counts[column, code] > 0:
                mixed = (1 - ADMIXTURE) * counts[column, code]
                for other in range(UNKNOWN):
                    mixed += ADMIXTURE * counts[column, other] * substitutions[other, code]
                emissions[column, code] = np.log2(mixed / (1 - counts[column, GAP]) / background[code])

    # The first walk over the rows' paths counts transitions, and the second scores them.
    moves, scores = np.zeros((columns, 3, 3)), np.zeros(rows)
    for is_scoring in (False, True):
        for row in range(rows):
            first, last = 0, columns - 1
            while first < columns and not (is_match[first] and codes[row, first] != GAP):
                first += 1
            while last > first and not (is_match[last] and codes[row, last] != GAP):
                last -= 1
            state, at = MATCH, first
            for column in range(first, last + 1):
                code = codes[row, column]
                if code == GAP and not is_match[column]:
                    continue
                entered = DELETE if code == GAP else MATCH if is_match[column] else INSERT
                if is_scoring:
                    scores[row] += emissions[column, code] + (moves[at, state, entered] if column > first else 0.0)
                elif column > first:
                    moves[at, state, entered] += EFFECTIVE_ROWS * weights[row]
                state, at = entered, column if is_match[column] else at
        for column in range(0 if is_scoring else columns):
            for state in range(3 if is_match[column] else 0):
                total = 0.0
                for entered in range(3):
                    total += moves[column, state, entered] + prior[state, entered]
                for entered in range(3):
                    count = moves[column, state, entered]
                    moves[column, state, entered] = np.log2((count + prior[state, entered]) / total)
    return scores
