import gzip
import lzma
from random import Random

import pytest
from Bio import SCOP

from famhouse.errors import DataError, InputError, UsageError
from famhouse.formats.hierarchies.detect import READERS, kind_of
from famhouse.formats.hierarchies.hpt import write_hpt
from famhouse.formats.hierarchies.outline import Outline
from tests.samples import fasta, problems, rows, saved
from tests.support import DATA, SHARED, column, value, write

TABLE = "member\tpath\ttaxid\tphylum\n007\tk/AGC/Akt\t9606\tChordata\n7\tk/AGC\t-\t-\nc\tk/TK/Src\t562\tNA\n"
SEQUENCES = {"007": "MKLE", "7": "MKWLE", "c": "MLF"}
BPPS = DATA / "hierarchies/reference_run"


def parents(warehouse):
    return dict(rows(warehouse, "select node, parent from hierarchy_nodes"))


def members(warehouse):
    return dict(rows(warehouse, "select member, node from hierarchy_members"))


def outline_of(file):
    READERS[kind_of(file)](file, outline := Outline())
    return outline


def mma(sets):
    records = {
        name: "".join(f">{row} {{<Chordata(M)>}}\n{{(){text}()}}*\n" for row, text in held.items())
        for name, held in sets.items()
    }
    return "".join(f"[0_(1)={name}({len(held)}){{}}:\n{records[name]}_0].\n" for name, held in sets.items())


@pytest.mark.shared
@pytest.mark.parametrize(("name", "count", "nodes"), [("pi3kc", 8757, 22), ("gt8", 7710, 18), ("epk", 17976, 163)])
def test_curated_hierarchies(warehouse, name, count, nodes):
    warehouse.load("alignment", DATA / "hierarchies" / name / "alignment.a3m.xz", name=name)
    warehouse.load("hierarchy", DATA / "hierarchies" / name / "labels.tsv.xz", name=name, alignment=name)
    assert (len(members(warehouse)), len(parents(warehouse)), problems(warehouse)) == (count, nodes, [])


@pytest.mark.shared
@pytest.mark.parametrize(("name", "count"), [("astral95.fa.gz", 7329), ("astral40_2.06.fa.gz", 13760)])
def test_astral(warehouse, name, count):
    warehouse.load("hierarchy", DATA / "scop" / name, name="scop")
    with gzip.open(DATA / "scop" / name, "rt") as file:
        classes = dict(line[1:].split()[:2] for line in file if line[0] == ">")
    assert members(warehouse) == {domain: sccs.removesuffix(".0") for domain, sccs in classes.items()}
    assert value(warehouse, "select count(*) from alignment_rows where alignment = 'scop' and aligned is null") == count
    assert [parents(warehouse)[node] for node in ("a.1.1.2", "a.1.1", "a", "root")] == ["a.1.1", "a.1", "root", None]


@pytest.mark.shared
@pytest.mark.parametrize("pattern", ["*", "dir.*", "dir.cla*", "dir.[dh]*"])
def test_scop_directories(warehouse, pattern):
    folder = SHARED / "formats/scop"
    warehouse.load("hierarchy", *sorted(folder.glob(pattern)), name="scop")
    with (folder / "dir.cla.scop.txt_test").open() as file:
        assert members(warehouse) == {record.sid: record.sccs for record in SCOP.Cla.parse(file)}
    described = value(warehouse, "select description from hierarchy_nodes where node = 'a.1.1.2'")
    assert described == (None if pattern == "dir.cla*" else "Globins")
    assert rows(warehouse, "select scheme, alignment from hierarchies") == [
        ("scop", "scop" if pattern == "*" else None)
    ]


@pytest.mark.shared
def test_cath(warehouse):
    sequences, listing, names = sorted(DATA.glob("scop/cath*"))
    with gzip.open(listing, "rt") as file:
        listed = {words[0]: ".".join(words[1:5]) for words in map(str.split, file)}
    with gzip.open(sequences, "rt") as file:
        sequenced = {line.split("|")[2].split("/")[0] for line in file if line[0] == ">"}
    warehouse.load("hierarchy", listing, names, name="cath")
    assert members(warehouse) == listed
    warehouse.load("hierarchy", sequences, listing, names, name="cath", release="S20")
    assert members(warehouse) == {domain: listed[domain] for domain in sequenced & listed.keys()}
    assert value(warehouse, "select count(*) from alignment_rows") == 9894
    assert value(warehouse, "select description from hierarchy_nodes where node = '1.10'") == "Orthogonal Bundle"


@pytest.mark.shared
def test_a_run_of_bpps(warehouse):
    hpt, alignment, seeds, table = (BPPS / f"pi3kc2000.{ending}.xz" for ending in ("hpt", "mma", "sma", "assign.tsv"))
    warehouse.load("hierarchy", hpt, alignment, table, name="bpps")
    assigned = dict(line.split("\t")[:2] for line in lzma.decompress(table.read_bytes()).decode().splitlines()[1:])
    assert members(warehouse) == assigned
    tree = dict(sorted(parents(warehouse).items(), key=lambda item: int(item[0][3:])))
    assert write_hpt(tree, random=667) == lzma.decompress(hpt.read_bytes()).decode()
    warehouse.load("hierarchy", hpt, seeds, name="bpps", release="seeds")
    assert members(warehouse) == {node: node for node in tree}


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeffKinases, curated\r\n\r\n"
        + TABLE.replace("\t", ";").replace("member", "Member").replace("\n", "\r\n;;;\r\n"),
        TABLE.replace("\t", ",").replace("/", " > ").replace("9606", "9606.0"),
        TABLE.replace("/", ";").replace("member", "seq_id"),
    ],
)
def test_a_table_with_sequences(warehouse, tmp_path, text):
    warehouse.load("hierarchy", write(tmp_path / "t.tsv", text), fasta(tmp_path / "s.faa", SEQUENCES), name="k")
    assert parents(warehouse) == {"k": None, "AGC": "k", "Akt": "AGC", "TK": "k", "Src": "TK"}
    assert rows(warehouse, "select member, node, taxid, phylum from hierarchy_members order by 1") == [
        ("007", "Akt", 9606, "Chordata"),
        ("7", "AGC", None, None),
        ("c", "Src", 562, None),
    ]
    assert dict(rows(warehouse, "select member, sequence from alignment_rows where alignment = 'k'")) == SEQUENCES


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        (
            "member,path\na,x/other\nb,y/other\n",
            {"root": None, "x": "root", "y": "root", "x/other": "x", "y/other": "y"},
        ),
        ("member,path\na,x/x\n", {"x": None, "x/x": "x"}),
        ("member,path\na,root\nb,y\n", {"/": None, "root": "/", "y": "/"}),
        ("member,superfamily,family\na,s,f\nb,s,\n", {"s": None, "f": "s"}),
        ("member,sccs\na,b.2.3.0\n", {"root": None, "b": "root", "b.2": "b", "b.2.3": "b.2"}),
        ("member,node\na,x\nb,y\n", {"root": None, "x": "root", "y": "root"}),
    ],
)
def test_names_of_nodes(warehouse, tmp_path, text, tree):
    warehouse.load("hierarchy", write(tmp_path / "t.csv", text))
    assert parents(warehouse) == tree


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["hpt", "cdtrack", "nodes", "path"])
def test_round_trip(tmp_path, kind, seed):
    random = Random(seed)
    paths = [("cd00000",)]
    for number in range(1, random.randint(1, 30)):
        paths.append((*random.choice(paths), f"cd{number:05d}"))
    random.shuffle(paths)
    tree = {path[-1]: path[-2] if path[1:] else None for path in paths}
    text = {
        "hpt": write_hpt(tree),
        "cdtrack": "#Acc ShortName\n"
        + "".join(f"{n}  name 1 {p or 'N/A'} cd00000 2 1 1 01/17/13\n" for n, p in tree.items()),
        "nodes": "node,parent\n" + "".join(f"{node},{parent or ''}\n" for node, parent in tree.items()),
        "path": "member,path\n" + "".join(f"{path[-1]},{'/'.join(path)}\n" for path in paths),
    }[kind]
    outline = outline_of(saved(tmp_path / "file", text))
    nodes = outline.tree([*outline.declared.values(), *map(outline.path_of, outline.members.values())])
    assert {node.name: (node.parent, node.depth) for node in nodes.values()} == {
        path[-1]: (tree[path[-1]], len(path) - 1) for path in paths
    }


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("tops", "row"),
    [
        ("abg", "d{0}a_\t{0}\tA:\t{1}.{2}.{3}.{4}\t14\tcl=1,cf=2,px=14"),
        ("abg", "14\tpx\t{1}.{2}.{3}.{4}\td{0}a_\t{0} A:"),
        ("123", "{0}A00  {1}  {2}  {3}  {4}  1  1  1  1  1  59 1.000"),
        ("123", "{0}A00 v4_3_0 {1}.{2}.{3}.{4} 1-9:A"),
    ],
)
def test_round_trip_of_codes(tmp_path, tops, row, seed):
    random = Random(seed)
    codes = [(random.choice(tops), *(str(random.randint(1, 12)) for _ in range(3))) for _ in range(20)]
    text = "# a comment\n" + "".join(row.format(f"1{n:03d}", *code) + "\n" for n, code in enumerate(codes))
    found = [placement.place for placement in outline_of(saved(tmp_path / "file", text)).members.values()]
    assert found == [tuple(".".join(code[:depth]) for depth in (1, 2, 3, 4)) for code in codes]


def test_an_hpt_with_a_set_for_each_node(warehouse, tmp_path):
    hpt = write(tmp_path / "x.hpt", write_hpt({"Top": None, "A": "Top", "B": "Top", "Empty": "B"}))
    sets = {
        "Top": {"t": "MKL", "a": "M-L"},
        "A": {"consensus": "MKL", "a": "M-L"},
        "B": {"b": "MKwF"},
        "Random": {"r": "WWW"},
    }
    warehouse.load("hierarchy", write(tmp_path / "x_new.mma", mma(sets)), hpt, name="x")
    assert members(warehouse) == {"t": "Top", "a": "A", "b": "B"}
    assert parents(warehouse)["Empty"] == "B"
    assert column(warehouse, "select distinct phylum from hierarchy_members") == ["Chordata"]
    assert column(warehouse, "select aligned from alignment_rows order by ordinal") == ["MKL", "M-L", "MKF", "WWW"]
    assert problems(warehouse) == [("consensus, left out", "consensus"), ("sequence in no node", "r")]
    warehouse.load("hierarchy", write(tmp_path / "x.mma", mma({"all": {"t": "MKL"}})), hpt, name="x", release="2")
    assert members(warehouse) == {"t": "Top"}
    assert problems(warehouse) == [("row in no node's set, put at the root", "t")]


def test_cdd(warehouse, tmp_path):
    track = "cd00001 Top 1 N/A cd00001 1 1\ncd00002 Old 2 N/A cd00002 1 0\ncd00002 Low 2 cd00001 cd00001 2 1\n"
    files = [
        write(tmp_path / "cdtrack.txt", track + "cd00009 Apart 9 cd00009 cd00009 1 1\n"),
        fasta(tmp_path / "cd00001.FASTA", {"lcl|consensus": "MK-L", "gi|1": "MKwL", "gi|2": "ME-L"}),
        fasta(tmp_path / "cd00002.FASTA", {"gi|2": "mEL", "gi|3": "-EF"}),
    ]
    warehouse.load("hierarchy", *files, name="cdd")
    assert rows(warehouse, "select node, description from hierarchy_nodes order by depth") == [
        ("cd00001", "Top"),
        ("cd00002", "Low"),
    ]
    assert members(warehouse) == {"gi|1": "cd00001", "gi|2": "cd00002", "gi|3": "cd00002"}
    assert column(warehouse, "select distinct aligned from alignment_rows") == [None]


def test_members_and_rows_that_lack_each_other(warehouse, tmp_path):
    table, sequences = write(tmp_path / "t.tsv", TABLE), fasta(tmp_path / "s.faa", {"7": "MKLE", "z": "MKF"})
    warehouse.load("hierarchy", table, sequences, name="k")
    assert members(warehouse) == {"7": "AGC"}
    assert [detail for _, detail in problems(warehouse)] == ["007", "c", "z"]
    with pytest.raises(UsageError, match="no alignment 'kk'"):
        warehouse.load("hierarchy", table, name="j", alignment="kk")
    with pytest.raises(InputError, match="line 2: no member, such as '007', is among"):
        warehouse.load("hierarchy", table, fasta(tmp_path / "s.faa", {"z": "MKF"}), name="j")
    with pytest.raises(UsageError, match="alignment:k and hierarchy:k would both give the alignment 'k'"):
        warehouse.load("alignment", sequences, name="k")


def test_releases(warehouse, tmp_path):
    sequences = fasta(tmp_path / "s.faa", SEQUENCES)
    warehouse.load("hierarchy", write(tmp_path / "v1.tsv", TABLE), sequences, release="1")
    later = write(tmp_path / "v2.tsv", TABLE.replace("TK/Src", "CK1"))
    with pytest.raises(UsageError, match="another release of hierarchy:v1"):
        warehouse.load("hierarchy", later, sequences)
    with pytest.raises(DataError, match="--release"):
        warehouse.load("hierarchy", later, sequences, name="v1")
    warehouse.load("hierarchy", later, sequences, name="v1", release="2")
    assert parents(warehouse) == {"k": None, "AGC": "k", "Akt": "AGC", "CK1": "k"}
    assert warehouse.sql("select node from hierarchy_members where member = 'c'", at="1").rows() == [("Src",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("member,path\na,x/y\na,x/z\n", "line 3: a is in x/z here, but in x/y at line 2"),
        ("member,path\na,\n", "line 2: this row has no path"),
        ("member,path,taxid\na,x,human\n", "line 2: the taxid 'human'"),
        ("member,path\n", "no members"),
        ("member,path\na," + "x/" * 1001, "line 2: .*at most 1,000 levels"),
        ("node,parent\na,b\nb,a\n", "line 2: .*cycle"),
        ("node,parent\na,b\n", "line 2: b, the parent of a, is not listed"),
        ("HyperParTition:\n!!!\n+-- 1.A?\n++- 2.B!\n", "2 nodes have 3 contrasts"),
        ("HyperParTition:\n!!!!\n+--o 1.A?\n++-- 2.B?\n+-+- 3.C?\n++++ 4.D!\n", "line 6: .*not a tree"),
        ("HyperParTition:\n!!\n+- 1.A?\n++ 2.", "line 4: a row of 2 marks"),
        (">d1 a.1.1.1 x\nMKL\n>d2 x\nMKL\n", "line 3: d2 has no class"),
        ("d1\t1abc\tA:\ta.1.1.2\t1\tcl=1,px=1\nd2\t1abc\tA:\ta.1", "line 2: this is not a row of SCOP's dir.cla"),
        (">a\nMKL\n", "nothing here says which node"),
        ("0\t-\t46456\n", "add SCOP's dir.cla"),
        ("HMMER3/f\n", "--hmms"),
        ("a\tb\n", "not a table with the columns member and path"),
    ],
)
def test_faults(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        warehouse.load("hierarchy", write(tmp_path / "file", text))
