"""Searches: each pair once, whatever the order in which genomes arrive."""

import random
import subprocess
from itertools import product

import pytest

from famhouse import DataError, UsageError, Warehouse
from famhouse.methods.search import engines, programs
from famhouse.methods.search.plan import Cohort, missing_pairs, missing_rectangles
from tests.support import CASES, column, expected, value, write

HITS = "select query, subject, evalue, bitscore from hits order by all"
WHOLE_HITS = "from hits order by all"


@pytest.mark.parametrize("seed", range(30))
def test_plans_cover_each_wanted_pair_exactly_once(seed):
    chance = random.Random(seed)
    blocks, tiles, searched = {}, [], []
    for _ in range(5):
        present = chance.sample(range(12), chance.randint(1, 12))
        focus = set(chance.sample(present, chance.randint(1, len(present))))
        cohorts = [Cohort(frozenset(b for b in blocks if i in blocks[b]), i in focus) for i in present]
        for sides in missing_rectangles(cohorts, tiles):
            queries, subjects = ([present[i] for i in side] for side in sides)
            blocks |= {str(queries): queries, str(subjects): subjects}
            tiles.append((str(queries), str(subjects)))
            searched += product(queries, subjects)
        assert {pair for pair in product(present, present) if focus.intersection(pair)} <= set(searched)
        assert len(searched) == len(set(searched))


@pytest.mark.parametrize("seed", range(30))
def test_plans_cover_each_wanted_unordered_pair_exactly_once(seed):
    chance = random.Random(seed)
    blocks, tiles, searched = {}, [], []
    for _ in range(5):
        roles = {i: [chance.random() < 0.7 for _ in range(3)] for i in chance.sample(range(12), chance.randint(1, 12))}
        cohorts = [Cohort(frozenset(b for b in blocks if i in blocks[b]), *role) for i, role in roles.items()]
        for sides in missing_pairs(cohorts, tiles):
            queries, subjects = ([list(roles)[i] for i in side] for side in sides)
            assert queries == subjects or set(queries).isdisjoint(subjects)
            blocks |= {str(queries): queries, str(subjects): subjects}
            tiles.append((str(queries), str(subjects)))
            searched += {frozenset(pair) for pair in product(queries, subjects)}
        pairs = product(roles, roles)
        wanted = {frozenset([a, b]) for a, b in pairs if roles[a][1] and roles[b][2] and (roles[a][0] or roles[b][0])}
        assert wanted <= set(searched) and len(searched) == len(set(searched))


@pytest.mark.parametrize(
    "engine",
    [
        "builtin",
        "phmmer",
        pytest.param("diamond", marks=pytest.mark.program("diamond")),
        pytest.param("blast", marks=pytest.mark.program("blastp")),
        pytest.param("mmseqs", marks=pytest.mark.program("mmseqs")),
    ],
)
def test_a_search_in_steps_equals_one_at_once(tmp_path, simulated, engine):
    whole, stepwise = Warehouse(tmp_path / "whole"), Warehouse(tmp_path / "stepwise")
    whole.load("proteome", *simulated.proteomes[:3])
    whole.run("search", engine=engine)
    stepwise.load("proteome", *simulated.proteomes[:2])
    stepwise.run("search", engine=engine)
    stepwise.load("proteome", simulated.proteomes[2])
    stepwise.update()
    strong = "select query, subject, bitscore from hits where bitscore > 60 order by all"
    query = WHOLE_HITS if engine in ("builtin", "phmmer") else strong
    assert stepwise.sql(query).rows() == whole.sql(query).rows()
    assert value(whole, "select count(*) from hits where query = subject and identity = 100") > 100
    assert stepwise.check().rows() == []


@pytest.mark.program("phmmer")
def test_the_phmmer_engine_agrees_with_hmmer(warehouse, simulated, tmp_path):
    file = simulated.proteomes[0]
    warehouse.load("proteome", file)
    warehouse.run("search", engine="phmmer")
    size = engines.SEARCHED_SEQUENCES
    options = ["-E", engines.MAX_EVALUE, "-Z", size, "-o", tmp_path / "log", "--tblout", tmp_path / "hits"]
    subprocess.run(["phmmer", *map(str, options), file, file], check=True)
    rows = [line.split() for line in (tmp_path / "hits").read_text().splitlines() if not line.startswith("#")]
    ours = {(query, subject): score for query, subject, _, score in warehouse.sql(HITS).rows()}
    assert ours == pytest.approx({(row[2], row[0]): float(row[5]) for row in rows}, abs=0.06)


def test_a_focus_is_searched_both_ways_and_nothing_else(warehouse, simulated):
    warehouse.load("proteome", *simulated.proteomes[:3])
    warehouse.run("search", focus="sim01")
    pairs = set(warehouse.sql("select distinct query_genome, subject_genome from hits").rows())
    assert pairs == {pair for pair in product(["sim01", "sim02", "sim03"], repeat=2) if "sim01" in pair}


def test_a_killed_search_resumes_from_its_finished_shards(warehouse, simulated, monkeypatch, tmp_path):
    monkeypatch.setitem(engines.ENGINES, "builtin", engines.Engine(None, "famhouse", 1e10, 8000))
    warehouse.load("proteome", *simulated.proteomes[:3])
    search, calls = programs.search, []

    def dying_once(*arguments):
        calls.append(arguments[1].name + arguments[2].name)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return search(*arguments)

    monkeypatch.setattr(programs, "search", dying_once)
    with pytest.raises(KeyboardInterrupt):
        warehouse.run("search")
    assert value(warehouse, "select count(*) from hits") == 0
    warehouse.run("search")
    assert sorted(calls) == sorted([*set(calls), calls[2]])
    assert value(warehouse, "select count(*) from hits where query = subject") == value(
        warehouse, "select count(*) from proteins"
    )


def test_a_protein_too_long_to_search_is_stored_skipped_and_reported(warehouse, caplog):
    warehouse.load("proteome", CASES / "very_long.faa")
    warehouse.run("search")
    assert sorted(column(warehouse, "select distinct query from hits")) == expected("very_long.faa")["searched"]
    assert "Skipping 1 sequence" in caplog.text


@pytest.mark.program("diamond")
def test_a_peptide_that_reads_like_dna_is_searched(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "a.faa", ">p\nMKWLEDHRTYPQMSEFLKHDWRIMPLIQEDKFW\n>q\nGATTACA\n"))
    warehouse.run("search", engine="diamond")
    warehouse.load("proteome", write(tmp_path / "b.faa", ">r\nGAGACATTACA\n"))
    warehouse.update()
    assert column(warehouse, "select query from hits") == ["p"]


def test_a_search_that_cannot_finish_is_refused(warehouse, simulated, monkeypatch):
    monkeypatch.setitem(engines.ENGINES, "builtin", engines.Engine(None, "famhouse", 1e-3, 1000))
    warehouse.load("proteome", simulated.proteomes[0])
    with pytest.raises(DataError, match="would take about .* days.*--focus"):
        warehouse.run("search")


def test_an_engine_that_is_not_installed_is_named(warehouse, simulated, monkeypatch, caplog):
    monkeypatch.setenv("PATH", "")
    warehouse.load("proteome", simulated.proteomes[0])
    with pytest.raises(UsageError, match="diamond is not on PATH"):
        warehouse.run("search", engine="diamond")
    warehouse.run("search")
    assert column(warehouse, "select distinct hit_set from hits") == ["search:builtin"]


def test_hits_are_the_same_in_both_directions_and_in_any_tiles(clustered, simulated, tmp_path, monkeypatch):
    turned = "select subject, query, bitscore, evalue, subject_start, query_stop from hits order by all"
    assert clustered.sql(turned.replace("subject", "x").replace("query", "subject").replace("x", "query")).rows() == (
        clustered.sql(turned).rows()
    )
    monkeypatch.setitem(engines.ENGINES, "builtin", engines.Engine(None, "famhouse", 1e10, 30_000))
    tiled = Warehouse(tmp_path / "tiled")
    tiled.load("proteome", *simulated.proteomes[:7])
    tiled.run("search")
    tiled.load("proteome", *simulated.proteomes[7:])
    tiled.update()
    assert tiled.sql(WHOLE_HITS).rows() == clustered.sql(WHOLE_HITS).rows()


def test_a_warehouse_keeps_its_engine_but_never_the_sensitive_one(warehouse, simulated):
    warehouse.load("proteome", *simulated.proteomes[:2])
    warehouse.run("search", engine="phmmer")
    warehouse.run("search", engine="sensitive", focus="sim01")
    warehouse.run("clusters")
    assert value(warehouse, "select parameters ->> 'hits' from runs where run = 'clusters'") == "search:phmmer"
    assert warehouse.run("profiles", focus="sim01", hits="search:sensitive")


def test_orphans_alone_are_searched_sensitively(clustered):
    clustered.run("search", engine="sensitive", orphans=True)
    found = "select distinct query from hits where hit_set = $hits and "
    conserved = set(column(clustered, found + "query_genome <> subject_genome", hits="search:builtin"))
    searched = set(column(clustered, found + "query = subject", hits="search:sensitive"))
    assert searched == set(column(clustered, "select protein from proteins")) - conserved != set()
