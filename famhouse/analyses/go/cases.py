"""Describes pairs of a sequence and a term by the evidence for them, as the networks of `auto` take it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.go.clues import Clues, Kind
from famhouse.analyses.go.composition import Background, Floats
from famhouse.analyses.go.matrices import has_entries, keep_rows, rows_of
from famhouse.analyses.go.ontology import Aspect
from famhouse.analyses.go.votes import SHARP_MEAN, STRENGTH, VOTES, Sources, count_votes, parts, propose

# A term that is rarer in the lineage, and no likelier for the sequence, is scored only if something votes for it.
LEAST_FREQUENCY, LEAST_ESTIMATE = 0.03, 0.05
# What a unanimous vote of each kind is taken to be worth before anything is learned.
FIRST_TRUST = {"hit": 0.95, "entry": 0.7, "mapped_from": 0.6, "family": 0.6, "keyword": 0.2, "partner": 0.1}
# The features before those of the votes.
GENERAL, LINEAGE = ("frequency", "depth", "length"), ("has lineage", "frequency", "estimate", "root", "surprise")
BLOCK_CELLS = 1 << 21


class Cases(NamedTuple):
    """Pairs of a sequence and a term.

    `features` has a column for each, `guess` its first log odds, `closeness` the strength of the sequence's best
    hit, and `best` its best source of each kind.
    """

    rows: NDArray[np.intp]
    terms: NDArray[np.intp]
    features: Floats
    guess: Floats
    truth: NDArray[np.bool_]
    is_voted: NDArray[np.bool_]
    closeness: Floats
    frequency: Floats
    best: dict[str, NDArray[np.int32]]


@dataclass(frozen=True)
class Knowledge:
    """What the annotated sequences say of one aspect: by term, by source of evidence, and by lineage."""

    aspect: Aspect
    annotated: int
    counts: Floats
    sources: dict[str, Sources]
    backgrounds: dict[str, Background]

    @classmethod
    def of(
        cls, aspect: Aspect, labels: csr_array, kinds: dict[str, Kind], clues: Clues, backgrounds: dict[str, Background]
    ) -> "Knowledge":
        """`labels` has each sequence's terms to learn from, with their ancestors."""
        is_known, sources = has_entries(labels), {}
        for name, kind in kinds.items():
            if kind.sources == "groups":
                members = keep_rows(clues.links[name], is_known).T.tocsr()
                sources[name] = Sources(parts(members @ labels), members.sum(1), True)
            else:
                terms = labels if kind.sources == "sequences" else kind.implied[aspect.name]
                sources[name] = Sources(parts(terms), (has_entries(terms)).astype(np.float32), False)
        return cls(aspect, int(is_known.sum()), labels.sum(0), sources, backgrounds)

    def blocks(self, sequences: int) -> Iterator[slice]:
        """Ranges of sequences that are few enough for a dense matrix of them against the terms."""
        step = max(1, BLOCK_CELLS // (len(self.aspect.terms) + 1))
        return (slice(start, start + step) for start in range(0, max(1, sequences), step))

    def cases(self, clues: Clues, lineage: str | None, labels: csr_array | None = None, one_in: int = 1) -> Cases:
        """The terms worth scoring for a block of sequences, or one in so many of them.

        Sequences that are among the annotated must come with their `labels`, which are then left out of all
        that describes them.
        """
        own = np.zeros((len(clues), len(self.aspect.terms) + 1), bool)
        if labels is not None:
            own[rows_of(labels), labels.indices], own[:, -1] = True, has_entries(labels)
        proposed = voted = np.zeros((len(clues), len(self.aspect.terms)), bool)
        for name, sources in self.sources.items():
            propose(parts(clues.links[name]), sources, own, voted)
        if background := self.backgrounds.get(lineage or ""):
            estimates = background.estimate(clues.traits, own)
            proposed = voted | (background.counts >= max(2, LEAST_FREQUENCY * background.proteins))
            proposed[:, background.common] |= estimates >= LEAST_ESTIMATE
            self.aspect.lift(proposed)
        rows, terms = np.divmod(np.flatnonzero(proposed)[::one_in], len(self.aspect.terms))
        truth, is_known = own[rows, terms], own[rows, -1]

        features = np.zeros((len(GENERAL) + len(LINEAGE) + len(self.sources) * len(VOTES), len(rows)), np.float32)
        general, of_lineage, of_votes = np.split(features, [len(GENERAL), len(GENERAL) + len(LINEAGE)])
        general[0] = np.log((self.counts[terms] - truth + 1) / (self.annotated - is_known + 2))
        general[1] = np.log(np.diff(self.aspect.ancestors.indptr))[terms]
        general[2] = clues.traits[rows, 0]

        # The first guess takes each kind of evidence as an independent chance of being right.
        doubt, frequency = np.ones(len(rows), np.float32), np.full(len(rows), np.nan, np.float32)
        if background:
            frequency[:] = (background.counts[terms] - truth + 0.1) / (background.proteins - is_known + 0.2)
            estimate = background.of_pairs(estimates, rows, terms, frequency)
            surprise = np.clip((estimate - frequency) / np.sqrt(frequency * (1 - frequency)), -2, 2)
            of_lineage[0], of_lineage[1:] = 1, (np.sqrt(frequency), estimate, np.sqrt(estimate.clip(0)), surprise)
            doubt -= np.clip((estimate + frequency) / 2, 0, 1)
        pairs = np.searchsorted(rows, np.arange(len(clues) + 1)).astype(np.int32), terms.astype(np.int32)
        best, votes = {}, dict(zip(self.sources, np.split(of_votes, len(self.sources)), strict=True))
        for name, sources in self.sources.items():
            best[name] = count_votes(parts(clues.links[name]), sources, own, pairs, votes[name])
            if name in FIRST_TRUST:
                doubt *= 1 - FIRST_TRUST[name] * votes[name][SHARP_MEAN] * np.sqrt(np.sqrt(votes[name][STRENGTH]))
        doubt = doubt.clip(0.02, 0.99)
        guess, closeness = np.log((1 - doubt) / doubt), votes["hit"][STRENGTH]
        return Cases(rows, terms, features, guess, truth, voted[rows, terms], closeness, frequency, best)
