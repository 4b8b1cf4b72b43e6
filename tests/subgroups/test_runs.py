"""`run subgroups` and `evaluate subgroups`, through the warehouse."""

import csv

import pytest
from sklearn import metrics

from famhouse.errors import DataError, InputError, UsageError
from famhouse.formats.labels import labels_of
from tests.subgroups.planted import ENZYMES, by_letter, family, fasta, partition
from tests.support import column, value, write


def subgroups(warehouse, run):
    return dict(warehouse.sql("select member, subgroup from subgroups where run = $run", run=run).rows())


def found(warehouse, run):
    groups = subgroups(warehouse, run)
    return partition(groups, groups.values())


def test_from_sequences_on_the_command_line(famhouse, warehouse, tmp_path):
    rows = {name: row[number % 4 :] for number, (name, row) in enumerate(family([9, 6, 7]).items())}
    done = famhouse("run", "subgroups", "--sequences", fasta(tmp_path / "kin.faa", rows))
    assert done.stdout.splitlines()[2].split() == ["subgroups-kin.faa", "22", "3", "9", "0"]
    assert found(warehouse, "subgroups-kin.faa") == by_letter(rows)
    aligned = "select member, replace(aligned, '-', '') from alignment_rows where alignment = 'subgroups-kin.faa'"
    assert dict(warehouse.sql(aligned).rows()) == rows
    assert dict(warehouse.sql("select member, node from hierarchy_members").rows()) == subgroups(
        warehouse, "subgroups-kin.faa"
    )
    nodes = warehouse.sql("select node, parent, depth from hierarchy_nodes order by node").rows()
    assert nodes == [("S1", "root", 1), ("S2", "root", 1), ("S3", "root", 1), ("root", None, 0)]
    assert "up to date" in famhouse("run", "subgroups", "--sequences", tmp_path / "kin.faa").stderr
    famhouse("check")


def test_a_very_large_family_is_aligned_to_a_model(warehouse, tmp_path, monkeypatch):
    monkeypatch.setattr("famhouse.methods.alignment.MAX_ALIGNED", 10)
    monkeypatch.setattr("famhouse.methods.alignment.TASK_SEQUENCES", 8)
    rows = family([12, 10], between=0.3)
    rows["a0"] = rows["a0"][:70] + "WWWWWWWW" + rows["a0"][70:]
    assert found(warehouse, warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", rows))) == by_letter(rows)
    assert "wwww" in value(warehouse, "select inserted from store.alignment_rows where member = 'a0' and aligned > ''")


def test_a_cluster_is_counted_by_genome(clustered):
    cluster = value(
        clustered, "select min(cluster) from clusters join proteins using (genome, protein) where gene = 'fam0A'"
    )
    run = clustered.run("subgroups", cluster=cluster)
    genes = "select subgroup, gene from subgroup_proteins join proteins using (genome, protein) group by all"
    pairs = clustered.sql(genes).rows()
    assert len(pairs) == len(dict(pairs)) == len({gene for _, gene in pairs}) >= 3
    counts = clustered.query("subgroup-counts").df()
    assert set(counts.proteins) == {1}
    assert len(counts) == value(clustered, "select count(*) from clusters where cluster = $id", id=cluster)
    listed = clustered.query("subgroups", run=run).df()
    assert listed.members.tolist() == listed.genomes.tolist()
    with pytest.raises(UsageError, match="there is no cluster 'C9'"):
        clustered.run("subgroups", cluster="C9")


def test_identifiers_outlast_a_release(warehouse, tmp_path):
    rows = family([12, 8, 6, 20])
    first = {name: row for name, row in rows.items() if name[0] != "d"}
    run = warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", first))
    before = subgroups(warehouse, run)
    with pytest.raises(DataError, match="--release LABEL.*--alignment"):
        warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", rows))
    assert warehouse.run("subgroups", sequences=tmp_path / "f.faa", release="2") == run
    assert subgroups(warehouse, run) == before | {f"d{number}": "S4" for number in range(20)}


def test_a_new_description_makes_nothing_stale(warehouse, tmp_path):
    rows = family([5, 5])
    warehouse.load("alignment", fasta(tmp_path / "f.afa", rows))
    run = warehouse.run("subgroups", alignment="f")
    warehouse.load(
        "alignment", fasta(tmp_path / "f.afa", {f"{name} x": rows[name] for name in sorted(rows)[::-1]}), release="2"
    )
    assert warehouse.update(dry_run=True) == {}
    picks = warehouse.query("representatives").rows()
    warehouse.load("alignment", fasta(tmp_path / "f.afa", family([5, 4])), release="3")
    assert warehouse.query("representatives").rows() == picks
    assert warehouse.update() == {run: ["changed: the family's rows"]}
    assert len(subgroups(warehouse, run)) == 9


def test_a_new_genome_leaves_a_family_fresh_and_joins_it(warehouse, tmp_path):
    rows = family([6, 5])
    run = warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", rows))
    warehouse.load("proteome", fasta(tmp_path / "g.faa", {"p1": "MSTN" + rows["b1"]}))
    assert warehouse.update(dry_run=True) == {}
    places = warehouse.sql("select run, subgroup, member, protein, start from subgroup_proteins").rows()
    assert places == [(run, "S2", "b1", "p1", 5)]


def test_dropouts_are_no_node_of_the_hierarchy(warehouse, tmp_path):
    warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", family([6, 5]) | {"z": family([1], seed=1)["a0"]}))
    assert column(warehouse, "select node from hierarchy_nodes order by 1") == ["S1", "S2", "root"]
    assert column(warehouse, "select member from hierarchy_members where node = 'root'") == ["z"]


def test_a_name_is_everywhere_and_outlasts_a_release(famhouse, warehouse, tmp_path):
    rows = family([12, 8, 20])
    first = {name: row for name, row in rows.items() if name[0] != "c"}
    run = warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", first))
    scored = warehouse.run("llr", hierarchy=run)
    assert scored in famhouse("rename", "S2", "CYP 450's", "--description", "A {kind} of enzyme").stderr
    warehouse.rename("S1", "x")
    for old, new, message in [("x", "CYP 450's", "is taken"), ("S2", "y", "no subgroup"), ("x", "S3", "are kept")]:
        with pytest.raises(UsageError, match=message):
            warehouse.rename(old, new)
    with pytest.raises(UsageError, match="cannot be a name"):
        warehouse.rename("x", "a/b")
    warehouse.rename("x", "S1")
    warehouse.load("alignment", fasta(tmp_path / "f.faa", rows), name="f.faa", unaligned=True, release="2")
    with pytest.raises(DataError, match="is stale"):
        warehouse.rename("S1", "late")
    warehouse.update()
    assert subgroups(warehouse, run) == {name: {"a": "S1", "b": "CYP 450's", "c": "S3"}[name[0]] for name in rows}
    described = "select description from hierarchy_nodes join node_llrs using (node) where node like 'CYP%'"
    assert column(warehouse, described) == ["A {kind} of enzyme"]
    assert warehouse.check().rows() == []


def test_roots(warehouse, tmp_path):
    rows = family([3, 4])
    tree = write(tmp_path / "f.nwk", "(a0:1,a1:1,(a2:1,(b0:1,(b1:1,b2:1):1):9):1);")
    warehouse.load("alignment", fasta(tmp_path / "f.afa", rows), tree=tree)
    assert found(warehouse, warehouse.run("subgroups", alignment="f", method="automata")) == by_letter(rows)
    kept = warehouse.run("subgroups", alignment="f", method="automata", root="keep")
    assert (
        column(warehouse, "select subgroups from subgroup_levels where run = $run order by level", run=kept)[:3]
        == [1] * 3
    )
    assert {"a0", "a1"} <= set(
        column(warehouse, "select member from subgroups where run = $run and is_dropout", run=kept)
    )
    assert found(warehouse, warehouse.run("subgroups", alignment="f", root="keep")) == by_letter(rows)


@pytest.mark.parametrize("method", ["auto", "automata"])
def test_one_row(warehouse, tmp_path, method):
    warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", {"it's": "MKVLE"}), method=method)
    assert warehouse.sql("select member, is_dropout, is_representative from subgroups").rows() == [
        ("it's", False, True)
    ]
    assert warehouse.query("representatives").df().member.tolist() == ["it's"]
    warehouse.plot("subgroup-tree", tmp_path / "tree.svg")
    assert warehouse.evaluate("subgroups", labels=write(tmp_path / "l.csv", "id,ec\nit's,1")).df().ari[0] == 1


def test_refusals(warehouse, tmp_path):
    warehouse.load("alignment", fasta(tmp_path / "f.afa", family([4])))
    warehouse.load("hierarchy", write(tmp_path / "h.tsv", "member\tpath\na0\tx/y\n"), name="h", alignment="f")
    for options, message in [
        ({}, "name one family"),
        ({"alignment": "f", "cluster": "C1"}, "name one family"),
        ({"alignment": "g"}, "there is no alignment 'g'"),
        ({"alignment": "f", "genomes": "x"}, "only with --cluster"),
        ({"alignment": "f", "release": "2"}, "only with --sequences"),
        ({"alignment": "f", "name": "h"}, "the hierarchy 'h', which exists"),
    ]:
        with pytest.raises(UsageError, match=message):
            warehouse.run("subgroups", **options)


@pytest.mark.parametrize("method", ["auto", "automata"])
def test_the_scores_are_scikit_learns(warehouse, method):
    warehouse.load("alignment", ENZYMES / "alignment.afa.xz", name="at", tree=ENZYMES / "tree.nwk")
    table = warehouse.evaluate("subgroups", alignment="at", method=method, labels=ENZYMES / "labels.tsv").df()
    scores = warehouse.sql("from subgroup_scores").df().iloc[0]
    with (ENZYMES / "labels.tsv").open() as file:
        truth = {row["member"]: row["function"] for row in csv.DictReader(file, delimiter="\t")}
    groups = subgroups(warehouse, scores.subgroups_run)
    pair = [truth[member] for member in groups], list(groups.values())
    assert scores.ari == table.ari[0] == pytest.approx(metrics.adjusted_rand_score(*pair))
    measures = scores.homogeneity, scores.completeness, scores.v_measure
    assert measures == pytest.approx(metrics.homogeneity_completeness_v_measure(*pair))
    assert scores.purity == pytest.approx(metrics.cluster.contingency_matrix(*pair).max(axis=0).sum() / 471)
    assert table.members[1:].sum() == 471
    assert table.labels.str.contains("histidinol-phosphate transaminase 64").any()


def test_tables_of_labels(warehouse, tmp_path):
    warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", family([4, 3])))
    saved = "\ufeffMy enzymes\r\nEntry;Note;EC number\r\na0;x;1\r\na1;y;1\r\nb0;x;2\r\nb1;y;NA\r\nzz;x;3\r\n"
    labels = write(tmp_path / "labels.csv", saved)
    table = warehouse.evaluate("subgroups", labels=labels, column="EC number").df()
    assert (table.ari[0], table.labels[1:].tolist()) == (1, ["1 2", "2 1"])
    assert warehouse.sql("select members, unlabelled from subgroup_scores").rows() == [(3, 4)]
    with pytest.raises(InputError, match="no column 'go': --column takes member, note, ec_number"):
        warehouse.evaluate("subgroups", labels=labels, column="go")
    with pytest.raises(DataError, match="no member of subgroups-f.faa, such as 'a0', has a label"):
        warehouse.evaluate("subgroups", labels=write(labels, "member,label\nq,1\n"))


def test_names_fit_by_accession_without_guessing():
    labels = {"P1": "a", "sp|P2|B_ECOLI": "b", "P3/1-50": "c", "P4/1-9": "d", "P4/20-29": "e"}
    members = ["sp|P1|A_ECOLI", "P1/5-90", "P2", "P3/1-50", "P3/60-99", "P4", "P5"]
    assert labels_of(members, labels) == ["a", "a", "b", "c", None, None, None]


def test_a_run_reads_the_alignment_of_another(warehouse, tmp_path):
    rows = family([6, 5])
    warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", rows), name="f")
    second = warehouse.run("subgroups", alignment="f", method="automata")
    assert found(warehouse, second) == by_letter(rows)
    with pytest.raises(UsageError, match="computed from its own result"):
        warehouse.run("subgroups", alignment="f", name="f")
    warehouse.load("alignment", fasta(tmp_path / "f.faa", family([6, 7])), name="f.faa", unaligned=True, release="2")
    assert list(warehouse.update()) == ["f", second]
    assert len(subgroups(warehouse, second)) == 13


def test_the_hierarchy_can_be_scored(warehouse, tmp_path):
    warehouse.run("llr", hierarchy=warehouse.run("subgroups", sequences=fasta(tmp_path / "f.faa", family([20, 15]))))
    assert set(column(warehouse, "select node from node_llrs where llr > 0")) >= {"S1", "S2"}
