"""Describes each term that a protein's homologues have by how well they speak for it."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from famhouse.methods.arrays import Floats, Indices
from famhouse.methods.matrices import among_best

MAX_HITS = 50
FEATURES = (
    "share",  # of the hits' weight (bits / the best hit's)^8, that which has the term
    "broad share",  # the same with the power 2
    "orthologues' share",  # the same with the weights also times reciprocity^8
    "rank",  # (bits / the best hit's)^4. This and those below are of the best hit with the term
    "margin",  # over the best hit without it: 1 - rival bits / bits, from -0.5 to 0.5
    "reciprocity",  # bits / the bits of that hit's own best match in the genome
    "is reciprocal",  # reciprocity^30, which is near 0 unless the two are each other's best
    "identity",
    "low identity",  # how far it is under 40%
    "coverage",  # of the less covered of the two
    "log bits",
)


class Hits(NamedTuple):
    """One genome's hits among the annotated proteins, the sources. Identity and coverages run from 0 to 1.

    `reciprocity` is the bit score over that of the source's best hit in the genome.
    """

    protein: Indices
    source: Indices
    bits: Floats
    identity: Floats
    coverage: Floats
    source_coverage: Floats
    reciprocity: Floats

    def take(self, rows: Indices) -> "Hits":
        return Hits._make(column[rows] for column in self)

    def alone(self) -> "Hits":
        """The hits as they are when nothing is known of the proteins' genome."""
        return self._replace(reciprocity=np.ones_like(self.reciprocity))

    def best(self) -> "Hits":
        """Each protein's best hits, in order."""
        ordered = self.take(np.lexsort((self.source, -self.bits, self.protein)))
        return ordered.take(np.flatnonzero(among_best(ordered.protein, ordered.bits, MAX_HITS)))

    def relative_bits(self) -> Floats:
        """For hits in order: the bit score over that of the protein's best."""
        return self.bits / self.bits[np.searchsorted(self.protein, self.protein)]


class Candidates(NamedTuple):
    """A row for each protein and term: the place of its best hit, the term, and FEATURES."""

    hit: Indices
    term: Indices
    features: Floats


def candidates(hits: Hits, terms: csr_array) -> Candidates:
    """The terms of `hits`, which are in order. `terms` has a row for each source, and may leave it empty."""
    hit, term = terms[hits.source].nonzero()
    _, first, pair = np.unique(hits.protein[hit] * terms.shape[1] + term, return_index=True, return_inverse=True)
    best, relative = hits.take(hit[first]), hits.relative_bits()
    shares = [
        np.bincount(pair, weights[hit], len(first)) / np.bincount(hits.protein, weights)[best.protein]
        for weights in (relative**8, relative**2, (relative * hits.reciprocity) ** 8)
    ]
    # A term's best rival is the first of the protein's hits that is not in the unbroken run of those with the term.
    start = np.searchsorted(hits.protein, best.protein)
    order = np.argsort(pair, kind="stable")
    rank = np.arange(len(pair)) - np.searchsorted(pair[order], pair[order])
    rival = start + np.bincount(pair[order], hit[order] == start[pair[order]] + rank, len(first)).astype(np.int64)
    rival_bits = np.where(np.append(hits.protein, -1)[rival] == best.protein, np.append(hits.bits, 0)[rival], 0)
    features = [
        *shares,
        relative[hit[first]] ** 4,
        np.clip(1 - rival_bits / best.bits, -0.5, 0.5),
        best.reciprocity,
        best.reciprocity**30,
        best.identity,
        np.maximum(0.4 - best.identity, 0),
        np.minimum(best.coverage, best.source_coverage),
        np.log(best.bits),
    ]
    return Candidates(hit[first].astype(np.int64), term[first].astype(np.int64), np.column_stack(features))
