"""Searches: each pair once, whatever the order in which genomes arrive."""

import random
import subprocess
from itertools import product

import pytest

from famhouse import DataError, UsageError, Warehouse
from famhouse.methods.search import engines, programs
from famhouse.methods.search.plan import Cohort, missing_rectangles
from tests.support import CASES, column, expected, value, write

HITS = "select query, subject, evalue, bitscore from hits order by all"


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


@pytest.mark.parametrize(
    "engine",
    [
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
    query = HITS if engine == "phmmer" else strong
    assert stepwise.sql(query).rows() == whole.sql(query).rows()
    assert value(whole, "select count(*) from hits where query = subject and identity = 100") > 100
    assert stepwise.check().rows() == []


@pytest.mark.program("phmmer")
def test_the_built_in_engine_agrees_with_hmmer(warehouse, simulated, tmp_path):
    file = simulated.proteomes[0]
    warehouse.load("proteome", file)
    warehouse.run("search", engine="phmmer")
    size = engines.SEARCH_SPACE / programs.TYPICAL_LENGTH
    options = ["-E", engines.MAX_EVALUE, "-Z", size, "-o", tmp_path / "log", "--tblout", tmp_path / "hits"]
    subprocess.run(["phmmer", *map(str, options), file, file], check=True)
    rows = [line.split() for line in (tmp_path / "hits").read_text().splitlines() if not line.startswith("#")]
    ours = {(query, subject): score for query, subject, _, score in warehouse.sql(HITS).rows()}
    assert ours == pytest.approx({(row[2], row[0]): float(row[5]) for row in rows}, abs=0.06)


def test_a_focus_is_searched_both_ways_and_nothing_else(warehouse, simulated):
    warehouse.load("proteome", *simulated.proteomes[:3])
    warehouse.run("search", engine="phmmer", focus="sim01")
    pairs = set(warehouse.sql("select distinct query_genome, subject_genome from hits").rows())
    assert pairs == {pair for pair in product(["sim01", "sim02", "sim03"], repeat=2) if "sim01" in pair}


def test_a_killed_search_resumes_from_its_finished_shards(warehouse, simulated, monkeypatch, tmp_path):
    monkeypatch.setitem(engines.ENGINES, "phmmer", engines.Engine(None, "pyhmmer", 1e10, 1))
    warehouse.load("proteome", *simulated.proteomes[:3])
    search, calls = programs.search, []

    def dying_once(*arguments):
        calls.append(arguments[1].name)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return search(*arguments)

    monkeypatch.setattr(programs, "search", dying_once)
    with pytest.raises(KeyboardInterrupt):
        warehouse.run("search", engine="phmmer")
    assert value(warehouse, "select count(*) from hits") == 0
    warehouse.run("search", engine="phmmer")
    assert sorted(calls) == sorted([*set(calls), calls[2]])
    assert value(warehouse, "select count(*) from hits where query = subject") == value(
        warehouse, "select count(*) from proteins"
    )


@pytest.mark.program("diamond")
def test_a_protein_too_long_to_search_is_stored_skipped_and_reported(warehouse, caplog):
    warehouse.load("proteome", CASES / "very_long.faa")
    warehouse.run("search", engine="diamond")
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
    monkeypatch.setitem(engines.ENGINES, "phmmer", engines.Engine(None, "pyhmmer", 1e-3, 1000))
    warehouse.load("proteome", simulated.proteomes[0])
    with pytest.raises(DataError, match="would take about .* days.*--focus"):
        warehouse.run("search", engine="phmmer")


def test_an_engine_that_is_not_installed_is_named(warehouse, simulated, monkeypatch, caplog):
    monkeypatch.setenv("PATH", "")
    warehouse.load("proteome", simulated.proteomes[0])
    with pytest.raises(UsageError, match="diamond is not on PATH"):
        warehouse.run("search", engine="diamond")
    warehouse.run("search")
    assert column(warehouse, "select distinct hit_set from hits") == ["search:phmmer"]
