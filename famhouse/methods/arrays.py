"""Names for the kinds of NumPy array that the methods pass around, and the grouping of one by labels."""

import numpy as np
from numpy.typing import NDArray

# Residues, as `residues.encode` gives them.
Codes = NDArray[np.uint8]
# Small scores and letters, for SIMD.
Bytes = NDArray[np.int8]
Indices = NDArray[np.int64]
Counts = NDArray[np.int32]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
# Single precision, for large matrices.
Singles = NDArray[np.float32]


def members_by_label(labels: Indices) -> list[Indices]:
    """The rows that have each label, in the labels' order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
