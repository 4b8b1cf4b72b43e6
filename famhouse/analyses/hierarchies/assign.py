"""Finds the node at which each sequence adds most to the LLR, while patterns and rates stay fixed."""

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.hierarchies.contrast import BACKGROUND, FOREGROUND
from famhouse.analyses.hierarchies.hierarchy import REJECTED, ROOT, Hierarchy
from famhouse.analyses.hierarchies.profiles import BLANK, Codes, Indices, in_blocks, profile_scores
from famhouse.analyses.hierarchies.scorer import Fit, Scorer
from famhouse.core.jit import kernel

Scores = NDArray[np.float32]


def best_nodes(
    scorer: Scorer, fit: Fit, rows: Indices | None = None, rng: np.random.Generator | None = None, heat: float = 1.0
) -> tuple[Indices, Indices]:
    """Those of `rows` (by default, all) that would rather be elsewhere, the keenest first, and their best nodes.

    Given `rng`, each node is drawn in proportion to exp(LLR / heat) instead.
    """
    current = fit.hierarchy.nodes
    # A node with no patterns takes no newcomers. Any would raise the LLR, just by being its children's background.
    closed = np.array([node for node, each in enumerate(fit.contrasts) if node and not len(each.columns)], int)
    closed_ends, found = np.array(fit.hierarchy.ends)[closed], []
    for block in in_blocks(np.arange(len(current)) if rows is None else rows, 2048):
        scores = node_scores(scorer, fit, block) * scorer.weights[block, None].astype(np.float32)
        is_outside = (current[block, None] < closed) | (current[block, None] >= closed_ends)
        scores[:, closed] = np.where(is_outside, -np.inf, scores[:, closed])
        if rng:
            scores -= heat * np.log(rng.standard_exponential(scores.shape, np.float32) + 1e-30)
        each, best = np.arange(len(block)), scores.argmax(axis=1)
        found.append((block, best, scores[each, best] - scores[each, current[block]]))
    movers, nodes, gains = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
    return movers[order], np.where(nodes[order] == len(fit.hierarchy), REJECTED, nodes[order])


def node_scores(scorer: Scorer, fit: Fit, rows: Indices, top: int = ROOT) -> Scores:
    """By row and node of a subtree: what a unit of the row's weight would add to the subtree's contrasts there.

    A last column is for being in the subtree's background: for the whole tree, in the reject node.
    """
    nodes = slice(top, fit.hierarchy.ends[top])
    contrasts = fit.contrasts[nodes]
    starts = np.cumsum([0, *(len(contrast.columns) for contrast in contrasts)])
    columns = np.concatenate([contrast.columns for contrast in contrasts])
    tables = np.concatenate([contrast.scores for contrast in contrasts])
    entry = (fit.foreground_odds[nodes] * (starts[1:] > starts[:-1])).astype(np.float32)
    if top == ROOT:
        # The root pays for entry by the residue, since its gaps do not count.
        tables[: starts[1], :BLANK, FOREGROUND] += entry[ROOT] / max(starts[1], 1)
        entry[ROOT] = 0
    scores = np.zeros((len(rows), len(contrasts) + 1), np.float32)
    parents = np.array(fit.hierarchy.parents[nodes]) - top
    _node_scores(scorer.codes, rows, parents, starts, columns, tables, entry, scores)
    return scores


@kernel
def _node_scores(
    codes: Codes,
    rows: Indices,
    parents: Indices,
    starts: Indices,
    columns: Indices,
    tables: Scores,
    entry: Scores,
    scores: Scores,
) -> None:
    """A sequence is in the foreground of the nodes on its path, and in the background of their other children."""
    count = len(parents)
    for i in range(len(rows)):
        row, score = codes[rows[i]], scores[i]
        for node in range(count):
            inside, outside = entry[node], np.float32(0)
            for j in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                code = row[np.uint64(columns[j])]
                inside += tables[j, code, FOREGROUND]
                outside += tables[j, code, BACKGROUND]
            if node:
                score[node] += inside - outside
                score[parents[node]] += outside
            else:
                score[0] += inside
                score[count] = outside
        for node in range(1, count):
            score[node] += score[parents[node]]


def by_nearest_profile(scorer: Scorer, hierarchy: Hierarchy, rounds: int = 3) -> Hierarchy:
    """Each sequence, rejects included, at the node whose own sequences it is most like over all columns.

    Patterns punish mismatches hard, so a node with many wrong labels has none to draw its true members back with.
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
