"""Counts the votes of one kind of evidence for each term.

Every kind is a set of sources that a sequence is linked to, with a strength s from 0 to 1. A source has n annotated
sequences, k of which have the term: a hit or a partner is a source of one, and an InterPro entry or a
family is a source of its members. A sequence never counts among its own sources, so the votes for an annotated
sequence are those that it would get were it unannotated.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Flags, Singles

# Of a term: the means of k/n weighted by s/√n and by s⁴/n, the greatest sk/(n + ½), and log(1 + Σk). Of the
# sequence: the greatest sn/(n + ½), log(1 + Σn), and log(1 + the number of sources).
VOTES = ("mean", "sharp mean", "best", "support", "strength", "voters", "sources")
MEAN, SHARP_MEAN, BEST, SUPPORT, STRENGTH, VOTERS, SOURCES = range(len(VOTES))
# A term that a smaller share of a source has is not proposed by it.
MIN_SHARE = 0.03

Sparse = tuple[NDArray[np.int32], NDArray[np.int32], Singles]


def parts(matrix: csr_array) -> Sparse:
    """A sparse matrix as kernels take it."""
    return matrix.indptr.astype(np.int32, copy=False), matrix.indices.astype(np.int32, copy=False), matrix.data


class Sources(NamedTuple):
    """`counts` has k by source and term, `sizes` has n, and `include_own` says that they count the sequence."""

    counts: Sparse
    sizes: Singles
    include_own: bool


@kernel
def propose(links: Sparse, sources: Sources, own: Flags, proposed: Flags) -> None:
    """Mark the terms that the sources of each sequence have. `own` and `proposed` are by sequence and term."""
    starts, terms, counts = sources.counts
    for row in range(len(own)):
        for source in links[1][links[0][row] : links[0][row + 1]]:
            minimum = MIN_SHARE * (sources.sizes[source] - (sources.include_own and own[row, -1]))
            for at in range(starts[source], starts[source + 1]):
                if counts[at] - (sources.include_own and own[row, terms[at]]) > minimum:
                    proposed[row, terms[at]] = True


@kernel
def count_votes(
    links: Sparse,
    sources: Sources,
    own: Flags,
    pairs: tuple[NDArray[np.int32], NDArray[np.int32]],
    votes: Singles,
) -> NDArray[np.int32]:
    """Fill in `votes`, a row for each of VOTES and a column per pair, and return each pair's best source or -1.

    `pairs` has where each sequence's pairs start, and their terms.
    """
    starts, terms, counts = sources.counts
    best, place = np.full(len(pairs[1]), -1, np.int32), np.full(own.shape[1], -1, np.int32)
    for row in range(len(own)):
        first, stop = pairs[0][row], pairs[0][row + 1]
        for pair in range(first, stop):
            place[pairs[1][pair]] = pair
        total, sharp_total, strongest, voters, heard = 0.0, 0.0, 0.0, 0.0, 0
        for link in range(links[0][row], links[0][row + 1]):
            source, strength = links[1][link], links[2][link]
            size = sources.sizes[source] - (sources.include_own and own[row, -1])
            if size <= 0:
                continue
            weight, sharp, trust = strength / np.sqrt(size), strength**4 / size, strength / (size + 0.5)
            total, sharp_total, voters, heard = total + weight, sharp_total + sharp, voters + size, heard + 1
            strongest = max(strongest, trust * size)
            for at in range(starts[source], starts[source + 1]):
                pair = place[terms[at]]
                if pair >= first:
                    count = counts[at] - (sources.include_own and own[row, terms[at]])
                    votes[MEAN, pair] += weight * count / size
                    votes[SHARP_MEAN, pair] += sharp * count / size
                    votes[SUPPORT, pair] += count
                    if np.float32(trust * count) > votes[BEST, pair]:
                        votes[BEST, pair], best[pair] = trust * count, source
        if heard:
            voters, distinct = np.log1p(voters), np.log1p(heard)
            for pair in range(first, stop):
                votes[STRENGTH, pair], votes[VOTERS, pair], votes[SOURCES, pair] = strongest, voters, distinct
                if best[pair] >= 0:
                    votes[MEAN, pair] /= total
                    votes[SHARP_MEAN, pair] /= sharp_total
                    votes[SUPPORT, pair] = np.log1p(votes[SUPPORT, pair])
    return best
