"""Describes each term that a protein's homologues have by how well they speak for it."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from famhouse.methods.arrays import Flags, Floats, Indices
from famhouse.methods.matrices import rows_of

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

    They are in the order of their proteins, and each protein's from the best down.
    `reciprocity` is the bit score over that of the source's best hit in the genome.
    """

    protein: Indices
    source: Indices
    bits: Floats
    identity: Floats
    coverage: Floats
    source_coverage: Floats
    reciprocity: Floats

    @classmethod
    def of(cls, protein: Indices, source: Indices, bits: Floats, *measures: Floats) -> "Hits":
        """From all of a genome's hits, in any order: the fields but the last. Of equals, the first source leads."""
        best = np.zeros(source.max(initial=0) + 1)
        np.maximum.at(best, source, bits)
        return cls._make([protein, source, bits, *measures, bits / best[source]]).take(
            np.lexsort((source, -bits, protein))
        )

    def take(self, rows: Indices) -> "Hits":
        return Hits._make(column[rows] for column in self)

    def alone(self) -> "Hits":
        """The hits as they are when nothing is known of the proteins' genome."""
        return self._replace(reciprocity=np.ones_like(self.reciprocity))

    def best(self, count: int, is_wanted: Flags) -> "Hits":
        """Each protein's best hits among some sources."""
        rows = np.flatnonzero(is_wanted[self.source])
        return self.take(rows[np.arange(len(rows)) - _firsts(self.protein[rows]) < count])

    def relative_bits(self) -> Floats:
        """The bit score over that of the protein's best."""
        return self.bits / self.bits[_firsts(self.protein)]


def _firsts(ordered: Indices) -> Indices:
    """For each of some numbers in order, the place of the first that equals it."""
    counts = np.bincount(ordered)
    return np.asarray((counts.cumsum() - counts)[ordered])


class Candidates(NamedTuple):
    """A row for each protein and term: the place of its best hit, the term as that has it, and its features."""

    hit: Indices
    term: Indices
    features: Floats


class _Votes(NamedTuple):
    """A row for each hit and term that its source has, by protein, key and hit. `starts` is where each key's begin."""

    hit: Indices
    key: Indices
    term: Indices
    starts: Indices

    @classmethod
    def of(cls, hits: Hits, terms: csr_array) -> "_Votes":
        held = terms[hits.source]
        hit = rows_of(held).astype(np.int64)
        pairs = hits.protein[hit].astype(np.int64) * terms.shape[1] + held.indices
        order = np.argsort(pairs, kind="stable")
        return cls(hit[order], held.indices[order], held.data[order], np.flatnonzero(np.diff(pairs[order], prepend=-1)))

    def sums(self, by_vote: Any) -> Floats:
        pair = np.arange(len(self.starts)).repeat(np.diff(self.starts, append=len(self.hit)))
        return np.asarray(np.bincount(pair, by_vote, len(self.starts)), np.float64)


def candidates(hits: Hits, terms: csr_array) -> Candidates:
    """The terms of some hits, with FEATURES.

    `terms` has a row for each source and a column for each key. Terms with one key count together.
    """
    votes = _Votes.of(hits, terms)
    first = votes.hit[votes.starts]
    best, relative = hits.take(first), hits.relative_bits()
    shares = [
        votes.sums(weights[votes.hit]) / np.bincount(hits.protein, weights)[best.protein]
        for weights in (relative**8, relative**2, (relative * hits.reciprocity) ** 8)
    ]
    # A term's best rival is the first of the protein's hits that is not in the unbroken run of those with the term.
    top = _firsts(hits.protein)
    rank = np.arange(len(votes.hit)) - votes.starts.repeat(np.diff(votes.starts, append=len(votes.hit)))
    rival = top[first] + votes.sums(votes.hit == top[votes.hit] + rank).astype(np.int64)
    rival_bits = np.where(np.append(hits.protein, -1)[rival] == best.protein, np.append(hits.bits, 0)[rival], 0)
    features = [
        *shares,
        relative[first] ** 4,
        np.clip(1 - rival_bits / best.bits, -0.5, 0.5),
        best.reciprocity,
        best.reciprocity**30,
        best.identity,
        np.maximum(0.4 - best.identity, 0),
        np.minimum(best.coverage, best.source_coverage),
        np.log(best.bits),
    ]
    return Candidates(first, votes.term[votes.starts], np.array(features).T)


def common_phrases(hits: Hits, phrases: csr_array, words: Indices) -> Candidates:
    """For each protein, the longest of its hits' phrases that have about the most weight, (bits / the best's)^2.

    `phrases` is as the terms of `candidates`, and `words` has each key's length. The features are the phrase's share
    of the weight and its square, ln(hits), its words less one, and the best holder's identity, coverages and ln(bits).
    """
    votes, weights = _Votes.of(hits, phrases), hits.relative_bits() ** 2
    first, key, support = votes.hit[votes.starts], votes.key[votes.starts], votes.sums(weights[votes.hit])
    protein, most = hits.protein[first], np.zeros(hits.protein.max(initial=0) + 1)
    np.maximum.at(most, protein, support)
    (rows,) = np.nonzero(support >= 0.8 * most[protein])
    rows = rows[np.lexsort((key[rows], support[rows], words[key[rows]], protein[rows]))]
    rows = rows[np.diff(protein[rows], append=-1) != 0]
    best = hits.take(first[rows])
    share, voters = support[rows] / np.bincount(hits.protein, weights)[best.protein], np.bincount(hits.protein)
    own = [best.identity, best.coverage, best.source_coverage, np.log(best.bits)]
    features = [share, share**2, np.log(voters[best.protein]), words[key[rows]] - 1, *own]
    return Candidates(first[rows], votes.term[votes.starts[rows]], np.array(features).T)
