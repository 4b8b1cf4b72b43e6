"""Aligns sequences with Kalign; a very large family, to the HMM of an aligned sample of it."""

import re
import threading
import warnings
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from famhouse.methods.hmms import Hmm, build_hmm, from_bytes, hmmalign, to_bytes

# Beyond so many distinct sequences, a full alignment is mostly gaps, and grows as their number squared.
MAX_ALIGNED = 4000
# The columns that at least this share of the sample fills become the HMM's match states.
MIN_OCCUPANCY = 0.1
TASK_SEQUENCES = 500
# A piece of work, which takes the number of threads that it may use.
Task = partial[list[Any]]

_RARE_RESIDUES = str.maketrans("JO", "LK")
# Python's warning filters are the process's. Kalign holds the GIL anyway, so the lock costs nothing.
_FILTERS = threading.Lock()


def _in_turn(description: str, tasks: Sequence[Task], threaded: bool) -> list[Any]:
    return [value for task in tasks for value in task(1)]


def align_family(
    sequences: Sequence[str], run: Callable[[str, Sequence[Task], bool], list[Any]] = _in_turn
) -> list[str]:
    """A row in A3M for each sequence, or for a family that Kalign aligns whole, a row with no insertions.

    `run` takes a description, tasks, and whether one of them can use many threads. It joins their results.
    """
    if len(sequences) <= MAX_ALIGNED:
        return run("Aligning", [partial(align, sequences)], True)
    (model,) = run("Aligning a sample", [partial(model_of_sample, sequences)], True)
    parts = (sequences[start : start + TASK_SEQUENCES] for start in range(0, len(sequences), TASK_SEQUENCES))
    return run("Aligning to its HMM", [partial(align_to_model, model, part) for part in parts], False)


def match_columns(row: str) -> str:
    """A row of A3M without its insertions."""
    return re.sub("[a-z]+", "", row)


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


def model_of_sample(sequences: Sequence[str], threads: int = 1) -> list[bytes]:
    """The HMM of some of the sequences, chosen by their hashes."""
    sample = sorted(set(sequences), key=lambda sequence: (zlib.crc32(sequence.encode()), sequence))
    return [to_bytes(model_of("family", align(sample[: MAX_ALIGNED // 2], threads), MIN_OCCUPANCY))]


def align_to_model(model: bytes, sequences: Sequence[str], threads: int = 1) -> list[str]:
    """A row in A3M for each sequence: match columns in upper case, insertions in lower."""
    rows = hmmalign(from_bytes(model), [sequence.translate(_RARE_RESIDUES) for sequence in sequences])
    return [_spelt_as(_cased_as(row, sequence), row) for sequence, row in zip(sequences, rows, strict=True)]


def _cased_as(row: str, sequence: str) -> str:
    pairs = zip(row.replace("-", ""), sequence, strict=True)
    return "".join(letter.lower() if aligned.islower() else letter for aligned, letter in pairs)


def with_insertions(rows: Sequence[str], min_occupancy: float) -> list[str]:
    """The rows in A3M: match columns are those of this occupancy, or failing that the fullest. Rows in A3M stay."""
    if any(row != row.upper() for row in rows):
        return list(rows)
    letters = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    has_residue = letters != ord("-")
    filled = has_residue.mean(axis=0)
    is_match = filled >= min(min_occupancy, filled.max())
    a3m = np.where(is_match, letters, letters | ord("a") - ord("A"))
    return [row[is_kept].tobytes().decode() for row, is_kept in zip(a3m, has_residue | is_match, strict=True)]


def without_empty_columns(rows: Sequence[str]) -> list[str]:
    """Rows in A3M, without the match columns in which all have a gap."""
    matches = np.frombuffer("".join(map(match_columns, rows)).encode(), np.uint8).reshape(len(rows), -1)
    is_filled, kept = (matches != ord("-")).any(axis=0), []
    for row in rows:
        letters = np.frombuffer(row.encode(), np.uint8)
        is_kept = letters >= ord("a")
        is_kept[~is_kept] = is_filled
        kept.append(letters[is_kept].tobytes().decode())
    return kept


def model_of(name: str, rows: Sequence[str], min_occupancy: float = 0.5) -> Hmm:
    """The HMM of the distinct rows, with the match columns of `with_insertions`."""
    return build_hmm(name, with_insertions(sorted(set(rows)), min_occupancy))


def aligned_rows(sequences: Sequence[str]) -> list[str]:
    """Rows of one length. A family that is too large for Kalign loses its insertions."""
    distinct = sorted(set(sequences))
    aligned = dict(zip(distinct, map(match_columns, align_family(distinct)), strict=True))
    return [aligned[each] for each in sequences]
