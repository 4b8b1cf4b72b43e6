"""Loaded hits, clusters and annotations claim no more than their files say, whatever is loaded after them."""

import random

import pytest

from famhouse import DataError
from tests.support import column, value, write

KINDS = "select cluster, kind from cluster_summary order by cluster"
LINKED = "select genome, protein from annotations order by all"
COLUMNS = "qseqid sseqid evalue bitscore"


def proteome(folder, genome, names, salt=""):
    """A protein's sequence follows from its genome and its name, and from the salt if its name is in that."""
    seeds = {name: f"{genome} {name} {name in salt}" for name in names}
    records = (
        f">{name}\nM{''.join(random.Random(seed).choices('ACDEFGHIKLW', k=60))}\n" for name, seed in seeds.items()
    )
    return write(folder / f"{genome}.faa", "".join(records))


def genomes(warehouse, folder, names, genes="xy"):
    warehouse.load("proteome", *(proteome(folder, name, [f"{name}_{gene}" for gene in genes]) for name in names))


def load_hits(warehouse, folder, pairs):
    rows = "".join(f"{query}\t{subject}\t1e-50\t200\n" for query, subject in pairs)
    warehouse.load("hits", write(folder / "hits.tsv", rows), columns=COLUMNS)


def all_pairs(names, genes="xy"):
    return [(f"{one}_{gene}", f"{other}_{gene}") for gene in genes for one in names for other in names]


@pytest.mark.parametrize(("genes", "salt"), [(["a_x", "a_y", "a_z"], ""), (["a_x", "a_y"], "a_y")])
@pytest.mark.parametrize("analysis", ["clusters", "profiles"])
def test_hits_that_missed_a_release_are_refused(warehouse, tmp_path, analysis, genes, salt):
    genomes(warehouse, tmp_path, "abc")
    load_hits(warehouse, tmp_path, [pair for pair in all_pairs("abc") if pair[0] != pair[1]])
    warehouse.run(analysis)
    warehouse.load("proteome", proteome(tmp_path, "a", genes, salt), release="2")
    with pytest.raises(DataError, match="stays stale: a has 1 sequence that came after the hit set"):
        warehouse.update()
    assert value(warehouse, "select count(*) from cluster_summary where kind <> 'core'") == 0
    assert value(warehouse, "select count(*) from profiles where not is_present") == 0


def test_a_protein_that_did_not_even_hit_itself_was_not_searched(warehouse, tmp_path):
    genomes(warehouse, tmp_path, "ab", "xyz")
    load_hits(warehouse, tmp_path, [*all_pairs("ab"), ("b_z", "b_z")])
    warehouse.run("clusters")
    assert [row[0] for row in warehouse.query("unique-clusters").rows()] == ["b"]
    with pytest.raises(DataError, match="does not cover a_z"):
        warehouse.query("relatives", protein="a_z")
    warehouse.run("profiles")
    assert column(warehouse, "select protein from profiles where not is_present") == ["b_z"]


def test_what_a_cap_on_hits_hides_is_unknown(warehouse, tmp_path, caplog):
    names = [f"g{number:02}" for number in range(32)]
    genomes(warehouse, tmp_path, names, "wxyz")
    capped = [(f"g00_{gene}", f"{name}_{gene}") for gene in "wxy" for name in random.Random(gene).sample(names[1:], 25)]
    load_hits(warehouse, tmp_path, [*capped, ("g00_z", "g01_z")])
    warehouse.load(
        "genomes", write(tmp_path / "t.tsv", "genome\tt\n" + "".join(f"{n}\t{int(n < 'g16')}\n" for n in names))
    )
    warehouse.run("profiles", focus="g00")
    assert "cap on hits" in caplog.text
    assert column(warehouse, "select distinct protein from profiles where not is_present") == ["g00_z"]
    assert value(warehouse, "select count(*) from profiles where is_present") == 76
    assert column(warehouse, "select protein from trait_scores") == ["g00_z"]
    assert [row[0] for row in warehouse.query("trait", trait="t").rows()] == ["g00_z"]


def test_capped_hits_are_not_clustered(warehouse, tmp_path):
    names, genes = list("abcdefgh"), "uvwxyz"
    genomes(warehouse, tmp_path, names, genes)
    chance = random.Random(0)
    load_hits(
        warehouse, tmp_path, [(f"{a}_{g}", f"{b}_{g}") for g in genes for a in names for b in chance.sample(names, 5)]
    )
    with pytest.raises(DataError, match="at most 5 hits a query, too few for 8 genomes"):
        warehouse.run("clusters")


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Orthogroup\ta\tb\tc\nOG1\ta_x\tb_x\tother_x\nOG2\ta_y\tb_y\t\n", ["core", "accessory"]),
        ("a_x\tb_x\tother_x\na_y\tb_y\n", [None, None]),
    ],
)
def test_a_genome_with_no_resolved_member_makes_nothing_core(warehouse, tmp_path, text, kinds):
    genomes(warehouse, tmp_path, "abc")
    warehouse.load("clusters", write(tmp_path / "groups.tsv", text))
    assert [kind for _, kind in warehouse.sql(KINDS).rows()] == kinds
    assert len(warehouse.query("core-clusters").rows()) == kinds.count("core")
    with pytest.raises(DataError, match="groups does not cover c"):
        warehouse.query("paralogues", genome="c")


def test_loaded_clusters_go_stale_and_stay_whole(warehouse, tmp_path, caplog):
    genomes(warehouse, tmp_path, "abc")
    warehouse.load("clusters", write(tmp_path / "groups.tsv", "a_x\tb_x\tc_x\na_y\tb_y\tc_y\n"))
    kinds = warehouse.sql(KINDS).rows()
    genomes(warehouse, tmp_path, "d")
    assert "Now stale: groups" in caplog.text
    warehouse.load("proteome", proteome(tmp_path, "c", ["renamed", "c_y"]), release="2")
    assert value(warehouse, "select stale_because from runs") == ["1 of its proteins are gone", "it lacks d"]
    caplog.clear()
    assert warehouse.sql(KINDS).rows() == kinds
    assert "groups is stale" in caplog.text
    assert warehouse.query("missing-clusters", genome="c").rows() == []


@pytest.fixture
def annotated(warehouse, tmp_path):
    warehouse.load("proteome", proteome(tmp_path, "first", ["g1.t1", "g2.t1"]))
    warehouse.load(
        "annotations", write(tmp_path / "ec.tsv", "protein\tkind\tterm\ng1.t1\tec\t1.1.1.1\ng2.t1\tec\t2.1.1.1\n")
    )
    return warehouse


def test_a_link_stays_when_another_genome_uses_its_name(annotated, tmp_path):
    before = annotated.sql(LINKED).rows()
    annotated.load("proteome", proteome(tmp_path, "second", ["g1.t1", "g2.t1"]))
    assert annotated.sql(LINKED).rows() == before
    more = write(tmp_path / "ec.tsv", (tmp_path / "ec.tsv").read_text() + "g1.t1\tec\t3.1.1.1\n")
    annotated.load("annotations", more, release="2")
    assert set(annotated.sql(LINKED).rows()) == set(before)


def test_a_broken_link_is_counted_and_does_not_pass_to_a_namesake(annotated, tmp_path, caplog):
    annotated.load("proteome", proteome(tmp_path, "second", ["g1.t1", "g2.t1"]))
    annotated.load("proteome", proteome(tmp_path, "first", ["g2.t1"]), release="2")
    assert "breaks 1 link from annotations:ec" in caplog.text
    assert annotated.sql(LINKED).rows() == [("first", "g2.t1")]
    annotated.remove(genome="first")
    assert annotated.sql(LINKED).rows() == []
    annotated.load("proteome", proteome(tmp_path, "first", ["g1.t1", "g2.t1"]), genome="renamed")
    assert annotated.sql(LINKED).rows() == [("renamed", "g1.t1"), ("renamed", "g2.t1")]
