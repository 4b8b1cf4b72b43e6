"""The banded aligner, held to a plain Smith-Waterman and to Biopython's."""

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from famhouse.demo.simulate import random_codes, spell
from famhouse.methods import banded
from famhouse.methods.residues import blosum62
from famhouse.methods.search.scores import smith_waterman
from tests.search.relatives import relative


def plain_score(rows, scores, gaps, diagonals):
    """Gotoh's recurrences, a cell at a time."""
    best, down = {}, {}
    for row, code in enumerate(rows):
        across = 0
        for column in (row + diagonal for diagonal in diagonals if 0 <= row + diagonal < scores.shape[1]):
            above = (row - 1, column)
            down[row, column] = max(down.get(above, 0) - gaps.extension, best.get(above, 0) - gaps.opening)
            across = max(across - gaps.extension, best.get((row, column - 1), 0) - gaps.opening)
            paired = best.get((row - 1, column - 1), 0) + int(scores[code, column])
            best[row, column] = max(0, paired, down[row, column], across)
    return max(best.values(), default=0)


def aligned(rows, scores, gaps, lowest, width):
    profile = banded.walled(scores, 0, scores.shape[1], np.empty(len(scores) * (scores.shape[1] + 32), np.int8))
    space, partners = banded.workspace(), np.full(len(rows), -7, np.int32)
    space[:50_000] = 0x3FFF3FFF
    return banded.align(rows, profile, gaps, lowest, width, 0, space, partners), partners


def score_of_path(rows, scores, gaps, found, partners):
    pairs = [(row, found.column_start + partners[row]) for row in range(found.row_start, found.row_stop)]
    pairs = np.array([pair for pair in pairs if partners[pair[0]] >= 0])
    assert pairs[[0, -1]].tolist() == [
        [found.row_start, found.column_start],
        [found.row_stop - 1, found.column_stop - 1],
    ]
    skipped = np.diff(pairs, axis=0).ravel() - 1
    assert skipped.min(initial=0) == 0 and found.length == len(pairs) + skipped.sum()
    costs = gaps.opening + (skipped[skipped > 0] - 1) * gaps.extension
    return scores[rows[pairs[:, 0]], pairs[:, 1]].sum(dtype=int) - costs.sum()


@pytest.mark.parametrize("seed", range(8))
def test_a_band_scores_as_plain_smith_waterman_and_its_path_adds_up(seed):
    random = np.random.default_rng(seed)
    for _ in range(25):
        columns = random_codes(random, random.integers(1, 120))
        rows = relative(random, columns, random.uniform(0, 1.5), gaps=3)
        gaps = banded.Gaps(*[(12, 1), (17, 3), (5, 2)][random.integers(3)])
        scores, width = np.ascontiguousarray(blosum62()[:, columns]), 16 * int(random.integers(1, 8))
        lowest = int(random.integers(-width - 20, 20))
        found, partners = aligned(rows, scores, gaps, lowest, width)
        assert found.score == plain_score(rows, scores, gaps, range(lowest, lowest + width))
        if found.score:
            assert score_of_path(rows, scores, gaps, found, partners) == found.score


def test_a_score_too_large_for_16_bits_is_exact():
    random = np.random.default_rng(0)
    columns = random_codes(random, 20_000)
    rows, scores, gaps = np.delete(columns, range(9000, 9010)), blosum62()[:, columns].copy(), banded.Gaps(12, 1)
    found, partners = aligned(rows, scores, gaps, -8, 32)
    assert found.score == blosum62()[rows, rows].sum(dtype=int) - 21 > 2**16
    assert score_of_path(rows, scores, gaps, found, partners) == found.score


def test_whole_matrices_score_as_in_biopython():
    random = np.random.default_rng(1)
    matrix = substitution_matrices.load("BLOSUM62")
    aligner = PairwiseAligner(mode="local", substitution_matrix=matrix, open_gap_score=-12, extend_gap_score=-1)
    for length in (1, 15, 16, 17, 90, 400):
        query = random_codes(random, length)
        subjects = [spell(relative(random, query, random.uniform(0, 3), gaps=4)) + "X" for _ in range(30)]
        assert smith_waterman(spell(query), subjects).tolist() == [aligner.score(spell(query), s) for s in subjects]
