import io
from itertools import combinations
from random import Random

import pytest
from Bio import Phylo

from famhouse.errors import InputError
from famhouse.formats.files import InputFile
from famhouse.formats.newick import Tree, read_newick, write_newick
from tests.samples import samples, saved
from tests.support import CASES, expected


def parsed(tmp_path, text):
    return next(read_newick(saved(tmp_path / "tree.nwk", text)))


def tip_names(tree):
    return [tree.labels[tip] for tip in tree.tips()]


def lineage(tree, node):
    return [] if node is None else [node, *lineage(tree, tree.parents[node])]


def random_tree(random, letters):
    tree = Tree()
    tree.add(None)
    for node in range(1, random.randint(2, 40)):
        tree.add(random.choice(lineage(tree, node - 1)))
        tree.lengths[node] = random.choice([None, 0.0, random.random(), random.random() * 1e-9])
        tree.labels[node] = "".join(random.choices(letters, k=random.randint(1, 6))) + str(node)
    return tree


@pytest.mark.parametrize(("path", "count", "details"), samples("newick"))
def test_other_projects_trees(path, count, details):
    tree, *others = read_newick(InputFile.of(path))
    assert 1 + len(others) == count
    assert len(tree.tips()) == int(details["first_tree_leaves"])
    assert len(tree.parents) - len(tree.tips()) == int(details["first_tree_internal"])
    assert sum(filter(None, tree.lengths)) == pytest.approx(float(details["first_tree_length"]), rel=1e-5)
    assert tip_names(tree)[0] == details["first_leaf"]


@pytest.mark.parametrize("case", ["support_slash.nwk", "quoted_labels.nwk", "multiline.nwk"])
def test_cases(case):
    (tree,), right = read_newick(InputFile.of(CASES / case)), expected(case)
    assert tip_names(tree) == right["leaves"]
    assert sum(filter(None, tree.lengths)) == pytest.approx(right["total_length"])
    inner = [node for node in range(1, len(tree.parents)) if node not in tree.tips()]
    if "support" in right:
        clades = [",".join(tree.labels[tip] for tip in tree.tips() if node in lineage(tree, tip)) for node in inner]
        assert dict(zip(clades, [tree.supports[node] for node in inner], strict=True)) == right["support"]
    if "internal_labels" in right:
        assert [tree.labels[node] for node in inner] == right["internal_labels"]


@pytest.mark.parametrize("seed", range(40))
def test_round_trip(tmp_path, seed):
    tree = random_tree(Random(seed), "ab_ |/'\"(),;:[]é")
    again = parsed(tmp_path, write_newick(tree.parents, tree.labels, tree.lengths))
    assert (again.parents, again.labels, again.lengths) == (tree.parents, tree.labels, tree.lengths)


@pytest.mark.parametrize("seed", range(10))
def test_biopython_reads_what_is_written(seed):
    tree = random_tree(Random(seed), "ab_|(),")
    theirs = Phylo.read(io.StringIO(write_newick([-1, *tree.parents[1:]], tree.labels, tree.lengths)), "newick")
    nodes = list(theirs.find_clades(order="preorder"))
    assert [(node.name, node.branch_length) for node in nodes] == list(zip(tree.labels, tree.lengths, strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_pruning_keeps_distances(seed):
    def distances(tree, names):
        above = {tree.labels[tip]: set(lineage(tree, tip)) for tip in tree.tips()}
        return [sum(tree.lengths[node] for node in above[a] ^ above[b]) for a, b in combinations(names, 2)]

    random = Random(seed)
    tree = random_tree(random, "ab")
    tree.lengths = [random.random() for _ in tree.parents]
    kept = sorted(random.sample(tree.tips(), (len(tree.tips()) + 1) // 2))
    pruned, names = tree.pruned(kept), [tree.labels[tip] for tip in kept]
    assert tip_names(pruned) == names
    assert all(pruned.parents.count(node) != 1 for node in range(len(pruned.parents)))
    assert distances(pruned, names) == pytest.approx(distances(tree, names))


def test_a_ladder_of_any_depth(tmp_path):
    text = "(" * 50_000 + "a" + "".join(f",t{number})" for number in range(50_000)) + ";\n"
    tree = parsed(tmp_path, text)
    assert len(tree.tips()) == 50_001
    assert write_newick(tree.parents, tree.labels) == text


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
    tree = parsed(tmp_path, f"((a,7){branch},c);")
    assert tree.supports == [None, support, None, None, None]
    assert tree.lengths[1] == 0.1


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
