"""Names, staleness and provenance of runs."""

import hashlib
import json
import subprocess
import sys
from unittest.mock import Mock

import pytest

from famhouse import UsageError
from famhouse.analyses.clusters.run_clusters import Clusters
from famhouse.analyses.runner.ledger import Run
from famhouse.core.commands import command_files
from famhouse.core.sql import Sql
from tests.support import column, value, write

CURRENT = "select run from runs where analysis = 'clusters' and is_current"
STALE = "select run from runs where is_stale"


def test_other_parameters_make_another_run_and_the_last_asked_for_is_current(clustered):
    assert clustered.run("clusters", inflation=3) == value(clustered, CURRENT) == "clusters-inflation=3"
    computed = value(clustered, "select snapshot from runs where run = 'clusters'")
    assert clustered.run("clusters") == value(clustered, CURRENT) == "clusters"
    assert value(clustered, "select snapshot from runs where run = 'clusters'") == computed


def test_nothing_is_done_twice(clustered):
    snapshot = clustered.folder.current()
    clustered.run("clusters")
    assert clustered.update() == {}
    assert clustered.folder.current() == snapshot


def test_a_changed_description_or_name_recomputes_nothing(clustered, simulated, tmp_path):
    text = simulated.proteomes[0].read_text().replace("Simulated family", "Renowned").replace(">sim01_", ">new_")
    clustered.load("proteome", write(tmp_path / "sim01.faa", text), release="2")
    assert column(clustered, STALE) == []
    assert value(clustered, "select count(*) from clusters where protein like 'new%'") == text.count(">")


def test_readers_see_old_results_marked_stale_until_the_update(clustered):
    clustered.remove(genome="sim12")
    assert "clusters" in column(clustered, STALE)
    assert value(clustered, "select count(distinct genome) from clusters") == 12
    reasons = dict(clustered.status().df()[["run", "stale_because"]].to_numpy())
    assert reasons["clusters"] == "changed: genomes' sequences; run search is stale"
    snapshot, plan = clustered.folder.current(), clustered.update(dry_run=True)
    assert list(plan).index("search") < list(plan).index("clusters")
    assert clustered.folder.current() == snapshot
    assert clustered.update() == plan
    assert column(clustered, STALE) == []


def test_undoing_a_change_makes_runs_fresh_again(clustered, simulated):
    clustered.remove(genome="sim12")
    clustered.load("proteome", simulated.proteomes[-1])
    assert column(clustered, STALE) == []


def test_a_new_version_of_a_method_makes_its_runs_stale(clustered, monkeypatch):
    monkeypatch.setattr(Clusters, "version", Clusters.version + 1)
    assert clustered.update() == {"clusters": ["the method has a new version"]}
    assert clustered.update() == {}


def test_a_load_during_a_run_is_taken_in(clustered, tmp_path, monkeypatch):
    compute, late = Clusters.compute, write(tmp_path / "late.faa", ">p\nMKWLEDHRTYPQ\n")

    def overtaken(step, work):
        clustered.load("proteome", late)
        compute(step, work)

    monkeypatch.setattr(Clusters, "compute", overtaken)
    run = clustered.run("clusters", inflation=3)
    assert value(clustered, "select count(*) from clusters where run = $run and genome = 'late'", run=run) == 1
    assert run not in column(clustered, STALE)


def test_a_commit_judges_runs_without_their_steps(clustered, tmp_path):
    program = (
        "import sys, famhouse; famhouse.Warehouse(sys.argv[1]).load('proteome', sys.argv[2]); "
        "print([name for name in sys.modules if name.startswith('famhouse.analyses.') and '.run_' in name])"
    )
    late = write(tmp_path / "late.faa", ">p\nMKWLEDHRTYPQ\n")
    assert subprocess.check_output([sys.executable, "-c", program, clustered.path, late], text=True) == "[]\n"
    assert "clusters" in column(clustered, STALE)


def test_a_run_of_an_analysis_that_is_gone_can_be_read_and_removed(clustered, monkeypatch):
    monkeypatch.delitem(command_files("run"), "clusters")
    assert clustered.update(dry_run=True) == {"clusters": ["the method has a new version"]}
    assert value(clustered, "select count(*) from clusters") > 0
    clustered.remove(run="clusters")
    assert value(clustered, "select count(*) from store.clusters") == 0


@pytest.mark.parametrize(
    "text", ["select gone from store.proteins", "from store.proteins); copy (select 1) to 'PLACE'; from (select 1"]
)
def test_a_stored_query_that_is_no_longer_a_select_stops_nothing(clustered, tmp_path, monkeypatch, text):
    with monkeypatch.context() as patch:
        stored = {"genomes' sequences": Sql(text.replace("PLACE", str(tmp_path / "written")))}
        patch.setattr(Run, "described_by", lambda run, _, real=Run.described_by: real(run, Mock(inputs=lambda: stored)))
        run = clustered.run("clusters", inflation=3)
    clustered.load("proteome", write(tmp_path / "r.faa", ">p\nMKWLEDHRTYPQ\n"), reference="other")
    assert column(clustered, STALE) == [run] and not (tmp_path / "written").exists()
    clustered.update()
    assert column(clustered, STALE) == []


def test_stored_names_may_hold_commas(clustered, simulated):
    clustered.load("ontology", simulated.ontology)
    clustered.load("annotations", simulated.annotations)
    assert clustered.run("profiles", focus=["sim01", "sim02"]) == "profiles-sim01,sim02"
    clustered.run("go")
    clustered.remove(genome="sim12")
    assert "go" in clustered.update()
    assert column(clustered, STALE) == []


def test_provenance(clustered, simulated):
    checksum = hashlib.sha256(simulated.proteomes[0].read_bytes()).hexdigest()
    assert value(clustered, "select checksums from loads where source = 'proteome:sim01'") == [checksum]
    assert (
        json.loads(value(clustered, "select parameters from runs where run = 'clusters'"))["hits"] == "search:builtin"
    )
    programs = json.loads(value(clustered, "select programs from runs where run = 'search'"))
    assert {"famhouse", "duckdb", "builtin"} == set(programs)


def test_removing_runs(clustered):
    run = clustered.run("clusters", inflation=3)
    with pytest.raises(UsageError, match="must be removed first"):
        clustered.remove(run="search")
    clustered.remove(run=run)
    assert column(clustered, "select distinct run from clusters") == column(clustered, CURRENT) == ["clusters"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inflaton": 2}, "Did you mean inflation"),
        ({"inflation": 0.5}, "--inflation must be from 1.1"),
        ({"genomes": "sim1"}, "no genome 'sim1'. Did you mean"),
        ({"name": "search"}, "name of other search results"),
        ({"hits": "nope"}, "no hit set 'nope'"),
    ],
)
def test_mistakes_are_named(clustered, options, message):
    with pytest.raises(UsageError, match=message):
        clustered.run("clusters", **options)
