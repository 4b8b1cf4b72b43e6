"""HMMER's profile HMM of a group of aligned rows."""

from collections.abc import Sequence

import numpy as np

from famhouse.analyses.common.hmms import Hmm, build_hmm


def model_of(name: str, rows: Sequence[str], least_filled: float = 0.5) -> Hmm:
    """A match state for each column that so great a share of the distinct rows fills; else for the fullest."""
    distinct = sorted(set(rows))
    letters = np.frombuffer("".join(distinct).encode(), np.uint8).reshape(len(distinct), -1)
    has_residue = letters != ord("-")
    filled = has_residue.mean(axis=0)
    is_match = filled >= min(least_filled, filled.max())
    a3m = np.where(is_match, letters, letters | ord("a") - ord("A"))
    return build_hmm(
        name, [row[is_kept].tobytes().decode() for row, is_kept in zip(a3m, has_residue | is_match, strict=True)]
    )
