"""Our MCL against a dense one written from the definition, and against the mcl program."""

import subprocess

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_rand_score

from famhouse.methods import mcl
from famhouse.methods.graph import symmetric_graph


def random_edges(seed, nodes, groups, within=0.5, between=0.01):
    random = np.random.default_rng(seed)
    group = random.integers(groups, size=nodes)
    is_within = group[:, None] == group
    one, other = np.nonzero(
        random.random((nodes, nodes)) < np.where(is_within, within, between) * ~np.eye(nodes, dtype=bool)
    )
    weights = random.uniform(3, np.where(is_within[one, other], 200, 60))
    return one.astype(np.int32), other.astype(np.int32), weights.astype(np.float32)


def dense_mcl(nodes, one, other, weights, inflation):
    flow = np.zeros((nodes, nodes))
    np.maximum.at(flow, (one, other), weights)
    flow = np.maximum(flow, flow.T)
    np.fill_diagonal(flow, np.maximum(flow.max(axis=0), 1))
    for _ in range(100):
        flow /= flow.sum(axis=0)
        flow = (flow @ flow) ** inflation
    return connected_components(flow / flow.sum(axis=0) > 1e-3)[1]


@pytest.mark.parametrize("inflation", [1.4, 2, 6])
@pytest.mark.parametrize("seed", range(5))
def test_equals_the_definition(seed, inflation):
    edges = random_edges(seed, 100 + seed, 15)
    ours = mcl.markov_clusters(symmetric_graph(100 + seed, *edges), inflation)
    assert adjusted_rand_score(ours, dense_mcl(100 + seed, *edges, inflation)) == 1


def test_threads_and_pieces_make_no_difference(monkeypatch):
    graph = symmetric_graph(600, *random_edges(0, 600, 40))
    alone = mcl.markov_clusters(graph, 2)
    monkeypatch.setattr(mcl, "PIECE_ENTRIES", 500)
    assert np.array_equal(mcl.markov_clusters(graph, 2, threads=3), alone)


@pytest.mark.program("mcl")
@pytest.mark.parametrize(("nodes", "groups", "within"), [(800, 60, 0.3), (1250, 1, 0.9)])
def test_agrees_with_the_mcl_program(nodes, groups, within):
    """The second graph is one family with more members than pruning lets a column keep."""
    one, other, weights = edges = random_edges(1, nodes, groups, within, 0.004)
    text = "".join(f"{a}\t{b}\t{weight}\n" for a, b, weight in zip(one, other, weights, strict=True))
    found = subprocess.run(["mcl", "-", "--abc", "-I", "2", "-o", "-"], input=text, capture_output=True, text=True)
    theirs = -1 - np.arange(nodes)
    for label, line in enumerate(found.stdout.splitlines()):
        theirs[list(map(int, line.split()))] = label
    assert adjusted_rand_score(mcl.markov_clusters(symmetric_graph(nodes, *edges), 2), theirs) >= 0.99


def test_a_large_family_of_equal_weights_stays_whole():
    """Close relatives all reach the cap on weights, so every entry of their columns ties."""
    one, other = (side.astype(np.int32) for side in np.triu_indices(1300, 1))
    labels = mcl.markov_clusters(symmetric_graph(1300, one, other, np.full(len(one), 200, np.float32)), 2)
    assert len(set(labels)) == 1


def test_nodes_without_edges_are_singletons():
    none = np.zeros(0, np.int32)
    assert len(set(mcl.markov_clusters(symmetric_graph(3, none, none, np.zeros(0, np.float32)), 2))) == 3


@pytest.mark.parametrize("seed", range(5))
def test_a_node_with_copies_behaves_as_so_many_nodes(seed):
    one, other, weights = random_edges(seed, 60, 10, between=0.05)
    copies = np.random.default_rng(seed).integers(1, 6, 60)
    loops = np.flatnonzero(copies > 1).astype(np.int32)
    edges = np.append(one, loops), np.append(other, loops), np.append(weights, np.full(len(loops), 200, np.float32))
    small = np.zeros((60, 60))
    small[edges[:2]] = edges[2]
    original = np.repeat(np.arange(60), copies)
    large = small[np.ix_(original, original)]
    expected = dense_mcl(len(original), *np.nonzero(large), large[large > 0], 2)
    assert adjusted_rand_score(mcl.markov_clusters(symmetric_graph(60, *edges), 2, 1, copies)[original], expected) == 1
