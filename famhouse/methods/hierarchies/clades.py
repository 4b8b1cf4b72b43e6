"""Offers many nested clades as nodes, and chooses those that score best together, by dynamic programming.

A node's subLLR depends only on its own subtree and on its parent's. So given a tree of candidates, the best choice
below a clade depends only on the nearest chosen clade above it and on that one's depth. One pass up the tree thus
tries every way to insert, delete, split, fuse and collapse nodes, at a cost in proportion to the candidates.
"""

import numpy as np

from famhouse.methods.arrays import Codes, Counts, Flags, Floats, Indices
from famhouse.methods.counts import BLANK, HUNDREDTH
from famhouse.methods.hierarchies.hierarchy import ROOT, Hierarchy
from famhouse.methods.hierarchies.likelihood import evidence_below
from famhouse.methods.hierarchies.moves import Limits
from famhouse.methods.hierarchies.priors import node_cost, residue_sets
from famhouse.methods.hierarchies.scorer import MAX_CACHED_CONTRASTS, Scorer
from famhouse.methods.sample import draw_sample
from famhouse.methods.trees import Tree, average_linkage

# All chosen by hand. A node's own sequences are joined through a sample: so many for each leaf that they could fill.
SAMPLED_PER_LEAF, MIN_SAMPLE, MAX_SAMPLE = 16, 400, 1500
# A clade that holds more of the last candidate above it is too like that one to try.
MAX_SHARE = 0.9
# The standard deviation of the log weights of columns, by which searches differ in how they join siblings.
COLUMN_NOISE = 0.3


class Clades:
    """Rearranges hierarchies of one alignment, and remembers the evidence of each clade within another."""

    def __init__(self, scorer: Scorer, limits: Limits, rng: np.random.Generator) -> None:
        self.scorer, self.limits, self.rng = scorer, limits, rng
        # With more candidates than a few for each node allowed, the smallest could not be chosen anyway.
        self._least = max(limits.members, len(scorer.codes) // (2 * max(limits.nodes, Limits.nodes)))
        self._evidence: dict[tuple[int, int], float] = {}

    def forbid(self, hierarchy: Hierarchy, nodes: list[int]) -> None:
        """Never again choose these nodes under the parents that they have there."""
        keys = self.scorer.tally(hierarchy).keys
        self._evidence |= {(keys[node], keys[hierarchy.parents[node]]): -np.inf for node in nodes}

    def best_among(self, candidates: Hierarchy) -> Hierarchy:
        """The hierarchy of the best choice of nodes.

        Each node lowers the prior odds of all the others. That is charged as a cost for each, which is worked
        out from the last choice, and raised while there are too many.
        """
        evidence, weights = self._evidence_by_ancestor(candidates)
        is_kept, surcharge = np.arange(len(candidates)) % 3 == 0, 0.0
        for turn in range(100):
            nodes = int(is_kept.sum())
            if turn >= 3 and nodes <= self.limits.nodes:
                break
            surcharge = 1.25 * surcharge + 10 if turn >= 3 else 0.0
            odds = self.scorer.priors.foreground_odds(max(2, min(nodes, self.limits.nodes)))[-1]
            cost = node_cost(weights[is_kept][1:]) + surcharge
            gains = []
            for each, weight, least in zip(evidence, weights, self.limits.least_llrs(weights), strict=True):
                llrs = each + weight * odds
                gains.append(np.where(llrs > least, llrs - cost, -np.inf))
            is_kept = best_choice(candidates, gains, self.limits.depth)
        return candidates.keeping(is_kept)

    def candidates(self, hierarchy: Hierarchy) -> Hierarchy:
        """A hierarchy's nodes, with unions of its siblings between them and clades of their own sequences below."""
        tally, parents, nodes = self.scorer.tally(hierarchy), list(hierarchy.parents), hierarchy.nodes.copy()

        def hang(tree: Tree, top: int, tips: list[int] | None = None) -> Indices:
            """Add a tree below `top`, with new nodes for its tips unless they are given. Returns those, by row."""
            numbers = [top]
            for parent, row in zip(tree.parents[1:], tree.rows[1:].tolist(), strict=True):
                numbers.append(tips[row] if tips and row >= 0 else len(parents))
                parents.extend([top] * (numbers[-1] == len(parents)))
                parents[numbers[-1]] = numbers[parent]
            return np.array(numbers)[tree.is_tip][np.argsort(tree.tips)]

        for node, children in enumerate(hierarchy.children):
            rows, parts, counts = hierarchy.own(node), list(children), [tally.within(each) for each in children]
            if children and len(rows):
                nodes[rows] = len(parents)
                parts, counts = [*parts, len(parents)], [*counts, tally.own(node)]
                parents.append(node)
            if len(parts) > 2:
                hang(_tree_of_groups(counts, self.rng), node, parts)
            if len(rows) > self._least:
                tree, tips = _tree_of_rows(self.scorer.codes[rows], len(rows) // self._least, self.rng)
                nodes[rows] = hang(tree, int(nodes[rows[0]]))[tips]
        candidates = Hierarchy.ordered(parents, nodes)

        present, keys = set(tally.keys), self.scorer.tally(candidates).keys
        sizes, is_kept = candidates.subtree_sizes.tolist(), np.zeros(len(candidates), np.bool_)
        above = sizes.copy()
        for node, parent in enumerate(candidates.parents[1:], 1):
            is_new = self._least <= sizes[node] <= MAX_SHARE * above[parent]
            is_kept[node] = is_new or (keys[node] in present and self.limits.members <= sizes[node] < above[parent])
            above[node] = sizes[node] if is_kept[node] else above[parent]
        return candidates.keeping(is_kept)

    def _evidence_by_ancestor(self, candidates: Hierarchy) -> tuple[list[Floats], Floats]:
        """For each candidate, its evidence within each of its ancestors from the root down; and its weight."""
        scorer, priors, known = self.scorer, self.scorer.priors, self._evidence
        if len(known) > 100 * MAX_CACHED_CONTRASTS:
            known.clear()
        keys, order = scorer.tally(candidates).keys, np.argsort(candidates.nodes, kind="stable")
        starts = np.searchsorted(candidates.nodes[order], np.arange(len(candidates) + 1))
        # The counts and the keys of the clades on the way down to the present one.
        path, path_keys = np.zeros((max(candidates.depths) + 1, scorer.codes.shape[1], BLANK + 1), np.int32), [0]
        evidence, weights = [], np.zeros(len(candidates))
        for node, depth in enumerate(candidates.depths):
            path[depth] = scorer.count(order[starts[node] : starts[candidates.ends[node]]])
            path_keys[depth:], weights[node] = [keys[node]], path[depth, 0].sum() * HUNDREDTH
            pairs = [(keys[node], key) for key in path_keys[:depth]]
            if new := [place for place, pair in enumerate(pairs) if pair not in known]:
                sets = residue_sets(priors.internal if candidates.children[node] else priors.leaf).tables
                found = evidence_below(path[depth], path[new], sets, priors.max_patterns, self.limits.patterns)
                known.update(zip((pairs[place] for place in new), found.tolist(), strict=True))
            evidence.append(np.array([known[pair] for pair in pairs]))
        return evidence, weights


def best_choice(candidates: Hierarchy, gains: list[Floats], max_depth: int) -> Flags:
    """Which candidates give the greatest total, if node h gains `gains[h][a]` as a child of its ancestor at depth a."""
    # By node, nearest chosen ancestor and that one's depth among the chosen: the best total of the node's children.
    below = [np.zeros((depth + 1, max_depth + 1)) for depth in candidates.depths]
    is_chosen = {}
    for node in range(len(candidates) - 1, ROOT, -1):
        with_it = np.full_like(below[node][:-1], -np.inf)
        with_it[:, :-1] = gains[node][:, None] + below[node][-1, 1:]
        is_chosen[node] = with_it > below[node][:-1]
        below[candidates.parents[node]] += np.maximum(with_it, below[node][:-1])
    states, is_kept = [(0, 0)], np.ones(len(candidates), np.bool_)
    for node, parent in enumerate(candidates.parents[1:], 1):
        is_kept[node] = is_chosen[node][states[parent]]
        states.append((candidates.depths[node], states[parent][1] + 1) if is_kept[node] else states[parent])
    return is_kept


def _tree_of_rows(codes: Codes, leaves: int, rng: np.random.Generator) -> tuple[Tree, Indices]:
    """The tree of a sample of some rows, and each row's tip."""
    sample = draw_sample(codes, int(rng.integers(1 << 32)), min(max(SAMPLED_PER_LEAF * leaves, MIN_SAMPLE), MAX_SAMPLE))
    return average_linkage(sample.distances, weighted=bool(rng.integers(2))), sample.host


def _tree_of_groups(counts: list[Counts], rng: np.random.Generator) -> Tree:
    """Groups joined by the residues that they both conserve, each weighted by -ln of its frequency in them all."""
    residues = np.stack(counts)[:, :, :BLANK].astype(np.float32)
    overall = residues.sum(axis=0) + 1 / HUNDREDTH
    rarity = np.log(overall.sum(axis=1, keepdims=True) / overall) * rng.lognormal(0, COLUMN_NOISE, (len(overall), 1))
    shares = residues / np.array([each[0].sum() for each in counts], np.float32)[:, None, None]
    marks = (shares**2 * np.sqrt(rarity, dtype=np.float32)).reshape(len(counts), -1).astype(float)
    # Rounded, so that the tree does not depend on how the product is spread over threads.
    similarity = (marks @ marks.T).round(6)
    return average_linkage(similarity.max() - similarity)
