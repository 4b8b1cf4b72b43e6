"""Planted gene histories come back, through every command."""

import csv
import shutil

import numpy as np
import pytest
from Bio import AlignIO, Phylo

from famhouse import Warehouse
from famhouse.demo.simulate import spell
from famhouse.errors import DataError, UsageError
from tests.orthogroups.planted import GENOMES, History, everywhere, groups
from tests.support import column, value, write


@pytest.fixture(scope="module")
def history():
    history = History()
    ancient = history.new()
    history.inherit("old1", history.drift(ancient, 2))
    history.inherit("old2", history.drift(ancient, 2))
    # Duplicated in the ancestor of a and b, and again in f alone.
    young = history.new(400)
    history.inherit("young", history.drift(young), (("d", "e"), "f"), 2)
    history.inherit("young", left := history.drift(young), "c", 2)
    for name in ("young1", "young2"):
        history.inherit(name, history.drift(left, 1.3), ("a", "b"), 0.7)
    history.genes["f"]["youngest"] = history.genes["f"]["young"][:-3] + "WWW"
    history.inherit("short", history.new(45))
    history.inherit("partB", history.new(300))
    history.inherit("partC", history.new(300))
    history.genes["e"]["fused"] = history.genes["e"].pop("partB") + history.genes["e"].pop("partC")
    history.genes["c"]["orphan"] = spell(history.new())
    return history


@pytest.fixture(scope="module")
def grouped(history, tmp_path_factory):
    """No test may change it."""
    folder = tmp_path_factory.mktemp("grouped")
    warehouse = Warehouse(folder / "warehouse")
    warehouse.load("proteome", history.files(folder / "files"))
    warehouse.run("orthogroups")
    warehouse.run("clusters")
    return warehouse


def test_half_of_a_fused_protein_is_not_called_lost(grouped):
    assert grouped.query("missing-clusters", genome="e").df().fused_in.tolist() == ["e_fused"]


def test_ancient_paralogues_are_parted_and_young_ones_are_not(grouped):
    young = everywhere("young", "cdef") | everywhere("young1", "ab") | everywhere("young2", "ab") | {"f_youngest"}
    names = ["old1", "old2", "short", *(f"core{number}" for number in range(40))]
    assert {*map(everywhere, names), young, frozenset({"c_orphan"})} < groups(grouped)
    assert everywhere("old1") | everywhere("old2") in groups(grouped, "clusters")


@pytest.mark.parametrize("run", ["orthogroups", "clusters"])
def test_a_fused_protein_joins_no_families(grouped, run):
    parts = {group - {"e_fused"} for group in groups(grouped, run)}
    assert {everywhere("partB", "abcdf"), everywhere("partC", "abcdf")} < parts


def test_plain_weighting_joins_them(warehouse, history, tmp_path):
    for genome in "abe":
        kept = {name: each for name, each in history.genes[genome].items() if name in ("partB", "partC", "fused")}
        warehouse.load(
            "proteome", write(tmp_path / f"{genome}.faa", "".join(f">{genome}{n}\n{s}\n" for n, s in kept.items()))
        )
    assert len(groups(warehouse, warehouse.run("clusters", weighting="evalue", inflation=1.4))) == 1
    assert len(groups(warehouse, warehouse.run("clusters", inflation=1.4))) == 2


def test_orthologues(grouped):
    def of(protein):
        return dict(grouped.sql("select other_protein, relation from orthologues where protein = $p", p=protein).rows())

    assert of("a_old1") == dict.fromkeys(everywhere("old1", "bcdef"), "1:1")
    assert of("a_young1") == (
        {"b_young1": "1:1"}
        | dict.fromkeys(everywhere("young", "cde"), "n:1")
        | dict.fromkeys(["f_young", "f_youngest"], "n:m")
    )
    assert of("c_young")["a_young2"] == "1:n"
    assert of("c_orphan") == {}
    turned = "select other_protein, protein, replace(reverse(relation), 'm:n', 'n:m') from orthologues"
    assert set(grouped.sql(turned).rows()) == set(
        grouped.sql("select protein, other_protein, relation from orthologues").rows()
    )


def test_query_orthologues(grouped, history):
    (row,) = grouped.query("orthologues", protein="a_core0", other_genome="b").arrow().to_pylist()
    same = np.mean([x == y for x, y in zip(history.genes["a"]["core0"], history.genes["b"]["core0"], strict=True)])
    assert (row["other_protein"], row["identity"]) == ("b_core0", pytest.approx(100 * same, abs=2))
    assert len(grouped.query("orthologues", genome="c").rows()) == value(
        grouped, "select count(*) from orthologues where genome = 'c'"
    )
    assert grouped.query("orthologues", protein="c_orphan").rows() == []
    with pytest.raises(UsageError, match="--protein"):
        grouped.query("orthologues")


def test_queries_prefer_orthogroups(grouped):
    assert column(grouped, "select run from runs where is_current and analysis in ('clusters', 'orthogroups')") == [
        "orthogroups"
    ]
    assert {row[0][:2] for row in grouped.query("core-clusters").rows()} == {"OG"}
    assert {row[0][:2] for row in grouped.query("core-clusters", run="clusters").rows()} == {"C0"}
    assert value(grouped, "select cluster from protein_summary where protein = 'a_old1'").startswith("OG")


def test_an_added_genome_keeps_identifiers_and_equals_a_rebuild(grouped, warehouse, history, tmp_path):
    files = sorted(history.files(tmp_path / "files").iterdir())
    warehouse.load("proteome", *files[1:])
    warehouse.run("orthogroups")
    before = set(warehouse.sql("select protein, cluster from clusters").rows())
    warehouse.load("proteome", files[0])
    warehouse.update()
    assert before < set(warehouse.sql("select protein, cluster from clusters").rows())
    assert groups(warehouse) == groups(grouped)


def test_loaded_hits_give_the_same_groups(grouped, warehouse, history, tmp_path):
    """As a search with --no-self-hits leaves them."""
    columns = (
        "query, subject, identity, 100, 0, 0, query_start, query_stop, subject_start, subject_stop, evalue, bitscore"
    )
    rows = grouped.sql(f"select {columns} from hits where query <> subject").rows()
    warehouse.load("proteome", history.files(tmp_path / "files"))
    warehouse.load("hits", write(tmp_path / "hits.tsv", "".join("\t".join(map(str, row)) + "\n" for row in rows)))
    warehouse.run("orthogroups")
    assert {group - {"e_fused"} for group in groups(warehouse)} == {group - {"e_fused"} for group in groups(grouped)}


def test_trees_and_alignments(grouped, history, tmp_path):
    grouped.export("species-tree", tmp_path / "tree.nwk")
    clades = Phylo.read(tmp_path / "tree.nwk", "newick").get_nonterminals()[1:]
    found = {"".join(sorted(tip.name for tip in clade.get_terminals())): clade.confidence for clade in clades}
    assert found == dict.fromkeys(["ab", "abc", "de", "def"], 100)

    grouped.export("supermatrix", tmp_path / "core.faa")
    rows = {row.id: str(row.seq) for row in AlignIO.read(tmp_path / "core.faa", "fasta")}
    lines = (tmp_path / "core.faa.partitions").read_text().splitlines()
    spans = {line.split()[1]: [int(end) for end in line.split()[-1].split("-")] for line in lines}
    cluster = value(grouped, "select cluster from clusters where run = 'orthogroups' and protein = 'a_core7'")
    start, stop = spans[cluster]
    assert rows["d"][start - 1 : stop].replace("-", "") == history.genes["d"]["core7"]
    assert max(stop for _, stop in spans.values()) == len(rows["a"])

    grouped.export("alignment", tmp_path / "one.afa", cluster=cluster)
    grouped.export("gene-tree", tmp_path / "one.nwk", cluster=cluster)
    aligned = {row.id: str(row.seq).replace("-", "") for row in AlignIO.read(tmp_path / "one.afa", "fasta")}
    assert aligned == {f"{genome}|{genome}_core7": history.genes[genome]["core7"] for genome in GENOMES}
    assert {tip.name for tip in Phylo.read(tmp_path / "one.nwk", "newick").get_terminals()} == set(aligned)
    alone = value(grouped, "select cluster from clusters where run = 'orthogroups' and protein = 'c_orphan'")
    grouped.export("gene-tree", tmp_path / "alone.nwk", cluster=alone)
    assert "c|c_orphan" in (tmp_path / "alone.nwk").read_text()


def test_presence_tables_load_back(grouped, tmp_path):
    copy = Warehouse(shutil.copytree(grouped.path, tmp_path / "warehouse", symlinks=True))
    for name in ("table.csv", "table.tsv"):
        grouped.export("presence", tmp_path / name)
        copy.load("clusters", tmp_path / name, name=name)
        assert groups(copy, name) == groups(grouped)
    assert next(csv.reader((tmp_path / "table.csv").open()))[14:] == list(GENOMES)
    grouped.export("presence", tmp_path / "table.Rtab")
    header, *rows = (line.split("\t") for line in (tmp_path / "table.Rtab").read_text().splitlines())
    assert (header, rows[0][1:], rows[-1][1:]) == (["Gene", *GENOMES], list("111111"), list("001000"))
    with pytest.raises(UsageError, match="--format"):
        grouped.export("presence", tmp_path / "table.txt")


def test_figures(grouped):
    curves = grouped.plot("pangenome").data.set_index(["variable", "genomes"]).value
    assert curves["Pangenome", 6] == len(groups(grouped))
    assert curves["Core", 6] == len(grouped.query("core-clusters").rows())
    cells = grouped.plot("presence").hconcat[-1].data
    assert ((cells.x2 - cells.x) * cells.share).sum() == value(
        grouped, "select sum(genomes) from cluster_summary where run = 'orthogroups'"
    )


def test_strains(warehouse, tmp_path, caplog):
    """Identical copies at two loci, near-identical paralogues, a truncated gene and a partial assembly."""
    history = History(step=0.002, families=10)
    repeated, paralogue = history.new(), history.new()
    for part in range(4):
        if part < 2:
            for genes in history.genes.values():
                genes[f"tuf{part}"] = spell(repeated)
        else:
            history.inherit(f"twin{part}", history.drift(paralogue, 15))
        for number in range(12):
            history.inherit(f"more{part}x{number}", history.new())
    history.genes["a"]["core5"] = history.genes["a"]["core5"][:150]
    history.genes["f"] = dict(list(history.genes["f"].items())[:-15])
    warehouse.load("proteome", history.files(tmp_path / "files", located=True))
    warehouse.run("orthogroups")
    assert {*map(everywhere, ["tuf0", "tuf1", "twin2", "core5"]), everywhere("twin3", "abcde")} < groups(warehouse)
    assert value(warehouse, "select count(distinct query) from store.searched_hits") < 80
    assert "1 genome may be partial or reduced, having little of the others' core: f 75%" in caplog.text
    assert [row[:2] for row in warehouse.query("completeness").rows()][:2] == [("f", pytest.approx(47 / 62)), ("a", 1)]


def test_gene_order_finds_a_hit_that_the_search_missed(tmp_path):
    history = History(families=10)
    history.inherit("fast", history.new(120), ("a", "b"), 1)
    piece = history.genes["a"]["fast"][50:62]
    history.genes["d"]["fast"] = spell(history.new(50)) + piece + spell(history.new(58))
    for number in range(10):
        history.inherit(f"more{number}", history.new())
    for located in (False, True):
        warehouse = Warehouse(tmp_path / f"warehouse{located}")
        warehouse.load("proteome", history.files(tmp_path / f"files{located}", located))
        warehouse.run("orthogroups")
        assert everywhere("fast", "abd" if located else "ab") in groups(warehouse)


def test_isoforms_are_one_gene(warehouse, tmp_path):
    history = History(families=5)
    for genome in "ad":
        whole = history.genes[genome]
        records = [(name, name, each) for name, each in whole.items()] + [("core0b", "core0", whole["core0"][:70])]
        text = "".join(
            f">{genome}_{name} pep gene:{genome}{gene} transcript:t{name}\n{each}\n" for name, gene, each in records
        )
        warehouse.load("proteome", write(tmp_path / f"{genome}.faa", text))
    warehouse.run("orthogroups")
    assert everywhere("core0", "ad") | everywhere("core0b", "ad") in groups(warehouse)
    assert set(column(warehouse, "select relation from orthologues")) == {"1:1"}


def test_one_genome_with_no_hits(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "only.faa", ">p\nMKV\n>q\nMSTNPKPQRKTKRNTNRRPQDVKFPGG\n"))
    warehouse.run("orthogroups")
    assert groups(warehouse) == {frozenset("p"), frozenset("q")}
    assert warehouse.query("completeness").rows() == [("only", None, None, 0, 0, None)]
    for figure in ("pangenome", "presence"):
        assert warehouse.plot(figure).to_dict()
    with pytest.raises(DataError, match="no single-copy core"):
        warehouse.export("species-tree", tmp_path / "tree.nwk")
