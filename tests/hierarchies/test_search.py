"""Edits of hierarchies, and the search that makes them."""

import pickle

import numpy as np
import pytest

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


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (TREE, "0(1(2 3) 4(5 6 7) 8)"),
        (TREE.without(1), "01(2 3 4(5 6 7) 8)"),
        (TREE.without(1, heir=8), "0(18(2 3) 4(5 6 7))"),
        (TREE.collapsed(4), "0(1(2 3) 4567 8)"),
        (TREE.with_parent(1, 6), "0(4(5 6(1(2 3)) 7) 8)"),
        (TREE.with_node_above(5, 7), "0(1(2 3) 4((5 7) 6) 8)"),
        (TREE.with_leaves(8, np.array([0, 9])), "(1(2 3) 4(5 6 7) 8(09))"),
        (TREE.collapsed(0).grafted(TREE, 4, 0), "01238(4(5 6 7))"),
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


def test_a_remembered_fit_equals_a_fresh_one():
    case = plant()
    scorer = Scorer(case.codes)
    for tree in (case.truth, case.truth.without(1), case.truth.with_parent(2, 8), case.truth.collapsed(4)):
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
    monkeypatch.setattr(searcher, "improve", searcher.scorer.fit)
    found = searcher.recombine([case.truth.collapsed(1), case.truth.collapsed(4)]).hierarchy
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
