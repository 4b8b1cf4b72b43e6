"""Candidate pairs of a sequence and a term, and the features by which the networks of `auto` score them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.methods.arrays import Flags, Indices, Singles
from famhouse.methods.go.composition import LineagePrior
from famhouse.methods.go.evidence import Evidence, EvidenceKind
from famhouse.methods.go.matrices import has_entries, keep_rows, rows_of
from famhouse.methods.go.ontology import Aspect
from famhouse.methods.go.votes import SHARP_MEAN, STRENGTH, VOTES, Sources, count_votes, parts, propose

# A term that is rarer in the lineage, and no likelier for the sequence, is scored only if something votes for it.
MIN_FREQUENCY, MIN_ESTIMATE = 0.03, 0.05
# The prior probability that a unanimous vote of each kind is right.
VOTE_PRECISION = {"hit": 0.95, "entry": 0.7, "mapped_from": 0.6, "family": 0.6, "keyword": 0.2, "partner": 0.1}
# The features before those of the votes.
GENERAL, LINEAGE = ("frequency", "depth", "length"), ("has lineage", "frequency", "estimate", "root", "z score")
BLOCK_CELLS = 1 << 21


class Candidates(NamedTuple):
    """Pairs of a sequence and a term.

    `features` has a column for each, `offset` its prior log odds, `hit_strength` the strength of the sequence's best
    hit, and `best` its best source of each kind.
    """

    rows: Indices
    terms: Indices
    features: Singles
    offset: Singles
    truth: Flags
    is_voted: Flags
    hit_strength: Singles
    frequency: Singles
    best: dict[str, NDArray[np.int32]]


@dataclass(frozen=True)
class TrainingSet:
    """The annotated sequences' terms of one aspect, counted by term, by source of evidence, and by lineage."""

    aspect: Aspect
    annotated: int
    counts: Singles
    sources: dict[str, Sources]
    priors: dict[str, LineagePrior]

    @classmethod
    def of(
        cls,
        aspect: Aspect,
        labels: csr_array,
        kinds: dict[str, EvidenceKind],
        evidence: Evidence,
        priors: dict[str, LineagePrior],
    ) -> "TrainingSet":
        """`labels` has each sequence's terms to learn from, with their ancestors."""
        is_known, sources = has_entries(labels), {}
        for name, kind in kinds.items():
            if kind.sources == "groups":
                members = keep_rows(evidence.links[name], is_known).T.tocsr()
                sources[name] = Sources(parts(members @ labels), members.sum(1), True)
            else:
                terms = labels if kind.sources == "sequences" else kind.implied[aspect.name]
                sources[name] = Sources(parts(terms), (has_entries(terms)).astype(np.float32), False)
        return cls(aspect, int(is_known.sum()), labels.sum(0), sources, priors)

    def blocks(self, sequences: int) -> Iterator[slice]:
        """Ranges of sequences that are few enough for a dense matrix of them against the terms."""
        step = max(1, BLOCK_CELLS // (len(self.aspect.terms) + 1))
        return (slice(start, start + step) for start in range(0, max(1, sequences), step))

    def candidates(
        self, evidence: Evidence, lineage: str | None, labels: csr_array | None = None, one_in: int = 1
    ) -> Candidates:
        """The terms worth scoring for a block of sequences, or one in so many of them.

        Sequences that are among the annotated must come with their `labels`, which are then left out of all
        that describes them.
        """
        own = np.zeros((len(evidence), len(self.aspect.terms) + 1), bool)
        if labels is not None:
            own[rows_of(labels), labels.indices], own[:, -1] = True, has_entries(labels)
        proposed = voted = np.zeros((len(evidence), len(self.aspect.terms)), bool)
        for name, sources in self.sources.items():
            propose(parts(evidence.links[name]), sources, own, voted)
        if prior := self.priors.get(lineage or ""):
            estimates = prior.estimate(evidence.descriptors, own)
            proposed = voted | (prior.counts >= max(2, MIN_FREQUENCY * prior.proteins))
            proposed[:, prior.common] |= estimates >= MIN_ESTIMATE
            self.aspect.propagate(proposed)
        rows, terms = np.divmod(np.flatnonzero(proposed)[::one_in], len(self.aspect.terms))
        truth, is_known = own[rows, terms], own[rows, -1]

        features = np.zeros((len(GENERAL) + len(LINEAGE) + len(self.sources) * len(VOTES), len(rows)), np.float32)
        general, of_lineage, of_votes = np.split(features, [len(GENERAL), len(GENERAL) + len(LINEAGE)])
        general[0] = np.log((self.counts[terms] - truth + 1) / (self.annotated - is_known + 2))
        general[1] = np.log(np.diff(self.aspect.ancestors.indptr))[terms]
        general[2] = evidence.descriptors[rows, 0]

        # The prior is a noisy-or of the kinds of evidence.
        all_wrong, frequency = np.ones(len(rows), np.float32), np.full(len(rows), np.nan, np.float32)
        if prior:
            frequency[:] = (prior.counts[terms] - truth + 0.1) / (prior.proteins - is_known + 0.2)
            estimate = prior.of_pairs(estimates, rows, terms, frequency)
            z_score = np.clip((estimate - frequency) / np.sqrt(frequency * (1 - frequency)), -2, 2)
            of_lineage[0], of_lineage[1:] = 1, (np.sqrt(frequency), estimate, np.sqrt(estimate.clip(0)), z_score)
            all_wrong -= np.clip((estimate + frequency) / 2, 0, 1)
        pairs = np.searchsorted(rows, np.arange(len(evidence) + 1)).astype(np.int32), terms.astype(np.int32)
        best, votes = {}, dict(zip(self.sources, np.split(of_votes, len(self.sources)), strict=True))
        for name, sources in self.sources.items():
            best[name] = count_votes(parts(evidence.links[name]), sources, own, pairs, votes[name])
            if name in VOTE_PRECISION:
                all_wrong *= 1 - VOTE_PRECISION[name] * votes[name][SHARP_MEAN] * np.sqrt(
                    np.sqrt(votes[name][STRENGTH])
                )
        all_wrong = all_wrong.clip(0.02, 0.99)
        offset, hit_strength = np.log((1 - all_wrong) / all_wrong), votes["hit"][STRENGTH]
        return Candidates(rows, terms, features, offset, truth, voted[rows, terms], hit_strength, frequency, best)
