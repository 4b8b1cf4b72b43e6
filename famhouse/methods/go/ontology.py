"""One aspect of GO as arrays."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Indices


@dataclass(frozen=True)
class Aspect:
    """The terms in play, parents before children, without the root.

    `parents` and `ancestors` have a row per term, which is its own ancestor. `needs` has the terms that a
    genome gets only if it is or has something: `eukaryote`, `thylakoid`, or a taxon constraint such as `only 7742`.
    """

    name: str
    terms: NDArray[np.object_]
    parents: csr_array
    ancestors: csr_array
    needs: dict[str, Indices]

    @cached_property
    def checksums(self) -> Indices:
        """A number for each term that is as good as random, and the same whichever others are in play."""
        return np.array([zlib.crc32(term.encode()) for term in self.terms], np.int64)

    def with_ancestors(self, terms: csr_array) -> csr_array:
        """Rows of terms as 0 or 1, with every ancestor added."""
        closed = terms @ self.ancestors
        closed.data[:] = 1
        closed.sort_indices()
        return closed

    def propagate(self, scores: NDArray[Any]) -> None:
        """Propagate scores to ancestors, in place: each term of each row gets the highest value below it."""
        _propagate(scores, self.parents.indptr, self.parents.indices)


@kernel
def _propagate(scores: NDArray[Any], starts: NDArray[np.int32], parents: NDArray[np.int32]) -> None:
    for row in scores:
        for term in range(len(row) - 1, -1, -1):
            if row[term]:
                for at in range(starts[term], starts[term + 1]):
                    row[parents[at]] = max(row[parents[at]], row[term])
