"""The edits that a search tries at a node. Each is a hierarchy, for the search to judge."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from famhouse.analyses.hierarchies.assign import node_scores
from famhouse.analyses.hierarchies.contrast import fit_contrast
from famhouse.analyses.hierarchies.hierarchy import REJECTED, ROOT, Hierarchy
from famhouse.analyses.hierarchies.limits import Limits
from famhouse.analyses.hierarchies.profiles import BLANK, Counts, Floats, Indices, in_blocks, profile_scores
from famhouse.analyses.hierarchies.scorer import Fit, Scorer

# How many seeds a new leaf is grown from, and how often each is refitted.
SEEDS, RESEEDINGS = 8, 4
# How many of the most similar nodes a node may join.
KIN = 2
# A sequence whose node serves it better by this many nats is e times less likely to be a seed.
CONTENTMENT = 20


@dataclass(frozen=True)
class Moves:
    """The moves of Neuwald's omcBPPS sampler, and grafts from other hierarchies."""

    scorer: Scorer
    limits: Limits
    rng: np.random.Generator

    def growths(self, fit: Fit, node: int) -> Iterator[Hierarchy]:
        """Split a leaf in two, or add a leaf below a node. At the root, the rejects may join it."""
        tree, least = fit.hierarchy, self.limits.members
        tally = self.scorer.tally(tree)
        rows, whole = tree.within(node), tally.within(node)
        if node == ROOT:
            rows, whole = np.arange(len(tree.nodes)), whole + tally.own(REJECTED)
        if node in tree.leaves and len(rows) >= 2 * least:
            for part in self._subgroup(rows, whole, np.zeros(len(rows)), len(rows) - least):
                yield tree.with_leaves(tree.parents[node], part)
                yield tree.with_leaves(node, part, np.setdiff1d(rows, part))
                yield tree.with_leaves(node, part)
        elif len(rows) > least and tree.depths[node] < self.limits.depth:
            for part in self._subgroup(rows, whole, self._stakes(fit, node, rows), len(rows) - 1):
                yield tree.with_leaves(node, part)

    def regroupings(self, fit: Fit, node: int) -> Iterator[Hierarchy]:
        """Delete a node or all below it, or move it up; or fuse it with its kin, or hang it under, by or with them."""
        tree = fit.hierarchy
        if node == ROOT:
            return
        parent = tree.parents[node]
        yield tree.without(node)
        if tree.children[node]:
            yield tree.collapsed(node)
            if tree.sizes[node] >= self.limits.members:
                yield tree.with_leaves(node, tree.own(node))
        if parent != ROOT:
            yield tree.with_parent(node, tree.parents[parent])
        for other in self._kin(tree, node):
            yield tree.without(node, heir=other)
            yield tree.with_parent(node, other)
            yield tree.with_node_above(other, node)
            if tree.parents[other] != parent:
                yield tree.with_parent(node, tree.parents[other])

    def grafts(self, fit: Fit, donor: Hierarchy, top: int) -> Iterator[Hierarchy]:
        """A subtree of another hierarchy, under each node that holds most of its sequences now."""
        tree = fit.hierarchy
        held = np.bincount(np.maximum(tree.nodes[donor.within(top)], ROOT), minlength=len(tree))
        for parent in np.flatnonzero(2 * tree.over_subtrees(held) > held.sum()).tolist():
            yield tree.grafted(donor, top, parent)

    def _kin(self, tree: Hierarchy, node: int) -> list[int]:
        """The nodes, neither above nor below this one, that share most of what sets it apart from the family."""
        tally = self.scorer.tally(tree)
        own, family = tally.within(node), tally.within(ROOT)
        marks = own / own[0].sum() - family / family[0].sum()
        places = np.argsort(-marks.ravel(), kind="stable")[: len(marks)]

        def likeness(other: int) -> float:
            counts = tally.within(other)
            return float(counts.take(places) @ marks.take(places) / counts[0].sum())

        apart = [other for other in range(len(tree)) if tree.ends[other] <= node or other >= tree.ends[node]]
        return sorted(apart, key=likeness, reverse=True)[:KIN]

    def _stakes(self, fit: Fit, node: int, rows: Indices) -> Floats:
        """What each sequence would give up, per unit of weight, to be in a new leaf below a node."""
        tree, entry = fit.hierarchy, self.scorer.priors.foreground_odds(len(fit.hierarchy) + 1)[-1]
        stakes = np.zeros(len(tree.nodes))
        for child in tree.children[node]:
            for block in in_blocks(tree.within(child), 2048):
                scores = node_scores(self.scorer, fit, block, child)
                stakes[block] = scores[np.arange(len(block)), tree.nodes[block] - child] - scores[:, REJECTED]
        return np.asarray(stakes[rows] - entry)

    def _subgroup(self, pool: Indices, whole: Counts, stakes: Floats, most: int) -> list[Indices]:
        """The best group found of at most `most` sequences, as a leaf under a node with counts `whole`; or none.

        A group starts as the sequences that share most of a seed's rare residues. Then, in turn, its patterns are
        fitted and it takes the sequences for which those outweigh their `stakes`.
        """
        scorer, weights = self.scorer, self.scorer.weights[pool]
        best, best_gain, met = [], -np.inf, set()
        likenesses = self._likeness_to_seeds(pool, whole, weights * np.exp((stakes.min() - stakes) / CONTENTMENT))
        # One group starts large, to find what several subgroups have in common.
        sizes = [self.limits.members] * (SEEDS - 1) + [max(most // 2, self.limits.members)]
        for likeness, size in zip(likenesses, sizes, strict=True):
            chosen, last = _greatest(likeness, size), -np.inf
            for _ in range(RESEEDINGS):
                # Seeds often lead to the same group.
                if chosen.tobytes() in met:
                    break
                met.add(chosen.tobytes())
                counts = scorer.count(pool[chosen])
                contrast = fit_contrast(counts, whole - counts, scorer.priors.leaf, scorer.priors.max_patterns)
                if (gain := contrast.evidence - float(weights[chosen] @ stakes[chosen])) <= last:
                    break
                last, preferences = gain, contrast.preferences(scorer.codes, pool)
                if gain > best_gain and self.limits.suffice(pool[chosen[preferences[chosen] > 0]]):
                    best, best_gain = [pool[chosen]], gain
                # Those that fit come first, since only they count towards the least size.
                gains = np.where(preferences > 0, preferences - stakes, preferences - stakes.max())
                chosen = _greatest(gains, min(max(int(np.count_nonzero(gains > 0)), self.limits.members), most))
        return best

    def _likeness_to_seeds(self, pool: Indices, whole: Counts, chances: Floats) -> Floats:
        """By seed and sequence: the sum of -ln(frequency) over the residues that they share."""
        seeds = self.scorer.codes[self.rng.choice(pool, SEEDS, p=chances / chances.sum())].T
        columns, profiles = np.arange(len(whole))[:, None], np.zeros((*whole.shape, SEEDS), np.float32)
        profiles[columns, seeds, np.arange(SEEDS)] = np.log(whole[0].sum() / whole[columns, seeds]) * (seeds < BLANK)
        return profile_scores(self.scorer.codes, pool, profiles).T.astype(float)


def _greatest(values: Floats, number: int) -> Indices:
    """The places of the greatest values, in order of place. Of equal values, the first are taken."""
    least = np.partition(values, -number)[-number]
    is_taken = values > least
    is_taken[np.flatnonzero(values == least)[: number - np.count_nonzero(is_taken)]] = True
    return np.flatnonzero(is_taken)
