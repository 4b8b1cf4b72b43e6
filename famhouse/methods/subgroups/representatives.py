"""Picks representatives: one for a group by self-scoring, and a diverse panel of enzymes to test for a family.

A group's representative scores best against the group's own profile HMM. The Automata need one for every clade of a
tree, and HMMER would take 50 ms over each, so the model is built here and scores each row as it is aligned.
"""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Flags, Floats, Indices, members_by_label
from famhouse.methods.residues import BACKGROUND, GAP, UNKNOWN
from famhouse.methods.search.significance import substitutions
from famhouse.methods.similarity import identities, nearest, pack
from famhouse.methods.weights import henikoff_weights

MATCH, INSERT, DELETE = 0, 1, 2
# The share of each emission that comes from BLOSUM62 pseudocounts rather than from the column. Chosen by hand.
ADMIXTURE = 0.8
# The effective number of sequences with which transition counts are added to their prior. Chosen by hand.
EFFECTIVE_ROWS = 2.0
# Pseudocounts from each state to each, after HMMER 3's prior. Plan 7 has no way from insert to delete or back.
TRANSITION_PRIOR = np.array([[0.7939, 0.0278, 0.0135], [0.1551, 0.1331, 0.001], [0.9002, 0.001, 0.5630]])
# A full-length member fills this share of its subgroup's columns, and is at most this many times its median length.
MIN_COVERAGE, MAX_LENGTH = 0.9, 1.3
# The weight of a distance in a subgroup that has a characterised member.
KNOWN_SUBGROUP = 0.5


def self_scores(codes: Codes) -> Floats:
    """Each row's score in bits against the profile HMM of all of them.

    Rows have the position-based weights of Henikoff and Henikoff, and the columns that half of the weight
    fills are match states. As in a local alignment, what lies beyond the first and last match is free.
    """
    codes = np.ascontiguousarray(codes)
    return _scores(codes, henikoff_weights(codes), substitutions(), BACKGROUND, TRANSITION_PRIOR)


def representative(codes: Codes, rows: Indices) -> int:
    """The best-scoring of some rows; among equals, the one with the lowest number."""
    rows = np.sort(rows)
    return int(rows[self_scores(codes[rows]).round(6).argmax()])


def are_representatives(codes: Codes, labels: Indices) -> Flags:
    """Whether each row is the representative of the rows with its label."""
    return np.isin(np.arange(len(codes)), [representative(codes, rows) for rows in members_by_label(labels)])


@kernel
def _scores(codes: Codes, weights: Floats, substitutions: Floats, background: Floats, prior: Floats) -> Floats:
    rows, columns = codes.shape
    counts = np.zeros((columns, GAP + 1))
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


def is_full_length(codes: Codes, labels: Indices, lengths: Indices) -> Flags:
    """Whether each member is neither a fragment nor a fusion, and has no unknown residue.

    Members are held to their subgroup, and, since that may be all fragments, loosely to the family.
    """
    whole: Flags = ~(codes == UNKNOWN).any(axis=1) & (lengths >= np.median(lengths) / 2)
    for rows in members_by_label(labels):
        has_residue = codes[rows] != GAP
        covered = has_residue[:, has_residue.mean(axis=0) >= 0.5].sum(axis=1)
        whole[rows] &= covered >= MIN_COVERAGE * np.median(covered)
        whole[rows] &= lengths[rows] <= MAX_LENGTH * np.median(lengths[rows])
    return whole


def pick_panel(
    codes: Codes, labels: Indices, is_dropout: Flags, is_eligible: Flags, is_known: Flags, count: int
) -> list[int]:
    """Up to `count` eligible rows, best first. A row that repeats a pick is never picked.

    Each subgroup first gives its most typical member: those with no characterised member first, then the
    larger. Every further pick is the member least like the picks and the characterised members. These, and
    their copies, are picked only when nothing else is left.
    """
    packed, picks = pack(codes), list[int]()
    to_known, to_picks = np.ones(len(codes)), np.ones(len(codes))
    if is_known.any():
        to_known = 1 - nearest(packed, packed[is_known])[1]
    worth = np.where(np.isin(labels, labels[is_known]), KNOWN_SUBGROUP, 1.0)
    groups = [rows for rows in members_by_label(labels) if not is_dropout[rows[0]]]
    groups.sort(key=lambda rows: (-worth[rows[0]], -len(rows), rows[0]))
    typicality = np.zeros(len(codes))

    def pick(merit: Floats) -> None:
        picks.append(row := int(merit.argmax()))
        np.minimum(to_picks, 1 - identities(packed, packed[row : row + 1])[:, 0], out=to_picks)

    for is_open, novelty in ((is_eligible & (to_known > 0), to_known), (is_eligible, np.ones(len(codes)))):
        for rows in groups:
            is_candidate = is_open & (labels == labels[rows[0]]) & (to_picks > 0)
            if len(picks) < count and is_candidate.any() and labels[rows[0]] not in labels[picks]:
                typicality[rows] = self_scores(codes[rows])
                pick(np.where(is_candidate, typicality, -np.inf))
        while len(picks) < count and (merit := np.where(is_open, worth * np.minimum(to_picks, novelty), 0.0)).any():
            pick(merit)
    return picks
