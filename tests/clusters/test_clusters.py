"""`run clusters` and its queries."""

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from famhouse import DataError
from tests.support import column, value, write


def hit_file(path, pairs):
    return write(path, "".join(f"{a}\t{b}\t50\t99\t0\t0\t1\t99\t1\t99\t1e-50\t200\n" for a, b in pairs))


def test_planted_families_are_found(clustered, simulated):
    found = clustered.sql("from clusters").df().merge(pd.read_csv(simulated.truth, sep="\t"), on="protein")
    assert len(found) == value(clustered, "select count(*) from proteins")
    assert adjusted_rand_score(found.family.fillna(found.protein), found.cluster) > 0.99


def test_core_accessory_and_unique_agree_with_the_matrix(clustered):
    spread = (clustered.query("cluster-matrix").df().set_index("cluster") > 0).sum(axis=1)
    for kind, wanted in [("core", spread == 12), ("accessory", spread.between(2, 11)), ("unique", spread == 1)]:
        assert wanted.any()
        assert sorted(clustered.query(f"{kind}-clusters").df().cluster) == list(spread.index[wanted])
    assert len(clustered.query("core-clusters", share=0.9).df()) == (spread >= 11).sum()
    assert list(clustered.query("unique-clusters", genome="sim03").df().genome) == ["sim03"] * 2


def test_a_run_covers_only_its_genomes(clustered):
    run = clustered.run("clusters", genomes=["sim01", "sim02"])
    assert sorted(column(clustered, "select distinct genome from clusters where run = $run", run=run)) == [
        "sim01",
        "sim02",
    ]


def test_hits_that_leave_out_a_pair_of_genomes_are_refused(warehouse, simulated, tmp_path):
    warehouse.load("proteome", *simulated.proteomes[:3])
    warehouse.load(
        "hits", hit_file(tmp_path / "some.tsv", [("sim01_0001", "sim02_0001"), ("sim01_0001", "sim03_0001")])
    )
    with pytest.raises(DataError, match="no hits of sim02 against sim03"):
        warehouse.run("clusters")
    warehouse.run("clusters", genomes=["sim01", "sim02"])
    assert value(warehouse, "select max(proteins) from cluster_summary") == 2


def test_identifiers_last_and_their_history_is_told(warehouse, tmp_path):
    letters = "DEFHIKLM"
    warehouse.load("proteome", write(tmp_path / "g.faa", "".join(f">{x}\nMW{x}P\n" for x in letters)))

    def cluster(release, *groups):
        pairs = [(a, b) for group in groups for a in group for b in group]
        warehouse.load("hits", hit_file(tmp_path / "hits.tsv", pairs), release=release)
        warehouse.run("clusters")
        members = "select cluster, string_agg(protein, '' order by protein) from clusters group by 1"
        return {members: int(name[1:]) for name, members in warehouse.sql(members).rows()}

    assert cluster("1", "DEFHI", "KLM") == {"DEFHI": 1, "KLM": 2}
    assert cluster("2", "DEF", "HI", "KLM") == {"DEF": 1, "KLM": 2, "HI": 3}
    assert cluster("3", "DEF", "HIKLM") == {"DEF": 1, "HIKLM": 2}
    assert cluster("4", "DEF", "HI", "KLM") == {"DEF": 1, "KLM": 2, "HI": 4}
    assert warehouse.sql("select * exclude (run) from group_history where generation > 1 order by 1").rows() == [
        (2, "split", "C000001", "C000003", 2),
        (3, "merged", "C000003", "C000002", 2),
        (4, "split", "C000002", "C000004", 2),
    ]


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF"), ("html", b"<!DOCTYPE")]
)
def test_the_figure_is_saved_in_each_format(clustered, tmp_path, suffix, start):
    chart = clustered.plot("cluster-sizes", tmp_path / f"sizes.{suffix}")
    assert (tmp_path / f"sizes.{suffix}").read_bytes().lstrip().startswith(start)
    assert (chart.data["size"] * chart.data["clusters"]).sum() == value(clustered, "select count(*) from proteins")
