"""HMMER's profile HMM of a group of aligned rows."""

from collections.abc import Sequence

import numpy as np

from famhouse.methods.hmms import Hmm, build_hmm


def with_insertions(rows: Sequence[str], least_filled: float) -> list[str]:
    """The rows in A3M: a match column is one that so great a share of them fills; else one of the fullest."""
    letters = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    has_residue = letters != ord("-")
    filled = has_residue.mean(axis=0)
    is_match = filled >= min(least_filled, filled.max())
    a3m = np.where(is_match, letters, letters | ord("a") - ord("A"))
    return [row[is_kept].tobytes().decode() for row, is_kept in zip(a3m, has_residue | is_match, strict=True)]


def model_of(name: str, rows: Sequence[str], least_filled: float = 0.5) -> Hmm:
    """The HMM of the distinct rows, with the match columns of `with_insertions`."""
    return build_hmm(name, with_insertions(sorted(set(rows)), least_filled))
