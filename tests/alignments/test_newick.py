import io
from itertools import combinations
from random import Random

import numpy as np
import pytest
from Bio import Phylo

from famhouse.errors import InputError
from famhouse.formats.files import InputFile
from famhouse.formats.newick import read_newick, write_newick
from famhouse.methods.trees import Tree
from tests.samples import samples, saved
from tests.support import CASES, expected


def parsed(tmp_path, text):
    return next(read_newick(saved(tmp_path / "tree.nwk", text)))


def tip_names(newick):
    return [newick.labels[tip] for tip in newick.tree.tips]


def lineage(parents, node):
    return [] if node < 0 else [node, *lineage(parents, parents[node])]


def random_tree(random, letters):
    parents, labels, lengths = [-1], [None], [np.nan]
    for node in range(1, random.randint(2, 40)):
        parents.append(random.choice(lineage(parents, node - 1)))
        lengths.append(random.choice([np.nan, 0.0, random.random(), random.random() * 1e-9]))
        labels.append("".join(random.choices(letters, k=random.randint(1, 6))) + str(node))
    return parents, labels, lengths


@pytest.mark.parametrize(("path", "count", "details"), samples("newick"))
def test_other_projects_trees(path, count, details):
    first, *others = read_newick(InputFile.of(path))
    assert 1 + len(others) == count
    assert len(first.tree.tips) == int(details["first_tree_leaves"])
    assert len(first.tree) - len(first.tree.tips) == int(details["first_tree_internal"])
    assert np.nansum(first.tree.lengths) == pytest.approx(float(details["first_tree_length"]), rel=1e-5)
    assert tip_names(first)[0] == details["first_leaf"]


@pytest.mark.parametrize("case", ["support_slash.nwk", "quoted_labels.nwk", "multiline.nwk"])
def test_cases(case):
    (newick,), right = read_newick(InputFile.of(CASES / case)), expected(case)
    assert tip_names(newick) == right["leaves"]
    assert np.nansum(newick.tree.lengths) == pytest.approx(right["total_length"])
    inner = np.flatnonzero(~newick.tree.is_tip)[1:]
    if "support" in right:
        clades = [",".join(newick.labels[tip] for tip in newick.tree.clade(node)) for node in inner]
        assert dict(zip(clades, [newick.supports[node] for node in inner], strict=True)) == right["support"]
    if "internal_labels" in right:
        assert [newick.labels[node] for node in inner] == right["internal_labels"]


@pytest.mark.parametrize("seed", range(40))
def test_round_trip(tmp_path, seed):
    parents, labels, lengths = random_tree(Random(seed), "ab_ |/'\"(),;:[]é")
    again = parsed(tmp_path, write_newick(parents, labels, lengths))
    assert (list(again.tree.parents), again.labels) == (parents, labels)
    np.testing.assert_array_equal(again.tree.lengths, lengths)


@pytest.mark.parametrize("seed", range(10))
def test_biopython_reads_what_is_written(seed):
    parents, labels, lengths = random_tree(Random(seed), "ab_|(),")
    nodes = list(Phylo.read(io.StringIO(write_newick(parents, labels, lengths)), "newick").find_clades())
    assert [node.name for node in nodes] == labels
    np.testing.assert_array_equal(np.array([node.branch_length for node in nodes], float), lengths)


@pytest.mark.parametrize("seed", range(20))
def test_pruning_keeps_distances(seed):
    def distances(tree, rows):
        above = {tree.rows[tip]: set(lineage(tree.parents, tip)) for tip in np.flatnonzero(tree.is_tip)}
        return [sum(tree.lengths[node] for node in above[a] ^ above[b]) for a, b in combinations(rows, 2)]

    random = Random(seed)
    parents = random_tree(random, "ab")[0]
    tree = Tree.as_given(parents, [random.random() for _ in parents])
    kept = sorted(random.sample(tree.tips.tolist(), (len(tree.tips) + 1) // 2))
    pruned = tree.pruned(kept)
    assert pruned.tips.tolist() == pruned.origins[pruned.is_tip].tolist() == kept
    assert all(len(children) != 1 for children in pruned.children)
    assert distances(pruned, kept) == pytest.approx(distances(tree, kept))


def test_a_ladder_of_any_depth(tmp_path):
    text = "(" * 50_000 + "a" + "".join(f",t{number})" for number in range(50_000)) + ";\n"
    newick = parsed(tmp_path, text)
    assert len(newick.tree.tips) == 50_001
    assert write_newick(newick.tree.parents, newick.labels) == text


@pytest.mark.parametrize(
    ("branch", "support"),
    [
        ("95:0.1", [95]),
        ("0:0.1", [0]),
        ("0.98/1/100:0.1", [0.98, 1, 100]),
        ("'96.0:g__Alpha':0.1", [96]),
        (":0.1[95]", [95]),
        (":0.1[&&NHX:S=human:B=95]", [95]),
        ("[&height=3,posterior=0.9]:0.1", [0.9]),
        (":[&rate=2]0.1", None),
        ("'[q1=0.5;pp1=0.9;pp2=0.1]':0.1", [0.9]),
        ("Node3/87:0.1", [87]),
        ("Node3:0.1", None),
    ],
)
def test_ways_of_writing_support(tmp_path, branch, support):
    newick = parsed(tmp_path, f"((a,7){branch},c);")
    assert newick.supports == [None, support, None, None, None]
    assert newick.tree.lengths[1] == 0.1


def test_nexus(tmp_path):
    text = "#NEXUS\nbegin trees;\n translate\n 1 a,\n 2 'b c',\n 3 d;\n tree one [&p=1] = [&U] ((1,2)3,3);\nend;\n"
    assert parsed(tmp_path, text).labels == [None, "3", "a", "b c", "d"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((a,b),\n(c,d", "line 2: the tree ends before its brackets close"),
        ("(a,b));", "outside every bracket"),
        ("((a,b)(c,d));", "a comma is missing"),
        ("(a:1,\nb:x);", "line 2: 'x' is not a branch length"),
        ("(ctg:1-5:0.1,b);", "a name with a colon needs quotation marks"),
        ("('a,b);", "never closed"),
        (">a\nMKV\n", "not a Newick tree"),
        ("<html><body>(gone)</body></html>", "web page"),
        ("", "empty"),
    ],
)
def test_faults(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        parsed(tmp_path, text)
