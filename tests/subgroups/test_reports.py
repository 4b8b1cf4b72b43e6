"""The panel, the exports and the figures."""

import pyhmmer
import pytest

from famhouse.errors import DataError, InputError
from famhouse.methods.hmms import digital
from tests.subgroups.planted import family, fasta
from tests.support import write

ROWS = family([14, 10, 6])
ROWS |= {"a_piece": "-" * 50 + ROWS["a0"][50:], "b_twin": ROWS["b1"], "c_unsure": ROWS["c0"][:-1] + "X"}


@pytest.fixture
def grouped(warehouse, tmp_path):
    warehouse.load("alignment", fasta(tmp_path / "f.afa", ROWS))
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


def test_figures(grouped, tmp_path):
    with pytest.raises(DataError, match="--method automata"):
        grouped.plot("subgroup-levels")
    nodes = grouped.plot("subgroup-tree", tmp_path / "tree.svg").data
    tips = nodes[nodes.member != ""]
    assert set(zip(tips.member.str[0], tips.colour, strict=True)) == {("a", "S1"), ("b", "S2"), ("c", "S3")}
    assert "a_piece" in (tmp_path / "tree.svg").read_text()
    assert "of 33 members" in grouped.plot("subgroup-tree", tips=8).title
    grouped.run("subgroups", alignment="f", method="automata")
    grouped.plot("subgroup-levels", tmp_path / "levels.svg")
    assert "Cut at level" in (tmp_path / "levels.svg").read_text()
