"""`run profiles` and its views."""

import pytest

from famhouse import Warehouse
from famhouse.errors import DataError, UsageError
from tests.profiles.tiny import SCORES, load_tiny, patterns
from tests.support import column, value, write

EXPECTED = {"core1": "abcdef", "core2": "abcdef", "motor": "a-c-e-", "rotor": "a-c-e-", "other": "-b----"}
VIEWS = ("profiles", "best_hits", "profile_factors", "profile_groups", "profile_partners", "trait_scores")


def contents(warehouse, run):
    return [
        warehouse.sql(f"select * exclude (run) from {v} where run = $run order by all", run=run).rows() for v in VIEWS
    ]


@pytest.mark.parametrize(
    ("options", "paralogue"),
    [
        ({}, "------"),
        ({"method": "rbh"}, "------"),
        ({"method": "procom"}, "a-c---"),
        ({"method": "procom", "evalue": 1e-3}, "a-c-e-"),
        ({"method": "apace"}, "a-c-e-"),
        ({"method": "apace", "iterate": True, "epsilon": 2}, "a-c-e-"),
    ],
)
def test_methods_differ_on_the_paralogue(tiny, options, paralogue):
    assert patterns(tiny, tiny.run("profiles", focus="x", **options)) == EXPECTED | {
        "para": paralogue,
        "orphan": "-" * 6,
    }


def test_views(tiny):
    tiny.run("profiles", focus="x")
    assert column(tiny, "select factor from profile_factors order by reference_genome")[1:] == pytest.approx(
        [1, 1, 1, 2, 2], rel=0.04
    )
    assert {"x_core1", "x_core2"} <= set(column(tiny, "select protein from conserved_proteins"))
    assert value(tiny, "select score from profiles where protein = 'x_core2' and reference_genome = 'f'") == 400
    assert tiny.sql("select subject, bitscore from best_hits where protein = 'x_para' order by 1").rows() == [
        ("a_motor", 90),
        ("c_motor", 90),
        ("e_motor", 45),
    ]
    assert tiny.query("profile-groups").df().members.map(list).tolist() == [["core1", "core2"], ["motor", "rotor"]]
    assert value(tiny, "select profile_group from profile_groups where protein = 'x_orphan'") is None
    partners = tiny.query("partners", protein="motor").df()
    assert list(partners.partner[:2]) == ["x_rotor", "x_para"]
    assert list(partners.is_paralogue[:2]) == [False, True]
    assert list(partners.shared_genomes[:2]) == [3, 0]
    assert tiny.query("partners", protein="x_orphan").rows() == []
    assert tiny.check().rows() == []


def test_a_pair_never_searched_is_unknown(warehouse, tmp_path, caplog):
    load_tiny(warehouse, tmp_path, {gene: row[:5] for gene, row in SCORES.items()})
    run = warehouse.run("profiles")
    assert "no hits of x against f: left as unknown" in caplog.text
    assert "no queries from a, b, c and 3 other genomes" in caplog.text
    assert patterns(warehouse, run)["core1"] == "abcde?"
    assert set(warehouse.query("trait", trait="motile").df().negatives) == {2}
    with pytest.raises(DataError, match="no hits with a as the query"):
        warehouse.run("profiles", focus="a")


def test_a_name_shared_with_an_unsearched_genome_does_not_cover_it(tiny, tmp_path):
    shared = "".join((tmp_path / "faa" / "a.faa").read_text().splitlines(True)[:2])
    tiny.load("proteome", write(tmp_path / "g.faa", shared + ">g_1\nMKLVEEWWQRPLHH\n>g_2\nMEEQLPRRWF\n"))
    assert patterns(tiny, tiny.run("profiles", focus="x"))["core1"] == "abcdef?"


@pytest.mark.parametrize("method", ["auto", "apace", "procom", "rbh"])
@pytest.mark.parametrize(
    "scores", [{"one": [80]}, {"one": [80, 80], "two": [80, 80]}, {"one": [20, 21], "two": [0, 22]}]
)
def test_degenerate_input(warehouse, tmp_path, method, scores):
    load_tiny(warehouse, tmp_path, scores, "ab"[: len(scores["one"])])
    warehouse.run("profiles", focus="x", method=method)
    assert column(warehouse, "select isfinite(score) from profiles") == [True] * len(scores) * len(scores["one"])
    assert all(column(warehouse, "select isfinite(score) and q_value <= 1 from trait_scores"))
    assert warehouse.plot("profiles").to_dict()["hconcat"]


def test_hits_without_scores_are_refused(tiny, tmp_path):
    tiny.load("hits", write(tmp_path / "bare.tsv", "x_core1\ta_core1\t1e-30\n"), columns="qseqid sseqid evalue")
    with pytest.raises(DataError, match="need bit scores"):
        tiny.run("profiles", focus="x", hits="bare")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"focus": "z"}, "no genome 'z'"),
        ({"cut": "inflection"}, "--cut needs --method apace"),
        ({"focus": "x", "clusters": "clusters"}, "--focus cannot go with --clusters"),
        ({"focus": "x", "genomes": "x"}, "two genomes or more"),
        ({"focus": "x", "method": "apace", "cut": "inflection"}, r"W\* is empty"),
    ],
)
def test_refusals(tiny, options, message):
    with pytest.raises((UsageError, DataError), match=message):
        tiny.run("profiles", **options)


def test_only_what_matters_makes_a_run_stale(tiny, tmp_path):
    run = tiny.run("profiles", focus="x", genomes=["a", "b", "c", "d"])
    tiny.load("genomes", write(tmp_path / "more.csv", "genome,mic,motile\na,64,yes\nf,1,yes\n"))
    tiny.load("proteome", write(tmp_path / "g.faa", ">g_own\nMKLVEEWWQRPLHH\n"))
    assert tiny.update(dry_run=True) == {}
    tiny.load("genomes", write(tmp_path / "last.csv", "genome,motile\nb,yes\n"))
    assert tiny.update() == {run: ["changed: yes/no traits"]}
    assert set(column(tiny, "select positives from trait_scores")) == {3}


def test_reciprocal_best_hits_match_sql(clustered):
    clustered.run("profiles", focus="sim03", method="rbh")
    expected = clustered.sql("""
        with best as (
            from hits where query_genome <> subject_genome
            qualify bitscore = max(bitscore) over (partition by query, subject_genome)
        )
        select distinct a.query, a.subject_genome from best as a
        join best as b on (a.query, a.subject) = (b.subject, b.query)
        where a.query_genome = 'sim03' order by all
    """)
    assert clustered.sql("select protein, reference_genome from profiles where is_present order by all").rows() == (
        expected.rows()
    )


def test_an_update_equals_a_fresh_run_on_other_threads(clustered, simulated, tmp_path):
    grown = Warehouse(tmp_path / "grown", threads=1)
    grown.load("proteome", *simulated.proteomes[:0:-1])
    grown.load("genomes", simulated.genomes)
    grown.run("search", focus="sim03")
    run = grown.run("profiles", focus="sim03")
    grown.load("proteome", simulated.proteomes[0])
    assert run in grown.update()
    assert contents(grown, run) == contents(clustered, clustered.run("profiles", focus="sim03"))


def test_partners_are_the_planted_modules(clustered, simulated):
    clustered.run("profiles", focus="all")
    best = clustered.sql(
        """
        with truth as (from read_csv($truth))
        select a.module = b.module from profile_partners
        join truth as a using (protein) join truth as b on b.protein = partner
        where rank <= 3 and a.module is not null
        """,
        truth=str(simulated.truth),
    ).rows()
    assert sum(bool(is_same) for (is_same,) in best) > 0.9 * len(best) > 100
    assert value(clustered, "select count(*) from profiles where genome = reference_genome") == 0
