"""Candidate pairs of a sequence and a term, and the features by which `auto` scores them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import logit

from famhouse.methods.arrays import Flags, Indices, Singles
from famhouse.methods.go.composition import LineagePrior
from famhouse.methods.go.evidence import Evidence, EvidenceKind
from famhouse.methods.go.ontology import Aspect
from famhouse.methods.go.votes import (
    BEST,
    MEAN,
    SHARP_MEAN,
    STRENGTH,
    SUPPORT,
    VOTERS,
    VOTES,
    Sources,
    count_votes,
    parts,
    propose,
)
from famhouse.methods.matrices import has_entries, keep_entries, keep_rows, rows_of

# The prior probability that a unanimous vote of each kind is right.
VOTE_PRECISION = {"hit": 0.95, "entry": 0.7, "mapped_from": 0.6, "family": 0.6, "keyword": 0.2, "partner": 0.1}
# The votes that are features, besides the prior, the term's frequency and the lineage's. Other kinds give two.
FEATURES = {
    "hit": (MEAN, SHARP_MEAN, BEST, SUPPORT, STRENGTH, VOTERS),
    "entry": (SHARP_MEAN, BEST, SUPPORT, VOTERS),
    "analogue": (MEAN, SHARP_MEAN, STRENGTH),
}
BLOCK_CELLS = 1 << 21


class Candidates(NamedTuple):
    """Pairs of a sequence and a term.

    `features` has a column for each, `prior` its prior log odds, `votes` the VOTES of each kind of evidence,
    and `best` its best source of each kind.
    """

    rows: Indices
    terms: Indices
    features: Singles
    prior: Singles
    truth: Flags
    is_by_fold_alone: Flags
    votes: dict[str, Singles]
    frequency: Singles
    best: dict[str, NDArray[np.int32]]

    @property
    def hit_strength(self) -> Singles:
        """The strength of the sequence's best hit."""
        return np.asarray(self.votes["hit"][STRENGTH])


@dataclass(frozen=True)
class TrainingSet:
    """The annotated sequences' terms of one aspect, counted by term, by source of evidence, and in a lineage."""

    aspect: Aspect
    annotated: int
    counts: Singles
    sources: dict[str, Sources]
    lineage: LineagePrior | None = None

    @classmethod
    def of(cls, aspect: Aspect, labels: csr_array, kinds: dict[str, EvidenceKind], evidence: Evidence) -> "TrainingSet":
        """`labels` has each sequence's terms to learn from, with their ancestors."""
        is_known, sources = has_entries(labels), {}
        for name, kind in kinds.items():
            if kind.sources == "groups":
                members = keep_rows(evidence.links[name], is_known).T.tocsr()
                sources[name] = Sources(parts(members @ labels), members.sum(1), True)
            else:
                terms = labels if kind.sources == "sequences" else kind.implied[aspect.name]
                sources[name] = Sources(parts(terms), (has_entries(terms)).astype(np.float32), False)
        return cls(aspect, int(is_known.sum()), labels.sum(0), sources)

    def blocks(self, sequences: int) -> Iterator[slice]:
        """Ranges of sequences that are few enough for a dense matrix of them against the terms."""
        step = max(1, BLOCK_CELLS // (len(self.aspect.terms) + 1))
        return (slice(start, start + step) for start in range(0, max(1, sequences), step))

    def candidates(self, evidence: Evidence, labels: csr_array | None = None, one_in: int = 1) -> Candidates:
        """The terms worth scoring for a block of sequences, or one in so many of them.

        Sequences that are among the annotated must come with their `labels`, which are then left out of all
        that describes them.
        """
        own = np.zeros((len(evidence), len(self.aspect.terms) + 1), bool)
        if labels is not None:
            own[rows_of(labels), labels.indices], own[:, -1] = True, has_entries(labels)
        proposed = np.zeros((len(evidence), len(self.aspect.terms)), bool)
        for name, sources in self.sources.items():
            propose(parts(evidence.links[name]), sources, own, proposed)
        rows, terms = proposed.nonzero()
        if one_in > 1:
            # Whether a pair is drawn depends on that pair alone.
            drawn = (evidence.digests[rows] + self.aspect.checksums[terms]) % one_in == 0
            rows, terms = rows[drawn], terms[drawn]
        truth, is_known = own[rows, terms], own[rows, -1]

        pairs = np.searchsorted(rows, np.arange(len(evidence) + 1)).astype(np.int32), terms.astype(np.int32)
        votes = {name: np.zeros((len(VOTES), len(rows)), np.float32) for name in self.sources}
        best = {
            name: count_votes(parts(evidence.links[name]), its, own, pairs, votes[name])
            for name, its in self.sources.items()
        }
        # The prior is a noisy-or of the kinds of evidence.
        all_wrong = np.ones(len(rows), np.float32)
        for name in filter(VOTE_PRECISION.__contains__, votes):
            all_wrong *= 1 - VOTE_PRECISION[name] * votes[name][SHARP_MEAN] * votes[name][STRENGTH] ** 0.25
        prior = logit(1 - all_wrong.clip(0.02, 0.99))

        frequency, of_lineage = np.full(len(rows), np.nan, np.float32), np.zeros((3, len(rows)), np.float32)
        if usual := self.lineage:
            frequency[:] = (usual.counts[terms] - truth + 0.1) / (usual.proteins - is_known + 0.2)
            estimate = usual.of_pairs(usual.estimate(evidence.descriptors, own), rows, terms, frequency)
            of_lineage[0], of_lineage[1:] = 1, (np.sqrt(frequency), estimate - frequency)
        overall = np.log((self.counts[terms] - truth + 1) / (self.annotated - is_known + 2))
        described = [its[field] for name, its in votes.items() for field in FEATURES.get(name, (SHARP_MEAN, BEST))]
        # Near 1 only if the best hit has the term, or one that is as good.
        is_nearest = (votes["hit"][BEST] / votes["hit"][STRENGTH].clip(1e-6)) ** 30
        depth = np.log(np.diff(self.aspect.ancestors.indptr))[terms]
        of_hits = self._of_hits(evidence.links["hit"], rows, terms)
        features = np.vstack([prior, overall, depth, is_nearest, *of_hits, of_lineage, *described], dtype=np.float32)
        is_by_fold_alone = np.all([its < 0 for name, its in best.items() if name != "family"], axis=0)
        return Candidates(rows, terms, features, prior, truth, is_by_fold_alone, votes, frequency, best)

    def _of_hits(self, hits: csr_array, rows: Indices, terms: Indices) -> list[Singles]:
        """For some pairs: the vote of the very nearest hits; and of the sequence, its hits' number of terms and accord.

        Well-studied proteins have many terms that their homologues lack. Accord is sum v^2 / sum v over the votes v.
        """
        starts, columns, ones = self.sources["hit"].counts
        labels, sizes = csr_array((ones, columns, starts), (len(starts) - 1, len(self.aspect.terms))), np.diff(starts)
        hits = keep_entries(hits, sizes[hits.indices] > 0)

        def weights(power: int) -> csr_array:
            powers = hits.astype(np.float64).power(power)
            powers.data /= powers.sum(1)[rows_of(powers)]
            return powers.astype(np.float32)

        votes = (sharp := weights(4)) @ labels
        accord = (votes * votes).sum(1) / votes.sum(1).clip(1e-6)
        nearest = (weights(12) @ labels).toarray()[rows, terms]
        return [nearest, np.log1p(sharp @ sizes)[rows] / 2, accord[rows]]
