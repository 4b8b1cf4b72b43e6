"""Fits the contrasts of whole hierarchies over one alignment.

LLR = sum of subLLR(h) over the nodes - ln Catalan(nodes + 1)
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from famhouse.methods.arrays import Codes, Counts, Floats, Indices
from famhouse.methods.counts import BLANK, HUNDREDTH, count_residues
from famhouse.methods.hierarchies.contrast import Contrast, fit_contrast
from famhouse.methods.hierarchies.hierarchy import REJECTED, ROOT, Hierarchy
from famhouse.methods.hierarchies.priors import Priors, tree_prior
from famhouse.methods.residues import BACKGROUND
from famhouse.methods.weights import bpps_weights

MAX_CACHED_BYTES, MAX_CACHED_CONTRASTS = 64 << 20, 5_000


@dataclass(frozen=True)
class Fit:
    """A hierarchy with a contrast for each node."""

    hierarchy: Hierarchy
    contrasts: list[Contrast]
    # ln(pi / (1 - pi)) by node.
    foreground_odds: Floats

    @cached_property
    def llrs(self) -> Floats:
        """subLLR(h) by node."""
        evidence = np.array([contrast.evidence for contrast in self.contrasts])
        return np.asarray(evidence + self.weights * self.foreground_odds)

    @cached_property
    def weights(self) -> Floats:
        return np.array([contrast.foreground_weight for contrast in self.contrasts])

    @cached_property
    def llr(self) -> float:
        return float(self.llrs.sum()) + tree_prior(len(self.contrasts))

    @property
    def nonroot_llr(self) -> float:
        """The evidence for subgroups: what shuffling within columns takes away."""
        return float(self.llrs[1:].sum())

    def without_patterns(self, nodes: Iterable[int]) -> "Fit":
        contrasts = self.contrasts.copy()
        for node in nodes:
            contrasts[node] = contrasts[node].without_patterns()
        return replace(self, contrasts=contrasts)


class Scorer:
    """An alignment, its weights and the priors. It serves one thread at a time.

    A set of sequences is known by the sum of its members' random keys. Counts and contrasts are remembered by
    those, so that scoring an edit of a hierarchy costs only the contrasts that the edit changed.
    """

    def __init__(self, codes: Codes, weights: Floats | None = None, priors: Priors | None = None) -> None:
        """`codes` are those of `encode_rows`. `weights` are rounded to hundredths; by default, the original's."""
        self.codes = np.minimum(codes, BLANK, order="C")
        self.priors = priors or Priors()
        self.hundredths = np.rint(100 * (bpps_weights(codes) if weights is None else weights)).astype(np.int32)
        self.weights: Floats = self.hundredths.astype(float) * HUNDREDTH
        # The original draws this many random sequences. Their expected counts make the score deterministic.
        self.random = np.rint(100 * (1 + len(codes) // 3) * np.append(BACKGROUND, 0)).astype(np.int32)
        self._keys = np.random.default_rng(0).integers(1 << 64, size=len(codes), dtype=np.uint64)
        self._counts: dict[int, Counts] = {}
        self._contrasts: dict[tuple[int, int, bool], Contrast] = {}

    def count(self, rows: Indices) -> Counts:
        """The weighted residue counts of some sequences."""
        return count_residues(self.codes, rows, self.hundredths)

    def tally(self, hierarchy: Hierarchy) -> "Tally":
        if len(self._counts) * self.codes.shape[1] * (BLANK + 1) * 4 > MAX_CACHED_BYTES:
            self._counts.clear()
        own = np.zeros(len(hierarchy) + 1, np.uint64)
        np.add.at(own, hierarchy.nodes, self._keys)
        return Tally(self, hierarchy, own.tolist(), hierarchy.over_subtrees(own[:-1]).tolist(), self._counts)

    def fit(self, hierarchy: Hierarchy, rng: np.random.Generator | None = None) -> Fit:
        """Every node's best patterns or, given `rng`, patterns drawn from their posterior."""
        if len(self._contrasts) > MAX_CACHED_CONTRASTS:
            self._contrasts.clear()
        tally, known, contrasts = self.tally(hierarchy), {} if rng else self._contrasts, []
        for node, parent in enumerate(hierarchy.parents):
            key = (tally.keys[node], tally.keys[parent] if node else -1, not hierarchy.children[node])
            if key not in known:
                known[key] = self._contrast(tally, node, rng)
            contrasts.append(known[key])
        return Fit(hierarchy, contrasts, self.priors.foreground_odds(len(hierarchy)))

    def _contrast(self, tally: "Tally", node: int, rng: np.random.Generator | None) -> Contrast:
        foreground, priors = tally.within(node), self.priors
        if node == ROOT:
            background, prior = tally.own(REJECTED) + self.random, priors.root
        else:
            background = tally.within(tally.hierarchy.parents[node]) - foreground
            prior = priors.internal if tally.hierarchy.children[node] else priors.leaf
        contrast = fit_contrast(foreground, background, prior, priors.max_patterns, is_root=node == ROOT, rng=rng)
        # One sequence conserves every residue that it has, so it cannot show which of them matter.
        return contrast.without_patterns() if tally.hierarchy.subtree_sizes[node] == 1 else contrast


@dataclass(frozen=True)
class Tally:
    """The counts of a hierarchy's nodes, each worked out when it is first needed."""

    scorer: Scorer
    hierarchy: Hierarchy
    # The keys of each node's own sequences, the rejects last; and those of the subtrees.
    own_keys: list[int]
    keys: list[int]
    known: dict[int, Counts]

    def own(self, node: int) -> Counts:
        if self.own_keys[node] not in self.known:
            self.known[self.own_keys[node]] = self.scorer.count(self.hierarchy.own(node))
        return self.known[self.own_keys[node]]

    def within(self, top: int) -> Counts:
        if self.keys[top] not in self.known:
            for node in reversed(range(top, self.hierarchy.ends[top])):
                if self.keys[node] not in self.known:
                    below = (self.known[self.keys[child]] for child in self.hierarchy.children[node])
                    self.known[self.keys[node]] = sum(below, self.own(node))
        return self.known[self.keys[top]]
