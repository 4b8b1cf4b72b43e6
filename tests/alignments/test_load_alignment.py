from random import Random

import pytest

from famhouse import Warehouse
from famhouse.errors import DataError, UsageError
from famhouse.loaders.alignments.tips import match_tips
from tests.samples import fasta, problems, protein, rows
from tests.support import CASES, DATA, column, expected, value, write

ROWS = {"a": "MK-LE", "b": "MKWLE", "c": "M--LF"}
PLACES = "select member, genome, protein, start, stop from member_proteins order by all"


@pytest.mark.shared
def test_enzymes(warehouse):
    for folder in sorted((DATA / "enzymes").iterdir()):
        warehouse.load("alignment", folder / "alignment.afa.xz", tree=folder / "tree.nwk", name=folder.name)
        labelled = [line.split("\t")[0] for line in (folder / "labels.tsv").read_text().splitlines()[1:]]
        for table in ("alignment_rows", "store.tree_nodes"):
            members = f"select member from {table} where alignment = $name and member is not null order by 1"
            assert column(warehouse, members, name=folder.name) == sorted(labelled)
    assert not problems(warehouse)


@pytest.mark.shared
def test_repeated_names_of_an_a3m_are_all_kept(warehouse):
    warehouse.load("alignment", *(DATA.parent / "formats/a3m").iterdir())
    assert column(warehouse, "select count(distinct member) from alignment_rows group by alignment order by 1") == [
        4,
        1024,
    ]
    assert len(problems(warehouse)) == 1024 - 1015


@pytest.mark.parametrize("case", ["truncated_names.aln", "truncated_names.phy"])
def test_names_cut_short(warehouse, case):
    warehouse.load("alignment", CASES / case)
    warehouse.load("proteome", CASES / "long_names.faa")
    right = expected(case)
    found = rows(
        warehouse,
        "select protein, length(aligned) from alignment_rows join member_proteins using (member) order by ordinal",
    )
    assert found == [(name, right["columns"]) for name in right["resolved"]]


@pytest.mark.parametrize(
    ("tips", "headers", "matched"),
    [
        (["b", "a"], ["a", "b"], [1, 0]),
        (["sp_P1_X_1-9", "sp_P1_X_11-19"], ["sp|P1|X/11-19", "sp|P1|X/1-9"], [1, 0]),
        (["a_big_one", "b"], ["a big one", "b small one"], [0, 1]),
        (["P2", "P1"], ["sp|P1|X", "tr|P2|Y"], [1, 0]),
        (["Exemplum_f", "Alterum_no"], ["Alterum_novum", "Exemplum_fictum"], [1, 0]),
        (["Exemplum_fictum", "Alterum_novum"], ["Alterum_no", "Exemplum_f"], [1, 0]),
        (["ctg4", "ctg40"], ["ctg40:1-9(+)", "ctg4:5-9(-)"], [1, 0]),
        (["seq1", "seq2"], ["seq12", "seq2"], [None, 1]),
        (["AB000001"], ["AB0000012", "AB0000013"], [None]),
        (["protein_001", "protein_0033"], ["protein_0012", "protein_0033"], [None, 1]),
        (["Exemplum_f", "Exemplum_f"], ["Exemplum_fictum_A", "Exemplum_fictum_B"], [None, None]),
    ],
)
def test_tips_match_rows(tips, headers, matched):
    names = {row: header.split()[0] for row, header in enumerate(headers)}
    found = match_tips(dict(enumerate(tips)), names, dict(enumerate(headers)))
    assert [found.get(tip) for tip in range(len(tips))] == matched


def test_a_tree_with_more_tips_is_pruned(warehouse, tmp_path):
    tree = write(tmp_path / "t.nwk", "((a:1,(b:1,out:1)50:2)90/80:1,c:4);\n(a,b,c);\n")
    warehouse.load("alignment", fasta(tmp_path / "x.afa", ROWS), tree=tree)
    assert rows(warehouse, "select node, parent, member, length, support from store.tree_nodes order by 1") == [
        (0, None, None, None, None),
        (1, 0, None, 1, [90, 80]),
        (2, 1, "a", 1, None),
        (3, 1, "b", 3, None),
        (4, 0, "c", 4, None),
    ]
    assert problems(warehouse) == [
        ("several trees, the first is used", "1 tree left out"),
        ("tip with no row, pruned", "out"),
    ]


def test_a_tree_of_other_rows_is_refused(warehouse, tmp_path):
    alignment = fasta(tmp_path / "x.afa", ROWS)
    with pytest.raises(DataError, match="1 of 3 tips, such as 'z', fit no row.*'c' have no tip"):
        warehouse.load("alignment", alignment, tree=write(tmp_path / "t.nwk", "(a,b,z);"))
    warehouse.load("alignment", alignment, tree=write(tmp_path / "t.nwk", "(a,b);"))
    assert problems(warehouse) == [("row with no tip in the tree", "c")]


def test_unaligned(warehouse, tmp_path):
    warehouse.load("alignment", files=[fasta(tmp_path / "x.faa", ROWS)], name="set", unaligned=True)
    found = rows(warehouse, "select alignment, aligned, sequence from alignment_rows order by ordinal")
    assert found == [("set", None, "MKLE"), ("set", None, "MKWLE"), ("set", None, "MLF")]


def test_releases(warehouse, tmp_path):
    first, second = fasta(tmp_path / "v1.afa", ROWS), fasta(tmp_path / "v2.afa", {"a": "MK-LE", "b": "MKWLE"})
    warehouse.load("alignment", first, name="x", tree=write(tmp_path / "t.nwk", "(a,b,c);"), release="1")
    with pytest.raises(DataError, match="--release"):
        warehouse.load("alignment", second, name="x")
    with pytest.raises(UsageError, match="another release of alignment:x.*--name x"):
        warehouse.load("alignment", second)
    warehouse.load("alignment", second, name="x", release="2")
    assert warehouse.load("alignment", second, name="x").unchanged == ["alignment:x"]
    assert column(warehouse, "select member from alignment_rows order by 1") == ["a", "b"]
    assert value(warehouse, "select count(*) from store.tree_nodes") == 0
    assert warehouse.sql("select count(*) from alignment_rows", at="1").rows() == [(3,)]
    with pytest.raises(UsageError, match="would both give the alignment 'x'"):
        warehouse.load("alignment", first, name="x", source="other")


def test_members_that_are_named_after_proteins(warehouse, tmp_path):
    random = Random(0)
    repeat, rest = protein(random, 40), protein(random, 60)
    warehouse.load("proteome", fasta(tmp_path / "g.faa", {"sp|P12345|X_ECOLI": repeat * 2 + rest, "short": "MKWLE"}))
    members = {
        "P12345/41-80": repeat,
        "X_ECOLI/85-90": rest[4:10],
        "sp|P12345|X_ECOLI": rest[:20] + rest[30:],
        "P12345/81-140": rest[2:20] + rest[30:50],
        "P12345": protein(random, 50),
        "unnamed_short_piece": rest[:29],
        "unnamed_piece": rest[:30],
        "unnamed_whole": "MKWLE",
    }
    warehouse.load("alignment", fasta(tmp_path / "x.faa", members))
    assert {member: (start, stop) for member, _, _, start, stop in rows(warehouse, PLACES)} == {
        "P12345/41-80": (41, 80),
        "X_ECOLI/85-90": (85, 90),
        "sp|P12345|X_ECOLI": (81, 140),
        "P12345/81-140": (81, 140),
        "unnamed_piece": (81, 110),
        "unnamed_whole": (1, 5),
    }


@pytest.mark.parametrize("seed", range(4))
def test_members_are_found_whatever_the_order_of_loading(tmp_path, seed):
    random = Random(seed)
    domains = [protein(random, random.randint(20, 120)) for _ in range(12)]

    def proteome():
        return {f"p{n}": "".join(random.choices(domains, k=random.randint(1, 3))) for n in random.sample(range(12), 9)}

    def pieces():
        cuts = [(text, random.randrange(len(text) - 10)) for text in random.choices(list(proteome().values()), k=60)]
        return {f"m{n}": text[at : at + random.choice([29, 30, 31, 77, 78, 200])] for n, (text, at) in enumerate(cuts)}

    warehouse, held = Warehouse(tmp_path / "warehouse"), {"proteome": {}, "alignment": {}}
    for step in range(8):
        kind, name = random.choice([("proteome", "g1"), ("proteome", "g2"), ("alignment", "x")])
        if name in held[kind] and random.random() < 0.3:
            warehouse.remove(source=f"{kind}:{name}")
            del held[kind][name]
        else:
            held[kind][name] = proteome() if kind == "proteome" else pieces()
            warehouse.load(kind, fasta(tmp_path / "new.faa", held[kind][name]), source=name, release=f"r{step}")
        assert rows(warehouse, PLACES) == sorted(
            (member, genome, name, whole.index(piece) + 1, whole.index(piece) + len(piece))
            for member, piece in held["alignment"].get("x", {}).items()
            for genome, proteins in held["proteome"].items()
            for name, whole in proteins.items()
            if piece == whole or (len(piece) >= 30 and piece in whole)
        )
