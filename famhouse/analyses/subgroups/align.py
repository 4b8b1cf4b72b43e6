"""Aligns sequences with Kalign; a very large family, to the HMM of an aligned sample of it."""

import threading
import warnings
import zlib
from collections.abc import Sequence

import numpy as np

# Beyond so many distinct sequences, a full alignment is mostly gaps, and grows as their number squared.
MOST_ALIGNED = 4000
# The columns that at least this share of the sample fills become the HMM's match states.
LEAST_FILLED = 0.1

_RARE_RESIDUES = str.maketrans("JO", "LK")
# Python's warning filters are the process's. Kalign holds the GIL anyway, so the lock costs nothing.
_FILTERS = threading.Lock()


def align(sequences: Sequence[str], threads: int = 1) -> list[str]:
    """A gapped row for each sequence. Neither their order nor their repeats make a difference."""
    import kalign

    distinct = sorted(set(sequences))
    if len(distinct) < 2:
        return list(sequences)
    plain = [sequence.translate(_RARE_RESIDUES) for sequence in distinct]
    with _FILTERS, warnings.catch_warnings(action="ignore"):
        aligned = kalign.align(plain, "protein", n_threads=threads)
    row_of = {sequence: _spelt_as(sequence, row) for sequence, row in zip(distinct, aligned, strict=True)}
    return [row_of[sequence] for sequence in sequences]


def _spelt_as(sequence: str, row: str) -> str:
    """The row with the sequence's own letters, where the aligner knows only others."""
    letters = np.frombuffer(row.encode(), np.uint8).copy()
    letters[letters != ord("-")] = np.frombuffer(sequence.encode(), np.uint8)
    return letters.tobytes().decode()


def model_of_sample(sequences: Sequence[str], threads: int = 1) -> bytes:
    """The HMM of some of the sequences, chosen by their hashes."""
    from famhouse.analyses.subgroups.models import model_of
    from famhouse.methods.hmms import to_bytes

    sample = sorted(set(sequences), key=lambda sequence: (zlib.crc32(sequence.encode()), sequence))
    return to_bytes(model_of("family", align(sample[: MOST_ALIGNED // 2], threads), LEAST_FILLED))


def align_to_model(model: bytes, sequences: Sequence[str]) -> list[str]:
    """A row in A3M for each sequence: match columns in upper case, insertions in lower."""
    from famhouse.methods.hmms import from_bytes, hmmalign

    rows = hmmalign(from_bytes(model), [sequence.translate(_RARE_RESIDUES) for sequence in sequences])
    return [_spelt_as(_cased_as(row, sequence), row) for sequence, row in zip(sequences, rows, strict=True)]


def _cased_as(row: str, sequence: str) -> str:
    pairs = zip(row.replace("-", ""), sequence, strict=True)
    return "".join(letter.lower() if aligned.islower() else letter for aligned, letter in pairs)
