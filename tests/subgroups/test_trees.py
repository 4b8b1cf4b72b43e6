from io import StringIO

import numpy as np
import pytest
from Bio import Phylo

from famhouse.formats.newick import write_newick
from famhouse.methods.trees import Tree
from tests.subgroups.planted import phylogeny, random_nesting


def clades(tree):
    return {frozenset(tree.tips[start:stop].tolist()) for start, stop in zip(tree.start, tree.stop, strict=True)}


def depths(tree):
    return tree.over_ancestors(tree.lengths)[tree.is_tip][np.argsort(tree.tips)]


@pytest.mark.parametrize("seed", range(20))
def test_the_midpoint_is_biopythons_wherever_the_root_was(seed):
    random = np.random.default_rng(seed)
    tree = phylogeny(random_nesting(random, random.integers(3, 30)), random)
    ours = tree.rooted_at_midpoint()

    newick = write_newick(tree.parents, [str(row) if row >= 0 else None for row in tree.rows], tree.lengths)
    theirs = Phylo.read(StringIO(newick), "newick")
    tips = sorted(theirs.get_terminals(), key=lambda tip: int(tip.name))
    distances = np.array([[theirs.distance(a, b) for b in tips] for a in tips])
    # A tip is as far from the midpoint as its farthest tip, less the radius.
    assert depths(ours) == pytest.approx(distances.max(axis=1) - distances.max() / 2)

    elsewhere = random.choice(np.flatnonzero(~tree.is_tip))
    moved = Tree.of(tree.parents, tree.lengths.tolist(), tree.rows.tolist(), elsewhere)
    assert clades(moved.rooted_at_midpoint()) == clades(ours)


def test_a_midpoint_on_a_node_adds_no_level():
    assert clades(phylogeny([0, 1, [2, 3]]).rooted_at_midpoint()) > {frozenset({0, 1}), frozenset({2, 3})}
    assert phylogeny([0, 1, 2]).rooted_at_midpoint().parents == (-1, 0, 0, 0)


def test_lone_children_are_no_level():
    tree = phylogeny([[[[0], 1]], 2])
    assert tree.parents == (-1, 0, 1, 1, 0)
    assert depths(tree).tolist() == [4, 3, 1]


def test_guests_and_pruning():
    tree = phylogeny([[0, 1], 2]).with_attached(np.array([0, 1, 2, 2, 0]))
    assert {clade for clade in clades(tree) if 1 < len(clade) < 5} == set(map(frozenset, [{0, 4}, {0, 1, 4}, {2, 3}]))
    assert depths(tree.pruned(np.array([1, 3, 4]))).tolist() == [2, 1, 2]
