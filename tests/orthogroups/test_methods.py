"""The kernels against SciPy, Biopython and brute force."""

from itertools import combinations

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.methods.graph import symmetric_graph
from famhouse.methods.orthology.core import accumulation
from famhouse.methods.orthology.linkage import Species, link
from famhouse.methods.search.scores import percent_identities


def linked(similarities, has, random):
    ones, others = random.permutation(np.argwhere(np.triu(similarities, 1))).T.astype(np.int32).copy()
    graph = symmetric_graph(len(has), ones, others, similarities[ones, others].astype(np.float32))
    species = Species(np.zeros((has.shape[1],) * 2), np.ones(has.shape[1]), np.inf)
    return link(graph, np.zeros_like(graph.values), has, species, np.zeros(0))


def sparse_similarities(random, count=40):
    return squareform(random.random(pairs := count * (count - 1) // 2) * (random.random(pairs) < 0.3))


@pytest.mark.parametrize("seed", range(10))
def test_with_nothing_refused_it_is_scipys_average_linkage(seed):
    random = np.random.default_rng(seed)
    similarities = sparse_similarities(random)
    distances = linked(similarities, np.eye(40, dtype=bool), random)[2]
    heights = linkage(1 - squareform(similarities), "average")[:, 2]
    assert np.sort(1 - np.exp(-distances)) == pytest.approx(heights[heights < 1], abs=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_refusals_are_those_of_a_plain_greedy_search(seed):
    random = np.random.default_rng(seed)
    similarities, genomes = sparse_similarities(random), random.integers(6, size=40)
    clusters = [[node] for node in range(40)]
    while allowed := [
        (mean, a, b)
        for a, b in combinations(clusters, 2)
        if not set(genomes[a]) & set(genomes[b]) and (mean := similarities[np.ix_(a, b)].mean())
    ]:
        _, a, b = max(allowed)
        clusters = [each for each in clusters if each not in (a, b)] + [a + b]
    labels = linked(similarities, np.eye(6, dtype=bool)[genomes], random)[0]
    assert {frozenset(np.flatnonzero(labels == label)) for label in labels} == set(map(frozenset, clusters))


def test_accumulation_is_the_mean_over_all_sets():
    present = np.random.default_rng(0).random((50, 6)) < 0.6
    pan, core = accumulation(np.bincount(present.sum(axis=1), minlength=7), np.arange(1, 7))
    for size in range(1, 7):
        sets = [present[:, list(each)] for each in combinations(range(6), size)]
        assert pan[size - 1] == pytest.approx(np.mean([each.any(axis=1).sum() for each in sets]))
        assert core[size - 1] == pytest.approx(np.mean([each.all(axis=1).sum() for each in sets]))


@pytest.mark.parametrize("seed", range(10))
def test_identity_is_biopythons(seed):
    random = np.random.default_rng(seed)
    one = random_codes(random, 200)
    other = np.delete(mutate(random, one, 0.3), np.arange(90, 90 + seed))
    sequences = [spell(one), spell(random_codes(random, 30 * seed)) + spell(other)]
    aligner = PairwiseAligner(mode="local", open_gap_score=-12, extend_gap_score=-1)
    aligner.substitution_matrix = substitution_matrices.load("BLOSUM62")
    best = aligner.align(*sequences)[0]
    expected = 100 * best.counts().identities / best.length
    assert percent_identities(sequences, np.array([[0, 1], [1, 0]])) == pytest.approx(expected, abs=1)
