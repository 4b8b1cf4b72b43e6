"""Edits of hierarchies, and the search that makes them."""

import pickle
from itertools import product

import numpy as np
import pytest

from famhouse.methods.hierarchies.clades import best_choice
from famhouse.methods.hierarchies.hierarchy import REJECTED, Hierarchy
from famhouse.methods.hierarchies.moves import Limits
from famhouse.methods.hierarchies.scorer import Scorer
from famhouse.methods.hierarchies.search import Restarts, Search
from tests.hierarchies import real
from tests.hierarchies.planted import PARENTS, plant, shuffled

# One sequence at each node, numbered as it is, and a reject.
TREE = Hierarchy(PARENTS, np.array([*range(9), REJECTED]))


def drawn(tree, node=0):
    """Each node's own sequences, then its children in brackets."""
    below = " ".join(sorted(drawn(tree, child) for child in tree.children[node]))
    return "".join(map(str, tree.own(node))) + (f"({below})" if below else "")


def collapsed(tree, top):
    return tree.keeping(~np.isin(np.arange(len(tree)), range(top + 1, tree.ends[top])))


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (TREE, "0(1(2 3) 4(5 6 7) 8)"),
        (TREE.without(1), "01(2 3 4(5 6 7) 8)"),
        (collapsed(TREE, 4), "0(1(2 3) 4567 8)"),
        (TREE.keeping(np.arange(9) % 2 == 1), "0468(12(3) 5 7)"),
        (TREE.without(2).flattened(), "0(12 3 4 5 6 7 8)"),
        (TREE.with_leaves(8, np.array([0, 9])), "(1(2 3) 4(5 6 7) 8(09))"),
        (collapsed(TREE, 0).grafted(TREE, 4, 0), "01238(4(5 6 7))"),
        (TREE.largest_first(), "0(1(2 3) 4(5 6 7) 8)"),
    ],
)
def test_edits(edited, expected):
    assert drawn(edited) == expected
    for node in range(len(edited)):
        below = [other for other in range(len(edited)) if node in lineage(edited, other)]
        assert below == list(range(node, edited.ends[node]))


def lineage(tree, node):
    return [node, *lineage(tree, tree.parents[node])] if node >= 0 else []


def search(codes, seed=0, weights=None, **limits):
    return Search(Scorer(codes, weights), Limits(**limits), np.random.default_rng(seed))


@pytest.mark.parametrize("seed", range(8))
def test_the_choice_of_nodes_is_the_best_of_all(seed):
    random = np.random.default_rng(seed)
    tree = Hierarchy.ordered(
        [-1, *(int(random.integers(max(0, node - 3), node)) for node in range(1, 10))], np.arange(10)
    )
    gains, max_depth = [random.normal(0.3, size=depth) for depth in tree.depths], 1 + seed % 3

    def total(is_kept):
        above = [[each for each in lineage(tree, node)[1:] if is_kept[each]] for node in np.flatnonzero(is_kept)[1:]]
        chosen = zip(np.flatnonzero(is_kept)[1:], above, strict=True)
        return sum(gains[node][tree.depths[path[0]]] if len(path) <= max_depth else -np.inf for node, path in chosen)

    best = max(total([True, *choice]) for choice in product([False, True], repeat=9))
    assert total(best_choice(tree, gains, max_depth)) == pytest.approx(best)


def test_leaves_under_the_wrong_parents_are_put_right():
    case = plant(per_node=16)
    searcher = search(case.codes, members=30)
    swapped = Hierarchy(PARENTS, np.array([0, 1, 5, 3, 4, 2, 6, 7, 8])[case.truth.nodes])
    assert searcher.scorer.fit(swapped).llr < searcher.scorer.fit(case.truth).llr <= searcher.outline(swapped).llr


def test_a_remembered_fit_equals_a_fresh_one():
    case = plant()
    scorer = Scorer(case.codes)
    for tree in (case.truth, case.truth.without(1), case.truth.flattened(), collapsed(case.truth, 4)):
        assert scorer.fit(tree).llrs.tolist() == Scorer(case.codes).fit(tree).llrs.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_planted_leaves_are_found_de_novo(seed):
    case = plant(seed, random=15)
    searcher = search(case.codes, seed, members=30)
    found = searcher.improve(Hierarchy.bare(len(case.codes)))
    assert found.llr >= searcher.scorer.fit(case.truth).llr
    # Sibling leaves may be a node and its only child, so it is the nodes' own members that are compared.
    for leaf in case.truth.leaves:
        rows = case.truth.own(leaf)
        place = np.bincount(found.hierarchy.nodes[rows] + 1).argmax() - 1
        assert len(np.intersect1d(rows, found.hierarchy.own(place))) >= 0.9 * max(60, found.hierarchy.sizes[place])
    assert (found.hierarchy.nodes[-15:] == REJECTED).all()


@pytest.mark.parametrize("members", [10, 50])
def test_shuffled_rows_are_one_node(members):
    codes = shuffled(plant().codes)
    assert len(search(codes, members=members).improve(Hierarchy.bare(len(codes))).hierarchy) == 1


def test_strays_do_not_fill_up_a_group_that_is_too_small_or_of_one_phylum():
    case = plant()
    rows, start = case.truth.own(8), Hierarchy.bare(len(case.codes))
    phyla = np.where(case.truth.nodes == 8, 0, np.arange(len(case.codes)) % 4)
    assert case.truth.overlaps(search(case.codes, members=55).improve(start).hierarchy)[8].max() > 0.9
    for limits in ({"members": 65}, {"members": 30, "phyla": 3, "phylum_of": phyla}):
        found = search(case.codes, **limits).improve(start).hierarchy
        assert len(found) > 1
        assert np.mean(found.nodes[rows] <= 0) > 0.9


def test_depth_and_size_are_bounded():
    codes = plant().codes
    start = Hierarchy.bare(len(codes))
    assert max(search(codes, members=30, depth=1).improve(start).hierarchy.depths) == 1
    assert len(search(codes, members=30, nodes=3).improve(start).hierarchy) == 3


def test_recombining_takes_the_best_subtree_of_each(monkeypatch):
    case = plant(per_node=16)
    searcher = search(case.codes, members=30)
    monkeypatch.setattr(searcher, "_polished", lambda fit: fit)
    found = searcher.recombine([collapsed(case.truth, 1), collapsed(case.truth, 4)]).hierarchy
    assert (case.truth.overlaps(found)[case.truth.leaves].max(axis=1) > 0.9).all()


def test_restarts_differ_and_survive_pickling():
    codes = plant().codes
    scorer = Scorer(codes)
    restarts = Restarts(codes, scorer.weights, scorer.priors, Limits(30), Hierarchy.bare(len(codes)), 0)
    assert restarts._searcher(1).rng.random() != restarts._searcher(2).rng.random()
    assert pickle.loads(pickle.dumps(restarts)).search(1).nodes.tolist() == restarts.search(1).nodes.tolist()


@pytest.mark.shared
def test_de_novo_passes_the_original_program():
    original = real.original()
    found = search(original.codes, weights=original.weights, depth=2, nats_per_weight=10).improve(Hierarchy.bare(2000))
    assert found.llr > 26_500
    assert found.hierarchy.sizes[found.hierarchy.leaves].min() >= 50
