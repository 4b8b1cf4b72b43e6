"""The runs, queries, figures and exports of hierarchies, through a warehouse."""

import re
import shutil
from io import StringIO

import numpy as np
import pytest
from Bio import Phylo

from famhouse import Warehouse
from famhouse.errors import DataError, UsageError
from tests.hierarchies.planted import NAMES, PATHS, plant, text
from tests.support import DATA, column, value, write

CASE = plant(per_leaf=40, random=5)
LABELLED = CASE.mislabelled(0.1)
# This row is slipped by one column over a stretch.
SLIPPED = int(np.flatnonzero(LABELLED.nodes == CASE.truth.nodes)[0])
CASE.codes[SLIPPED, 60:95] = CASE.codes[SLIPPED, 61:96].copy()


@pytest.fixture(scope="module")
def _scored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    warehouse = Warehouse(folder / "warehouse", threads=1)
    rows, labels = CASE.write(folder, LABELLED)
    warehouse.load("alignment", rows, name="rows")
    warehouse.load("hierarchy", labels, name="noisy", alignment="rows")
    warehouse.load("hierarchy", CASE.write(folder / "true")[1], name="true", alignment="rows")
    warehouse.run("hierarchy", alignment="rows", min_members=20, restarts=2, name="found")
    warehouse.run("llr", hierarchy="true")
    warehouse.run("llr", hierarchy="noisy", samples=4, name="mended")
    return warehouse


@pytest.fixture
def scored(_scored, tmp_path):
    return Warehouse(shutil.copytree(_scored.path, tmp_path / "warehouse", symlinks=True), threads=1)


def records(result):
    return result.arrow().to_pylist()


def test_the_command_shows_both_scores_and_the_roots_part(scored, famhouse):
    shown = famhouse("run", "llr", "--hierarchy", "noisy", "--optimize").stdout
    assert all(word in shown for word in ("labelled", "optimized", "root_llr"))
    labelled, optimized, mean = records(scored.summary("mended"))
    assert labelled["llr"] < mean["llr"] <= optimized["llr"]
    assert "corresponding" in famhouse("compare", "true", "found").stdout


def test_optimizing_keeps_the_label_beside_the_assignment(_scored):
    rows = records(_scored.sql("from member_llrs where run = 'mended' order by member"))
    assert [row["node"] for row in rows] == [NAMES[node] for node in LABELLED.nodes]
    truth = [NAMES[node] if node >= 0 else None for node in CASE.truth.nodes]
    assert np.mean([row["assigned_node"] == node for row, node in zip(rows, truth, strict=True)]) > 0.95


def test_rows_without_a_label_are_left_out_unless_asked_for(scored, tmp_path):
    assert value(scored, "select members from hierarchy_llrs where run = 'llr-true'") == 240
    some = write(tmp_path / "some.tsv", "\n".join(CASE.write(tmp_path)[1].read_text().splitlines()[::3]))
    scored.load("hierarchy", some, name="some", alignment="rows")
    run = scored.run("llr", hierarchy="some", all_rows=True, optimize=True)
    placed = column(scored, "select assigned_node from member_llrs where run = $run order by member", run=run)
    assert np.mean([name == NAMES[node] for name, node in zip(placed[:240], CASE.truth.nodes, strict=False)]) > 0.95


def test_an_inferred_hierarchy_is_like_a_loaded_one(scored):
    run = scored.run("llr", hierarchy="found")
    again, first = column(scored, "select llr from hierarchy_llrs where hierarchy = 'found' order by run = 'found'")
    assert again == pytest.approx(first)
    assert value(scored, "select upstream from store.runs where run = $run", run=run).startswith('{"found"')
    assert value(scored, "select count(phylum) from hierarchy_members where hierarchy = 'found'") >= 235
    assert set(column(scored, "select support from node_llrs where run = 'found'")) <= {0, 0.5, 1}
    assert not any(scored.update(dry_run=True))


def test_results_depend_on_neither_threads_nor_the_order_of_rows(_scored, tmp_path):
    rows = "".join(f">s{row:04}\n{text(CASE.codes[row])}\n" for row in reversed(range(len(CASE.codes))))
    other = Warehouse(tmp_path / "other", threads=2)
    other.load("alignment", write(tmp_path / "reversed.afa", rows), name="rows")
    other.run("hierarchy", alignment="rows", min_members=20, restarts=2, name="found")
    for view in ("member_llrs", "pattern_llrs", "supergroup_llrs"):
        query = f"from {view} where run = 'found' order by all"
        assert other.sql(query).rows() == _scored.sql(query).rows()


def test_improving_keeps_names_and_heeds_phyla(scored):
    run = scored.run("hierarchy", start="noisy", min_members=20, min_phyla=2, restarts=1)
    nodes = column(scored, "select node from hierarchy_nodes where hierarchy = $run", run=run)
    assert {"top", "b1", "b2"} <= set(nodes)
    assert "c" not in nodes
    assert value(scored, "select min(phyla) from node_llrs where run = $run", run=run) >= 2


def test_a_new_release_makes_stale_only_what_read_it(scored, tmp_path):
    labels = CASE.write(tmp_path, CASE.mislabelled(0.3))[1]
    scored.load("hierarchy", labels, name="noisy", alignment="rows", release="2")
    assert list(scored.update()) == ["mended"]


@pytest.mark.parametrize(
    ("analysis", "options", "error", "message"),
    [
        ("llr", {"hierarchy": "ture"}, UsageError, "Did you mean true"),
        ("hierarchy", {}, UsageError, "give an alignment with --alignment"),
        ("hierarchy", {"alignment": "other", "start": "true"}, UsageError, "is over 'rows'"),
        ("hierarchy", {"alignment": "rows", "name": "true"}, UsageError, "choose another --name"),
        ("hierarchy", {"start": "found", "name": "found"}, UsageError, "choose another --name"),
        ("hierarchy", {"alignment": "rows", "min_phyla": 9}, DataError, "of 4 known phyla"),
    ],
)
def test_refusals(scored, analysis, options, error, message):
    with pytest.raises(error, match=message):
        scored.run(analysis, **options)


def test_unaligned_sequences_are_refused(warehouse, tmp_path):
    files = write(tmp_path / "a.faa", ">a\nMKVLWE\n>b\nMKVE\n"), write(tmp_path / "a.tsv", "member\tpath\na\tx\nb\ty\n")
    warehouse.load("hierarchy", *files, name="loose")
    with pytest.raises(DataError, match="are not aligned"):
        warehouse.run("llr", hierarchy="loose")
    with pytest.raises(DataError, match="needs `famhouse run llr --hierarchy loose`"):
        warehouse.query("unsupported-nodes", hierarchy="loose")


@pytest.mark.parametrize("rows", [">a\nMKVLWE\n", ">a\nMKVLWE\n>b\nMKVLWE\n>c\nMKVLWE\n"])
def test_tiny_alignments_give_one_node(warehouse, tmp_path, rows):
    warehouse.load("alignment", write(tmp_path / "tiny.afa", rows), name="tiny")
    run = warehouse.run("hierarchy", alignment="tiny", min_members=2)
    assert column(warehouse, "select node from hierarchy_nodes") == ["root"]
    assert value(warehouse, "select count(*) from hierarchy_members") == rows.count(">")
    warehouse.run("llr", hierarchy=run, optimize=True)


def test_an_alignment_too_wide_is_refused(warehouse, tmp_path):
    warehouse.load(
        "alignment", write(tmp_path / "wide.afa", f">a\n{'MKVLWE' * 9000}\n>b\n{'MKILWE' * 9000}\n"), name="wide"
    )
    with pytest.raises(DataError, match="the most is 50,000 columns"):
        warehouse.run("hierarchy", alignment="wide")


def test_unsupported_nodes_give_their_reason(scored, tmp_path):
    paths = [
        f"{PATHS[node]}/{'only' if node == 8 else 'xy'[row % 2]}" for row, node in enumerate(CASE.truth.nodes[:240])
    ]
    table = "member\tpath\n" + "".join(f"s{row:04}\t{path}\n" for row, path in enumerate(paths))
    scored.load("hierarchy", write(tmp_path / "split.tsv", table), name="split", alignment="rows")
    scored.run("llr", hierarchy="split")
    reasons = {row["node"]: row["reason"] for row in records(scored.query("unsupported-nodes"))}
    assert "no other members" in reasons.pop("only")
    assert set(reasons) == set(paths) - {"top/c/only"}
    assert not scored.query("unsupported-nodes", hierarchy="true").rows()


def test_one_sequence_has_no_signature(warehouse, tmp_path):
    case = plant(per_leaf=20)
    rows, _ = case.write(tmp_path)
    paths = {f"s{row:04}": "top/real" if row < 6 else "top" for row in [*range(6), *range(40, 120)]}
    paths["s0100"] = "top/lone"
    labels = write(tmp_path / "few.tsv", "member\tpath\n" + "".join(f"{m}\t{path}\n" for m, path in paths.items()))
    warehouse.load("hierarchy", rows, labels, name="few")
    warehouse.run("llr", hierarchy="few")
    reasons = {row[0]: row[-1] for row in warehouse.query("unsupported-nodes").rows()}
    assert reasons["lone"].startswith("one sequence") and "real" not in reasons
    assert "lone" not in column(warehouse, "select node from pattern_llrs")


def test_atypical_sequences_are_the_mislabelled_ones(scored):
    wrong = {f"s{row:04}" for row in np.flatnonzero(LABELLED.nodes != CASE.truth.nodes)}
    found = {row["member"] for row in records(scored.query("atypical-sequences", run="mended"))}
    assert wrong <= found
    assert len(found - wrong) < 10
    lowest = records(scored.query("atypical-sequences", hierarchy="true", node="b", percentile=10))
    assert {row["node"] for row in lowest} == {"b1", "b2", "b3"}


def test_a_path_runs_from_the_root(_scored):
    path = records(_scored.query("sequence-path", hierarchy="true", member="s0100"))
    assert [row["node"] for row in path] == ["top", "b", "b1"]
    with pytest.raises(DataError, match="rejects it"):
        _scored.query("sequence-path", run="mended", member="s0244")
    with pytest.raises(UsageError, match="there is no member 'nobody'"):
        _scored.query("sequence-path", member="nobody")


def test_signatures_are_numbered_through_insertions_and_gaps(warehouse, tmp_path):
    row = text(CASE.codes[5])
    row = "--" + row[2:70] + "www" + row[70:]
    others = "".join(f">s{i}\n{text(codes)}\n" for i, codes in enumerate(CASE.codes[:240]))
    labels = "".join(f"s{i}\t{PATHS[node]}\n" for i, node in enumerate(CASE.truth.nodes[:240]))
    files = (
        write(tmp_path / "rows.a3m", f">sp|P1|X/101-251\n{row}\n{others}"),
        write(tmp_path / "labels.tsv", f"member\tpath\nsp|P1|X/101-251\ttop/a/a1\n{labels}"),
    )
    warehouse.load("hierarchy", *files, name="h")
    warehouse.run("llr", hierarchy="h")
    protein = "." * 101 + row.replace("-", "").upper()
    found = records(warehouse.query("signature", member="P1"))
    assert list(dict.fromkeys(each["node"] for each in found)) == ["top", "a", "a1"]
    for each in found:
        assert each["residue"] == row.replace("www", "")[each["position"] - 1]
        assert each["residue"] == (protein[each["number"]] if each["number"] else "-")
    strongest = records(warehouse.query("signature", node="b"))[:12]
    assert {each["position"] - 1 for each in strongest} == set(CASE.patterns[4])

    heatmap = warehouse.plot("pattern-heatmap", node="a1", member="P1").to_json()
    assert all(f"{e['residues']} at {e['residue']}{e['number']}" in heatmap for e in found[-12:] if e["number"])
    warehouse.plot("contrast-alignment", tmp_path / "figure.svg", node="a1", member="P1")
    texts = re.findall(r">([^<]+)</text>", (tmp_path / "figure.svg").read_text())
    assert {"110", "250", "sp|P1|X/101-251", "Residue that matches it"} <= set(texts)


def test_a_slipped_stretch_is_the_one_misaligned_region(_scored):
    (region,) = records(_scored.query("misaligned-regions", hierarchy="true"))
    assert region["member"] == f"s{SLIPPED:04}"
    assert 55 < region["start"] < 72
    assert 85 < region["stop"] < 100


def test_compare_matches_nodes_and_reorders_children(warehouse, tmp_path):
    first = ["r/a/a1"] * 10 + ["r/a/a2"] * 10 + ["r/b"] * 10 + ["r/c"] * 10
    second = ["t/z"] * 20 + ["t/y"] * 9 + ["t/w"] * 7 + ["t/x"] * 4
    for name, paths in (("first", first), ("second", second)):
        table = "member\tpath\n" + "".join(f"m{row}\t{path}\n" for row, path in enumerate(paths))
        warehouse.load("hierarchy", write(tmp_path / f"{name}.tsv", table), name=name)
    rows = records(warehouse.compare("first", "second"))
    assert [(row["node"], row["subtree_correspondence"], row["subtree_match"]) for row in rows] == [
        *[("r", "corresponding", "t"), ("a", "corresponding", "z"), ("a1", "unmatched", None)],
        *[("a2", "unmatched", None), ("b", "corresponding", "y"), ("c", "rough", "w")],
        *[("t", "corresponding", "r"), ("z", "corresponding", "a"), ("y", "corresponding", "b")],
        *[("w", "rough", "c"), ("x", "unmatched", None)],
    ]
    assert [row["node_correspondence"] for row in rows[6:9]] == [None, "unmatched", "corresponding"]
    assert rows[5]["subtree_overlap"] == pytest.approx(0.6)
    warehouse.load("hierarchy", write(tmp_path / "third.tsv", "member\tpath\nq\ta/b\n"), name="third")
    with pytest.raises(DataError, match="no member in common"):
        warehouse.compare("first", "third")


@pytest.mark.parametrize(
    ("figure", "options", "shown"),
    [
        ("compare", {"first": "true", "second": "found"}, "b2 (40)"),
        ("pattern-heatmap", {"node": "b1"}, "rejected ("),
        ("contrast-alignment", {"node": "b"}, "background residue 1"),
        ("sequence-contributions", {"node": "b1"}, "Contrast of b"),
        ("diversity", {"against": "found"}, "noisy"),
    ],
)
def test_figures(_scored, tmp_path, figure, options, shown):
    _scored.plot(figure, tmp_path / "figure.svg", **options)
    assert shown in (tmp_path / "figure.svg").read_text()


def test_exports_read_back_as_the_same_hierarchy(scored, tmp_path):
    for suffix in ("hpt", "nwk", "tsv"):
        scored.export("hierarchy", tmp_path / f"out.{suffix}", hierarchy="true")
    tree = "select node, parent from hierarchy_nodes where hierarchy = $name order by node"
    members = "select member, node, phylum from hierarchy_members where hierarchy = $name order by member"
    scored.load("hierarchy", tmp_path / "out.hpt", name="from_hpt")
    scored.load("hierarchy", tmp_path / "out.tsv", name="from_table", alignment="rows")
    for query, name in ((tree, "from_hpt"), (tree, "from_table"), (members, "from_table")):
        assert scored.sql(query, name=name).rows() == scored.sql(query, name="true").rows()
    newick = Phylo.read(StringIO((tmp_path / "out.nwk").read_text()), "newick")
    assert [clade.name for clade in newick.get_path("b2")] == ["b", "b2"]

    scored.export("hierarchy", tmp_path / "mended.tsv", hierarchy="noisy", run="mended")
    assert "s0244" not in (tmp_path / "mended.tsv").read_text()
    with pytest.raises(UsageError, match="--format"):
        scored.export("hierarchy", tmp_path / "out.txt", hierarchy="true")


@pytest.mark.shared
def test_the_catalytic_lysine_of_pik3ca_is_a_root_pattern(warehouse):
    warehouse.load("hierarchy", *(DATA / "hierarchies/pi3kc").iterdir(), name="pi3kc")
    warehouse.run("llr", hierarchy="pi3kc")
    found = records(warehouse.query("signature", node="PI3Kc", member="P42336"))
    assert ("K", 802) in {(row["residue"], row["number"]) for row in found}
