from random import Random

import pytest

from famhouse.errors import InputError, UsageError
from famhouse.formats.clusters import read_clusters
from tests.samples import fasta, problems, rows, saved
from tests.support import write

ORTHOGROUPS = "Orthogroup\tg\th\nOG0\t007, 7\t7\nOG1\t\tb\n"
CLUSTERS = "select run, cluster, genome, protein from clusters order by all"


def listed(members, genome, mark):
    return mark.join(name for name in members if name[0] == genome)


def lines(groups, row, header=""):
    return header + "".join(row(f"OG{number}", members) + "\n" for number, members in enumerate(groups))


WRITERS = {
    "orthofinder": lambda groups: lines(
        groups, lambda c, m: f"{c}\t{listed(m, 'g', ', ')}\t{listed(m, 'h', ', ')}", "Orthogroup\tg\th\n"
    ),
    "hogs": lambda groups: lines(
        groups,
        lambda c, m: f"N0.{c}\tOG\tn1\t{listed(m, 'g', ', ')}\t{listed(m, 'h', ', ')}",
        "HOG\tOG\tGene Tree Parent Clade\tg\th\n",
    ),
    "spreadsheet": lambda groups: lines(
        groups, lambda c, m: f'{c},"{listed(m, "g", ", ")}","{listed(m, "h", ", ")}"\n,,', "Run 3\n\northogroup,g,h\n"
    ),
    "panaroo": lambda groups: lines(
        groups,
        lambda c, m: f"{c},,a protein,{listed(m, 'g', ';')},{listed(m, 'h', ';')}",
        "Gene,Non-unique Gene name,Annotation,g,h\n",
    ),
    "table": lambda groups: lines(
        groups, lambda c, m: "\n".join(f"{name[0]};{name};{c}" for name in m), "Genome;Protein;Cluster\n"
    ),
    "groups": lambda groups: lines(groups, lambda c, m: f"{c}: {' '.join(m)}"),
    "mcl": lambda groups: lines(groups, lambda c, m: "\t".join(m)),
    "mmseqs": lambda groups: lines(groups, lambda c, m: "\n".join(f"{m[0]}\t{name}" for name in m)),
    "pairs": lambda groups: lines(groups, lambda c, m: "\n".join(f'"{m[0]}";"{name}"' for name in m)),
    "from R": lambda groups: lines(
        groups, lambda c, m: f"9\t{listed(m, 'g', ', ')}\t{c}\t{listed(m, 'h', ', ')}", "\tg\tOrthogroup\th\n"
    ),
    "cd-hit": lambda groups: lines(
        groups, lambda c, m: f">Cluster {c[2:]}\n" + "\n".join(f"0\t9aa, >{name}... at 95%" for name in m)
    ),
}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", WRITERS)
def test_round_trip(tmp_path, kind, seed):
    random = Random(seed)
    groups = [
        [f"{random.choice('gh')}|{number}.{n}" for n in range(random.randint(1, 4))] for number in range(1 + seed)
    ]
    found = {}
    for _, cluster, name, genome in read_clusters(
        saved(tmp_path / "file", WRITERS[kind](groups).replace("\n", "\r\n"))
    ):
        found.setdefault(cluster, set()).add(name)
        assert genome == ("" if kind in ("groups", "mcl", "mmseqs", "pairs", "cd-hit") else name[0])
    assert list(found.values()) == list(map(set, groups))


def test_orthogroups_before_their_proteins_and_a_release(warehouse, tmp_path):
    warehouse.load("clusters", write(tmp_path / "v1.tsv", ORTHOGROUPS), name="og", release="1")
    warehouse.load(
        "proteome", fasta(tmp_path / "g.faa", {"007": "MKL", "7": "MKE"}), fasta(tmp_path / "h.faa", {"7": "MKF"})
    )
    assert rows(warehouse, CLUSTERS) == [("og", "OG0", "g", "007"), ("og", "OG0", "g", "7"), ("og", "OG0", "h", "7")]
    assert [problem for problem, _ in problems(warehouse)] == ["unknown protein"]
    later = write(tmp_path / "v2.tsv", "Orthogroup\tg\th\nOG0\t007\t\nOG1\t7\t7\n")
    with pytest.raises(UsageError, match="another release of clusters:og"):
        warehouse.load("clusters", later)
    warehouse.load("clusters", later, name="og", release="2")
    assert [cluster for _, cluster, *_ in rows(warehouse, CLUSTERS)] == ["OG0", "OG1", "OG1"]
    assert len(warehouse.sql("from clusters where cluster = 'OG0'", at="1").rows()) == 3


def test_genomes_under_other_names(warehouse, tmp_path, caplog):
    warehouse.load("proteome", fasta(tmp_path / "coli.faa", {"b": "MKL"}))
    warehouse.load("clusters", write(tmp_path / "og.tsv", ORTHOGROUPS))
    assert "No genome is called g, h" in caplog.text
    warehouse.load("clusters", tmp_path / "og.tsv", any_genome=True, release="2")
    assert rows(warehouse, CLUSTERS) == [("og", "OG1", "coli", "b")]


def test_a_protein_in_two_clusters_is_reported(warehouse, tmp_path):
    warehouse.load("clusters", write(tmp_path / "x", "A: a b\nB: b\n"))
    assert ("protein in several clusters", "b") in problems(warehouse)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Orthogroup\tg\tTotal\nOG0\t2\t2\n", "counts proteins"),
        ("Orthogroup\tg\nOG0\ta\tb\n", "line 2: this row does not fit"),
        ("Orthogroup\tg\th\nOG0\ta\tb\nOG1\tc, d", "line 3: .*cut short"),
        ("Orthogroup\tg\n", "no clusters"),
        ("cluster,protein\nA,\n", "line 2: this row names no protein"),
        ("cluster,genome\nA,g\n", "line 1: a table needs the columns cluster and protein"),
        ("(mclheader\nmcltype matrix\n", "-use-tab"),
        ("a\tb\t50\na\tc\t60\n", "line 2: a is also at line 1"),
        (">a\nMKL\n", "line 1: these are not orthogroups"),
    ],
)
def test_faults(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        warehouse.load("clusters", write(tmp_path / "x", text))
