"""Alignments to a model as paths: a letter a step, M for a match, I for an insertion and D for a deletion."""

import string
from collections.abc import Sequence

import numpy as np

from famhouse.methods.arrays import Codes, Indices
from famhouse.methods.hmms import Hmm, hmmalign
from famhouse.methods.residues import GAP, encode

MATCH, INSERT, DELETE = b"MID"
_STATES = str.maketrans(string.ascii_uppercase + string.ascii_lowercase + "-", "M" * 26 + "I" * 26 + "D", ".")


def path_of(row: str) -> str:
    """The path of a row of A2M or A3M."""
    return row.translate(_STATES)


def states_of(path: str) -> Codes:
    return np.frombuffer(path.encode(), np.uint8)


def row_of(path: str, sequence: str) -> str:
    """The A3M row of a sequence that takes a path."""
    states = states_of(path)
    letters = np.full(len(states), ord("-"), np.uint8)
    letters[states != DELETE] = np.frombuffer(sequence.encode(), np.uint8)
    letters[states == INSERT] += ord("a") - ord("A")
    return letters.tobytes().decode()


def paths_through(hmm: Hmm, sequences: Sequence[str]) -> list[str]:
    """The paths of whole sequences through a whole model, as hmmalign finds them."""
    return [path_of(row) for row in hmmalign(hmm, sequences)]


def projected(paths: Sequence[str], seed: str) -> list[str]:
    """Paths through an alignment, as paths through only those of its columns in which `seed` has a residue."""
    states = states_of("\n".join(paths)).copy()
    columns = np.flatnonzero((states == MATCH) | (states == DELETE)).reshape(len(paths), -1)
    dropped = columns[:, states_of(seed.replace("I", "")) == DELETE]
    states[dropped] = np.where(states[dropped] == MATCH, INSERT, 0)
    return bytes(states[states != 0]).decode().split("\n")


def by_column(paths: Sequence[str], sequences: Sequence[str]) -> tuple[Codes, Indices]:
    """For each path and column of the model: the residue's code or GAP, and how many are inserted before it."""
    states = states_of("".join(paths))
    codes = np.full(len(states), GAP, np.uint8)
    codes[states != DELETE] = encode("".join(sequences))
    columns = np.flatnonzero(states != INSERT).reshape(len(paths), -1)
    return codes[columns], np.diff(columns, prepend=columns[:, :1] - 1) - 1
