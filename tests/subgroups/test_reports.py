"""The panel, the exports and the figures."""

import numpy as np
import pyhmmer
import pytest
from Bio import AlignIO, Phylo

from famhouse.errors import DataError, InputError, UsageError
from famhouse.methods.alignment import without_empty_columns
from famhouse.methods.hmms import digital
from famhouse.methods.subgroups.thresholds import cutoffs
from tests.subgroups.planted import family, fasta
from tests.support import write

ROWS = family([14, 10, 6])
ROWS |= {"a_piece": "-" * 50 + ROWS["a0"][50:], "b_twin": ROWS["b1"], "c_unsure": ROWS["c0"][:-1] + "X"}


@pytest.fixture
def grouped(warehouse, tmp_path):
    described = {name + f" Enzyme {name[0]} OS=Some one" * (name[0] != "c"): row for name, row in ROWS.items()}
    warehouse.load("alignment", fasta(tmp_path / "f.afa", described))
    warehouse.run("subgroups", alignment="f")
    return warehouse


def test_the_panel_favours_what_is_unknown(grouped, tmp_path):
    labels = write(tmp_path / "known.tsv", "member\tfunction\na1\tkinase\na2\tlyase\n")
    panel = grouped.query("representatives", n=9, labels=labels).df()
    assert [member[0] for member in panel.member[:3]] == ["b", "c", "a"]
    assert panel.member.str.startswith("a").sum() == 1
    assert panel.subgroup_characterised[:3].tolist() == [0, 0, 2]
    for pick in panel.itertuples():
        identity = {known: sum(map(str.__eq__, ROWS[pick.member], ROWS[known])) / 1.5 for known in ("a1", "a2")}
        assert pick.nearest_characterised == max(identity, key=identity.get)
        assert pick.identity == pytest.approx(max(identity.values()), abs=0.06)
        assert pick.label == {"a1": "kinase", "a2": "lyase"}[pick.nearest_characterised]

    everything = grouped.query("representatives", n=99, labels=labels).df().member.tolist()
    assert set(everything) == set(ROWS) - {"a_piece", "b_twin", "c_unsure"}
    assert set(everything[-2:]) == {"a1", "a2"}
    with pytest.raises(InputError, match="none of its names, such as 'q', is a member"):
        grouped.query("representatives", labels=write(labels, "member,label\nq,1\n"))


def test_the_panel_as_fasta(grouped, famhouse, tmp_path):
    famhouse("export", "representatives", "--n", 5, "-o", "panel.faa")
    lines = (tmp_path / "panel.faa").read_text().splitlines()
    panel = grouped.query("representatives", n=5).df()
    assert lines[::2] == [f">{pick.member} subgroup={pick.subgroup}" for pick in panel.itertuples()]
    assert lines[1::2] == [ROWS[member] for member in panel.member]


def test_each_member_scores_best_against_its_own_hmm(grouped, tmp_path):
    grouped.export("subgroup-hmms", tmp_path / "f.hmm")
    with pyhmmer.plan7.HMMFile(tmp_path / "f.hmm") as file:
        models = list(file)
    assert [(hmm.name, hmm.M) for hmm in models] == [("S1", 150), ("S2", 150), ("S3", 150)]
    best = [
        hits[0].name for hits in pyhmmer.hmmscan(digital([row.strip("-") for row in ROWS.values()]), models, cpus=1)
    ]
    assert best == [{"a": "S1", "b": "S2", "c": "S3"}[name[0]] for name in ROWS]


def test_models_have_names_descriptions_and_cutoffs_that_hmmer_applies(grouped, tmp_path):
    grouped.rename("S2", "malate DH", description="From the\ncytosol")
    grouped.export("subgroup-hmms", tmp_path / "f.hmm")
    with pyhmmer.plan7.HMMFile(tmp_path / "f.hmm") as file:
        models = list(file)
    assert {(hmm.name, hmm.description) for hmm in models[:2]} == {
        ("S1", "Enzyme a"),
        ("malate_DH", "From the cytosol"),
    }
    assert models[2].description.startswith("Sequences like c")
    unseen = {name: row for name, row in family([14, 10, 30]).items() if name not in ROWS} | ROWS
    sequences, names = digital([row.strip("-") for row in unseen.values()]), list(unseen)
    for letter, hits in zip("abc", pyhmmer.hmmsearch(models, sequences, cpus=1, bit_cutoffs="gathering"), strict=True):
        assert {names[int(hit.name)] for hit in hits.included} == {name for name in names if name[0] == letter}
        assert hits.query.cutoffs.noise1 < hits.query.cutoffs.gathering1 < hits.query.cutoffs.trusted1


def test_a_threshold_misplaces_fewest():
    scores = np.array([300.0, 290, 280, 250, 100, 90, 40, 0])
    assert cutoffs(scores, np.array([1, 0, 1, 1, 0, 0, 1, 0], bool)) == (175, 250, 100)
    assert cutoffs(scores[:2], np.ones(2, bool)) == (157.5, 290, 25)
    assert cutoffs(np.zeros(2), np.array([True, False]))[0] < 0


def test_the_alignment_and_the_tree_are_read_by_biopython(grouped, tmp_path):
    grouped.rename("S2", "b (new)")
    grouped.export("subgroup-alignment", tmp_path / "all.afa")
    records = AlignIO.read(tmp_path / "all.afa", "fasta")
    assert {record.id: str(record.seq) for record in records} == ROWS
    assert records[15].description.endswith("subgroup=b (new) Enzyme b OS=Some one")
    grouped.export("subgroup-tree", tmp_path / "tree.nwk")
    clades = Phylo.read(tmp_path / "tree.nwk", "newick").get_nonterminals()
    named = {clade.name: {tip.name[0] for tip in clade.get_terminals()} for clade in clades if clade.name}
    assert named == {"S1": {"a"}, "b (new)": {"b"}, "S3": {"c"}}
    with pytest.raises(UsageError, match="there is no subgroup 'S2'"):
        grouped.export("subgroup-alignment", tmp_path / "one.afa", subgroups="S2")
    assert without_empty_columns(["A-c-D", "--Ee-"]) == ["Ac-D", "-Ee-"]


def test_logos_show_the_specific_sites_in_a_members_numbering(warehouse, tmp_path):
    rows = family([8, 8], between=0.3, within=0.03)
    rows["a_x/101-248"] = rows["a0"][:10] + "--" + rows["a0"][12:]
    warehouse.load("alignment", fasta(tmp_path / "f.afa", rows))
    warehouse.run("subgroups", alignment="f")
    first, second = (logo.data for logo in warehouse.plot("subgroup-logos", tmp_path / "l.svg", member="b0").vconcat)
    tallest = [logo.sort_values("bits").groupby("site").residue.last() for logo in (first, second)]
    assert len(tallest[0]) == 30 and (tallest[0] != tallest[1]).all()
    assert all(rows["b0"][int(site[1:]) - 1] == site[0] for site in tallest[1].index)
    assert first.groupby("site").bits.sum().max() == pytest.approx(np.log2(20), abs=0.01)
    chosen = warehouse.plot("subgroup-logos", member="a_x", sites=["110-111"], subgroups=["S2"]).data
    assert [*chosen.site.unique()] == [f"{rows['a0'][9]}110", f"{rows['a0'][12]}111"]
    with pytest.raises(UsageError, match="lie from 101 to 248"):
        warehouse.plot("subgroup-logos", member="a_x", sites=["5"])


def test_figures(grouped, tmp_path):
    with pytest.raises(DataError, match="--method automata"):
        grouped.plot("subgroup-levels")
    nodes = grouped.plot("subgroup-tree", tmp_path / "tree.svg").data
    tips = nodes[nodes.member != ""]
    assert set(zip(tips.member.str[0], tips.colour, strict=True)) == {("a", "S1"), ("b", "S2"), ("c", "S3")}
    assert "a_piece" in (tmp_path / "tree.svg").read_text()
    assert "of 33 members" in grouped.plot("subgroup-tree", tips=8).title
    known = write(tmp_path / "known.tsv", "member\tfunction\na1\tkinase\n")
    nodes = grouped.plot("subgroup-tree", tips=4, tip_labels="description", labels=known, member="a1").data
    assert nodes.text[nodes.is_marked == 1].tolist() == ["a1 Enzyme a OS=Some one [kinase]"]
    grouped.run("subgroups", alignment="f", method="automata")
    grouped.plot("subgroup-levels", tmp_path / "levels.svg")
    assert "Cut at level" in (tmp_path / "levels.svg").read_text()
