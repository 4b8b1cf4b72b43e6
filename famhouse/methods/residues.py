"""Residues as small integers, and BLOSUM62 over them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from famhouse.methods.arrays import Codes, Indices

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
UNKNOWN, GAP = 20, 21

# BLOSUM62's background frequencies, in the order of AMINO_ACIDS.
BACKGROUND = (
    np.array([74, 25, 54, 54, 47, 74, 26, 68, 58, 99, 25, 45, 39, 34, 52, 57, 51, 73, 13, 32], np.float64) / 1000
)

_CODES = np.full(256, UNKNOWN, np.uint8)
for _letters, _codes in [(AMINO_ACIDS, range(20)), ("UO", [AMINO_ACIDS.index(like) for like in "CK"])]:
    _CODES[list(_letters.encode())] = _CODES[list(_letters.lower().encode())] = _codes
_CODES[list(b"-.")] = GAP


def encode(sequence: str) -> NDArray[np.uint8]:
    """Codes 0-19 for the amino acids (U as C, O as K), UNKNOWN for other letters, and GAP."""
    return np.frombuffer(bytearray(sequence, "ascii").translate(_CODES.data), np.uint8)


def packed(sequences: Sequence[str]) -> tuple[Codes, Indices]:
    """The codes of sequences end to end, and where each starts; the last entry is where they all end."""
    return encode("".join(sequences)), np.cumsum([0, *map(len, sequences)])


def encode_rows(rows: Sequence[str]) -> NDArray[np.uint8]:
    """An alignment as a matrix of codes, a row per member."""
    return encode("".join(rows)).reshape(len(rows), len(rows[0]) if len(rows) else 0)


@cache
def blosum62() -> NDArray[np.int8]:
    """Scores by code. UNKNOWN scores as X, and GAP scores 0."""
    from Bio.Align import substitution_matrices

    matrix = substitution_matrices.load("BLOSUM62")
    scores = np.zeros((GAP + 1, GAP + 1), np.int8)
    scores[:GAP, :GAP] = [[matrix[a][b] for b in AMINO_ACIDS + "X"] for a in AMINO_ACIDS + "X"]
    return scores
