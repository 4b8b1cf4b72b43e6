"""`--method auto`: cuts a tree of the rows' identities clade by clade, wherever function probably changed.

Each fork gets the probability that its two clades differ in function. The clades that get the most pairs of rows
right in expectation are found exactly, by one pass up the tree. Those that share their specificity residues are then
joined.
"""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Flags, Floats, Indices
from famhouse.methods.sample import UNRELATED, Sample, draw_sample
from famhouse.methods.subgroups.forks import DISTANCE, Genomes, evidence
from famhouse.methods.subgroups.joining import joined
from famhouse.methods.trees import Tree, average_linkage

# The log-odds of a change of function are these times a fork's `evidence`. benchmarks/fit_subgroups.py gives them.
COEFFICIENTS = np.array([2.9, 5.0, 2.8, -2.5, 3.8, 7.0, 7.7, -1.9])


def find_subgroups(codes: Codes, seed: int = 0, genomes: Genomes = ()) -> Indices:
    """A label from 0 for each row of an alignment. The grouping does not depend on the rows' order."""
    sample = draw_sample(codes, seed)
    return cut(codes, sample, dendrogram(sample), genomes)[0]


def dendrogram(sample: Sample) -> Tree:
    """The tree by weighted average linkage, in which a much-sequenced clade counts no more than its sister.

    Its tips are numbered by their place in the sample.
    """
    return average_linkage(sample.distances, weighted=True)


def cut(codes: Codes, sample: Sample, tree: Tree, genomes: Genomes = ()) -> tuple[Indices, Flags]:
    """Each row's label, and whether it is a dropout.

    A dropout is a lone sequence beside other subgroups. Rows outside the sample that resemble nothing in it are
    dropouts too, and share a label.
    """
    labels = np.zeros(len(sample.rows), np.int64)
    if len(labels) > 1:
        odds = log_odds(evidence(codes, sample, tree, genomes))
        labels[tree.tips] = best_clades(tree.start, tree.stop, odds)
        labels = joined(codes, sample, labels, genomes)
    return placed(sample, labels)


def placed(sample: Sample, labels: Indices) -> tuple[Indices, Flags]:
    """Each row's label and whether it is a dropout, given the labels of the sample."""
    is_outlier, hosted = 1 - sample.identity > UNRELATED, labels[sample.host]
    is_shared = (np.bincount(labels) > 1) | (labels.max() == 0)
    is_shared[hosted[(sample.identity < 1) & ~is_outlier]] = True
    return np.where(is_outlier, labels.max() + 1, hosted), is_outlier | ~is_shared[hosted]


def log_odds(measures: Floats, coefficients: Floats = COEFFICIENTS) -> Floats:
    """For each fork, the log-odds that function changed there. It is certain between clades that seem unrelated."""
    return np.where(measures[:, DISTANCE] > UNRELATED, np.inf, measures @ coefficients)


@kernel
def best_clades(start: Indices, stop: Indices, odds: Floats) -> Indices:
    """A label for each tip of a binary tree in its order, given each fork's log-odds of a change of function.

    Two rows across a fork agree if nothing changed there, and then only as often as rows within its two clades do, by
    the geometric mean. Without that, two mixed clades would pass for one: they conserve little that could shift.
    Joining a fork's clades gains pairs x (agreement - 1/2). The chosen clades have the greatest total gain.
    """
    nodes, fork = len(start), len(odds)
    purity, whole, best = np.ones(nodes), np.zeros(nodes), np.zeros(nodes)
    for node in range(nodes - 1, -1, -1):
        if stop[node] - start[node] > 1:
            left, fork = node + 1, fork - 1
            a, b = stop[left] - start[left], stop[node] - stop[left]
            right = node + 2 * a
            agreement = np.sqrt(purity[left] * purity[right]) / (1 + np.exp(odds[fork]))
            purity[node] = (a * a * purity[left] + b * b * purity[right] + 2 * a * b * agreement) / (a + b) ** 2
            whole[node] = whole[left] + whole[right] + a * b * (agreement - 0.5)
            best[node] = max(whole[node], best[left] + best[right])
    labels, node, label = np.empty(stop[0], np.int64), 0, 0
    while node < nodes:
        if best[node] > whole[node]:
            node += 1
        else:
            labels[start[node] : stop[node]] = label
            node, label = node + 2 * (stop[node] - start[node]) - 1, label + 1
    return labels
