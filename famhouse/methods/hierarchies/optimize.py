"""Assigns sequences to the nodes of a given tree: the best assignment (LLR_MAP), and the posterior mean LLR."""

from collections.abc import Callable
from functools import partial

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Counts, Indices, Singles
from famhouse.methods.counts import BLANK, in_blocks, profile_scores
from famhouse.methods.hierarchies.contrast import BACKGROUND, FOREGROUND, GAPPED, MATCH, MISMATCH
from famhouse.methods.hierarchies.hierarchy import REJECTED, ROOT, Hierarchy
from famhouse.methods.hierarchies.scorer import Fit, Scorer

# The share of the LLR under which a gain is not worth another step.
SETTLED = 1e-5
# How many rows are scored side by side.
TILE = 256


def climb(
    fit: Fit, propose: Callable[[Fit], tuple[Indices, Indices]], score: Callable[[Hierarchy], Fit], steps: int = 100
) -> Fit:
    """Move sequences all at once for as long as the exact LLR rises. Where it does not, try a half, then a quarter.

    `propose` gives the sequences to move and their nodes, the greatest gains first.
    """
    for _ in range(steps):
        rows, nodes = propose(fit)
        trials = (
            score(fit.hierarchy.with_sequences(rows[:some], nodes[:some]))
            for some in (len(rows), len(rows) // 2, len(rows) // 4)
            if some
        )
        before, fit = fit, next((trial for trial in trials if trial.llr > fit.llr), fit)
        if fit.llr - before.llr <= SETTLED * abs(fit.llr):
            break
    return fit


def optimize(scorer: Scorer, labelled: Hierarchy) -> Fit:
    """The best fit found for a tree. It is never worse than that of the labels."""
    propose, score = partial(best_nodes, scorer), _pruning_fit(scorer, labelled)

    def best_third(fit: Fit) -> tuple[Indices, Indices]:
        rows, nodes = propose(fit)
        return rows[: (len(rows) + 2) // 3], nodes[: (len(rows) + 2) // 3]

    # At first failing nodes keep their patterns and lose only their worst members, which may be enough.
    labellings = labelled, by_nearest_profile(scorer, labelled)
    rough = [climb(scorer.fit(each), best_third, scorer.fit, steps=6).hierarchy for each in labellings]
    return max((climb(score(start), propose, score) for start in (labelled, *rough)), key=lambda fit: fit.llr)


def sample(scorer: Scorer, labelled: Hierarchy, fit: Fit, sweeps: int, rng: np.random.Generator) -> tuple[float, Fit]:
    """The mean LLR over sweeps that draw all nodes and then all patterns (the paper's Eq. 2), and the best fit met.

    The chain starts from `fit`. A further quarter as many sweeps come first, and are not counted.
    """
    best, llrs, score = fit, [], _pruning_fit(scorer, labelled, rng)
    for _ in range(sweeps // 4 + sweeps):
        fit = score(fit.hierarchy.with_sequences(*best_nodes(scorer, fit, rng=rng)))
        best = max(best, fit, key=lambda each: each.llr)
        llrs.append(fit.llr)
    return float(np.mean(llrs[-sweeps:])), best


def _pruning_fit(
    scorer: Scorer, labelled: Hierarchy, rng: np.random.Generator | None = None
) -> Callable[[Hierarchy], Fit]:
    """Fits a tree, leaving without patterns each node whose subLLR is negative.

    Among many sequences, some handful always shares patterns by chance. So a node with no positive subLLR as labelled
    must also keep a quarter of its size, and in any case from 10 to 50 members.
    """
    least = np.clip(labelled.subtree_sizes // 4, 10, 50) * (scorer.fit(labelled).llrs <= 0)

    def score(hierarchy: Hierarchy) -> Fit:
        fit = scorer.fit(hierarchy, rng)
        fails = (fit.llrs < 0) | (hierarchy.subtree_sizes < least)
        return fit.without_patterns(node for node in range(1, len(hierarchy)) if fails[node])

    return score


def best_nodes(scorer: Scorer, fit: Fit, rng: np.random.Generator | None = None) -> tuple[Indices, Indices]:
    """The sequences that score higher at another node, by falling gain, and those nodes.

    Given `rng`, each node is drawn in proportion to exp(LLR) instead.
    """
    current = fit.hierarchy.nodes
    # A node with no patterns takes no new members. Any would raise the LLR, just by being its children's background.
    closed = np.array([node for node, each in enumerate(fit.contrasts) if node and not len(each.columns)], int)
    closed_ends, found = np.array(fit.hierarchy.ends)[closed], []
    for block in in_blocks(np.arange(len(current)), 2048):
        scores = node_scores(scorer, fit, block) * scorer.weights[block, None].astype(np.float32)
        is_outside = (current[block, None] < closed) | (current[block, None] >= closed_ends)
        scores[:, closed] = np.where(is_outside, -np.inf, scores[:, closed])
        if rng:
            scores -= np.log(rng.standard_exponential(scores.shape, np.float32) + 1e-30)
        each, best = np.arange(len(block)), scores.argmax(axis=1)
        found.append((block, best, scores[each, best] - scores[each, current[block]]))
    movers, nodes, gains = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
    return movers[order], np.where(nodes[order] == len(fit.hierarchy), REJECTED, nodes[order])


def node_scores(scorer: Scorer, fit: Fit, rows: Indices, top: int = ROOT) -> Singles:
    """By row and node of a subtree: what a unit of the row's weight would add to the subtree's contrasts there.

    A last column is for being in the subtree's background: for the whole tree, in the reject node.
    """
    nodes = slice(top, fit.hierarchy.ends[top])
    contrasts = fit.contrasts[nodes]
    starts = np.cumsum([0, *(len(contrast.columns) for contrast in contrasts)])
    columns = np.concatenate([contrast.columns for contrast in contrasts])
    tables = np.concatenate([contrast.scores for contrast in contrasts])
    masks = np.concatenate([contrast.masks for contrast in contrasts])
    entry = (fit.foreground_odds[nodes] * (starts[1:] > starts[:-1])).astype(np.float32)
    if top == ROOT:
        # The root's prior odds are spread over its residues, since its gaps do not count.
        tables[: starts[1], :GAPPED, FOREGROUND] += entry[ROOT] / max(starts[1], 1)
        entry[ROOT] = 0
    scores = np.zeros((len(rows), len(contrasts) + 1), np.float32)
    parents = np.array(fit.hierarchy.parents[nodes]) - top
    _node_scores(scorer.codes, rows, parents, starts, columns, masks, tables, entry, scores)
    return scores


@kernel
def _node_scores(
    codes: Codes,
    rows: Indices,
    parents: Indices,
    starts: Indices,
    columns: Indices,
    masks: Counts,
    tables: Singles,
    entry: Singles,
    scores: Singles,
) -> None:
    """A sequence is in the foreground of the nodes on its path, and in the background of their other children."""
    count = len(parents)
    # Some rows at a time, turned so that the loops over them become SIMD.
    bits, sums = np.zeros((codes.shape[1], TILE), np.int32), np.empty((count + 1, TILE), np.float32)
    inside, outside = np.empty(TILE, np.float32), np.empty(TILE, np.float32)
    for first in range(0, len(rows), TILE):
        size = min(TILE, len(rows) - first)
        for i in range(size):
            row = codes[rows[first + i]]
            for column in range(len(row)):
                bits[column, i] = 1 << row[column]
        for node in range(count):
            inside[:], outside[:] = entry[node], 0
            for j in range(starts[node], starts[node + 1]):
                _add_outcomes(bits[columns[j]], masks[j], tables[j], FOREGROUND, inside)
                _add_outcomes(bits[columns[j]], masks[j], tables[j], BACKGROUND, outside)
            own, above = sums[node], sums[parents[node] if node else count]
            for i in range(TILE):
                own[i] = inside[i] - outside[i] if node else inside[i]
                above[i] = above[i] + outside[i] if node else outside[i]
        for node in range(1, count):
            own, above = sums[node], sums[parents[node]]
            for i in range(TILE):
                own[i] += above[i]
        for i in range(size):
            for node in range(count + 1):
                scores[first + i, node] = sums[node, i]


@kernel
def _add_outcomes(bits: Counts, mask: np.int32, scores: Singles, side: int, sums: Singles) -> None:
    match, mismatch, gap = scores[MATCH, side], scores[MISMATCH, side], scores[GAPPED, side]
    for i in range(len(sums)):
        sums[i] += match if np.int32(bits[i] & mask) else gap if bits[i] == np.int32(1 << BLANK) else mismatch


def by_nearest_profile(scorer: Scorer, hierarchy: Hierarchy, rounds: int = 3) -> Hierarchy:
    """Each sequence, rejects included, at the node whose own sequences it is most like over all columns.

    Mismatches cost so much that a node with many wrong labels has no patterns by which to regain its true members.
    """
    halves = [np.arange(first, len(hierarchy.nodes), 2) for first in (0, 1)]
    # Each half is judged by the other's profiles, since a sequence is always like a profile that it is part of.
    for rows, others in [halves, halves[::-1]] * rounds:
        places = hierarchy.nodes[others]
        if not len(held := np.unique(places[places != REJECTED])):
            continue
        counts = np.stack([scorer.count(others[places == node]) for node in held], axis=2)
        # A profile is half the whole family, so that chance differences in variable columns count for little.
        overall = counts.sum(axis=2, keepdims=True) + 1
        profiles = np.log(counts / counts[0].sum(axis=0) + overall / overall[0].sum())
        nearest = [profile_scores(scorer.codes, block, profiles).argmax(axis=1) for block in in_blocks(rows)]
        hierarchy = hierarchy.with_sequences(rows, held[np.concatenate(nearest)])
    return hierarchy
