"""The edits that a search tries at a node, and the limits that every node must meet."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from famhouse.methods.arrays import Counts, Flags, Floats, Indices
from famhouse.methods.counts import BLANK, HUNDREDTH, in_blocks, profile_scores
from famhouse.methods.hierarchies.contrast import fit_contrast
from famhouse.methods.hierarchies.hierarchy import REJECTED, ROOT, Hierarchy
from famhouse.methods.hierarchies.optimize import node_scores
from famhouse.methods.hierarchies.priors import node_cost
from famhouse.methods.hierarchies.scorer import Fit, Scorer

# How many seeds a new leaf is grown from, and how often each is refitted.
SEEDS, RESEEDINGS = 8, 4
# A sequence is drawn as a seed in proportion to exp(-cost / SEED_SCALE), the cost being in nats. Chosen by hand.
SEED_SCALE = 20
UNKNOWN_PHYLUM = -1


@dataclass(frozen=True)
class Limits:
    """The original program's search asks for 10 nats per unit of weight and a depth of 2; the rest is its own."""

    # Only sequences that fit a node's patterns count towards its members and phyla, so outliers do not count.
    members: int = 50
    patterns: int = 5
    # A node's subLLR must pass what a handful of sequences reach by chance, and so many nats for each of `members`,
    # and so many for each unit of its weight.
    nats: float = 30.0
    nats_per_member: float = 1.5
    nats_per_weight: float = 5.0
    # The most levels below the root, and the most nodes.
    depth: int = 4
    nodes: int = 500
    phyla: int = 0
    # The phylum of each sequence as a number, or UNKNOWN_PHYLUM. Needed only if `phyla` is set.
    phylum_of: Indices | None = None

    def least_llrs(self, weights: Floats) -> Floats:
        """The subLLR that a node of each weight must exceed."""
        return np.maximum(max(self.nats, self.nats_per_member * self.members), self.nats_per_weight * weights)

    def are_too_weak(self, fit: Fit) -> Flags:
        """For each node, whether it has too few nats or patterns."""
        patterns = np.array([len(contrast.columns) for contrast in fit.contrasts])
        return np.asarray((fit.llrs <= self.least_llrs(fit.weights)) | (patterns < self.patterns))

    def suffice(self, rows: Indices) -> bool:
        """Whether some sequences are enough for a node."""
        return self.needed(rows) <= len(rows)

    def allow(self, hierarchy: Hierarchy) -> bool:
        return len(hierarchy) <= self.nodes and max(hierarchy.depths) <= self.depth

    def needed(self, rows: Indices) -> int:
        """How many of some sequences, taken in order, make a node: more than there are, if all will not."""
        if not self.phyla or self.phylum_of is None:
            return self.members
        phyla, firsts = np.unique(self.phylum_of[rows], return_index=True)
        firsts = np.sort(firsts[phyla != UNKNOWN_PHYLUM])
        return max(self.members, 1 + int(firsts[self.phyla - 1] if len(firsts) >= self.phyla else len(rows)))


@dataclass(frozen=True)
class Moves:
    """New leaves grown from seeds, as in Neuwald's omcBPPS sampler, and grafts from other hierarchies."""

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
            for part in self._subgroup(rows, whole, self._move_costs(fit, node, rows), len(rows) - 1):
                yield tree.with_leaves(node, part)

    def graft_gains(self, fit: Fit, donor: Fit) -> Floats:
        """For each subtree of another hierarchy, how much more its sequences earn there than here.

        A sequence earns its share, by weight, of the subLLR of each node on its path, less what a node costs.
        """
        cost = node_cost(fit.weights[1:])

        def earnings(each: Fit) -> Floats:
            rates = np.append(0, (each.llrs - cost)[1:] / np.maximum(each.weights[1:], HUNDREDTH))
            on_path: Floats = np.append(each.hierarchy.over_ancestors(rates), 0)
            return on_path[each.hierarchy.nodes] * self.scorer.weights

        tree = donor.hierarchy
        return tree.over_subtrees(np.bincount(tree.nodes + 1, earnings(donor) - earnings(fit), len(tree) + 1)[1:])

    def grafts(self, fit: Fit, donor: Hierarchy, top: int) -> Iterator[Hierarchy]:
        """A subtree of another hierarchy, under each node that holds most of its sequences now."""
        tree = fit.hierarchy
        held = np.bincount(np.maximum(tree.nodes[donor.within(top)], ROOT), minlength=len(tree))
        for parent in np.flatnonzero(2 * tree.over_subtrees(held) > held.sum()).tolist():
            yield tree.grafted(donor, top, parent)

    def _move_costs(self, fit: Fit, node: int, rows: Indices) -> Floats:
        """What each sequence would give up, per unit of weight, to be in a new leaf below a node."""
        tree, entry = fit.hierarchy, self.scorer.priors.foreground_odds(len(fit.hierarchy) + 1)[-1]
        costs = np.zeros(len(tree.nodes))
        for child in tree.children[node]:
            for block in in_blocks(tree.within(child), 2048):
                scores = node_scores(self.scorer, fit, block, child)
                costs[block] = scores[np.arange(len(block)), tree.nodes[block] - child] - scores[:, REJECTED]
        return np.asarray(costs[rows] - entry)

    def _subgroup(self, pool: Indices, whole: Counts, costs: Floats, most: int) -> list[Indices]:
        """The best group found of at most `most` sequences, as a leaf under a node with counts `whole`; or none.

        A group starts as the sequences that share most of a seed's rare residues. Then, in turn, its patterns are
        fitted and it takes the sequences for which those outweigh their `costs`.
        """
        scorer, weights = self.scorer, self.scorer.weights[pool]
        best, best_gain, met = [], self.limits.nats, set()
        similarities = self._similarity_to_seeds(pool, whole, weights * np.exp((costs.min() - costs) / SEED_SCALE))
        # One group starts large, to find what several subgroups have in common.
        sizes = [self.limits.members] * (SEEDS - 1) + [max(most // 2, self.limits.members)]
        for similarity, size in zip(similarities, sizes, strict=True):
            chosen, last = _greatest(similarity, size), -np.inf
            for _ in range(RESEEDINGS):
                # Seeds often lead to the same group.
                if chosen.tobytes() in met:
                    break
                met.add(chosen.tobytes())
                counts = scorer.count(pool[chosen])
                contrast = fit_contrast(counts, whole - counts, scorer.priors.leaf, scorer.priors.max_patterns)
                if (gain := contrast.evidence - float(weights[chosen] @ costs[chosen])) <= last:
                    break
                last, preferences = gain, contrast.preferences(scorer.codes, pool)
                if gain > best_gain and self.limits.suffice(pool[chosen[preferences[chosen] > 0]]):
                    best, best_gain = [pool[chosen]], gain
                # Those that fit come first, since only they count towards the least size.
                gains = np.where(preferences > 0, preferences - costs, preferences - costs.max())
                chosen = _greatest(gains, min(max(int(np.count_nonzero(gains > 0)), self.limits.members), most))
        return best

    def _similarity_to_seeds(self, pool: Indices, whole: Counts, chances: Floats) -> Floats:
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
