"""Finds the annotated proteins that are described most like each sequence, whether or not a search joins them."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack

from famhouse.analyses.go.composition import Floats, Waves
from famhouse.analyses.go.matrices import among_best, keep_entries, keep_rows, rows_of

MOST_ANALOGUES, MOST_CANDIDATES, LEAST_COSINE = 20, 100, 0.03
# Commoner features weigh little, and would make every sequence a candidate for every other.
MOST_CARRIERS = 300
BLOCK = 2000


def analogues(described: csr_array, traits: Floats, is_annotated: NDArray[np.bool_]) -> csr_array:
    """Each sequence's analogues, with the strength √c exp(-(d² + |log l|) / 2).

    c is the cosine of the two rows of `described` (features, and the terms that they map to), each column weighted
    by the log of its rarity. d is the distance between the sequences' traits, and l the ratio of their lengths.
    """
    carriers = keep_rows(described, is_annotated).sum(0)
    weighted = described @ diags_array(np.log((is_annotated.sum() + 1) / (carriers + 0.5), dtype=np.float32))
    weighted.sort_indices()
    weighted.data /= np.sqrt((weighted * weighted).sum(1))[rows_of(weighted)]
    subjects = keep_rows(keep_entries(weighted, carriers[weighted.indices] <= MOST_CARRIERS), is_annotated).T.tocsr()
    standard, blocks = Waves.fit(traits[is_annotated], 0).standard(traits), []
    for start in range(0, len(traits), BLOCK):
        found = weighted[start : start + BLOCK] @ subjects
        found = keep_entries(found, (found.data >= LEAST_COSINE) & (found.indices != rows_of(found) + start))
        found = _best(found.sorted_indices(), MOST_CANDIDATES)
        one, other = rows_of(found) + start, found.indices
        apart = ((standard[one] - standard[other]) ** 2).sum(1) + np.abs(traits[one, 0] - traits[other, 0])
        found.data = np.sqrt(found.data) * np.exp(-apart / 2)
        blocks.append(_best(found, MOST_ANALOGUES))
    return vstack(blocks, format="csr")


def _best(matrix: csr_array, most: int) -> csr_array:
    return keep_entries(matrix, among_best(rows_of(matrix), matrix.data, most))
