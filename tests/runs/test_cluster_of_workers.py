"""Shards on a Dask cluster give the tables of a local run."""

import os
import shutil
import signal
import threading
import time

import pytest
from distributed import Client, LocalCluster, get_task_stream

from famhouse import Warehouse
from famhouse.demo.tour import ENZYMES
from famhouse.methods.search import engines
from tests.support import write

HITS = "select * from hits order by all"


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_search_survives_a_worker_that_is_killed_part_way(client, clustered, simulated, tmp_path, monkeypatch):
    monkeypatch.setitem(engines.ENGINES, "builtin", engines.Engine(None, "famhouse", 1e10, 12_000))
    remote = Warehouse(tmp_path / "remote", scheduler=client.scheduler.address)
    remote.load("proteome", *simulated.proteomes)
    victim = min(client.run(os.getpid).values())
    finished = []

    def kill_after_the_first_shard():
        deadline = time.monotonic() + 120
        while not finished and time.monotonic() < deadline:
            finished.extend(remote.path.glob("work/shards/*.parquet"))
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)

    killer = threading.Thread(target=kill_after_the_first_shard)
    killer.start()
    remote.run("search")
    killer.join()
    assert 0 < len(finished) < 5
    assert remote.sql(HITS).rows() == clustered.sql(HITS).rows()


@pytest.mark.parametrize(
    ("analysis", "options", "view"),
    [
        ("families", {"hierarchy": "domains", "genomes": "sim02"}, "family_assignments"),
        ("profiles", {"focus": ["sim03", "sim04"]}, "profile_partners"),
        ("discover", {}, "pattern_llrs"),
        ("hierarchy", {"alignment": "enzymes", "restarts": 2}, "node_llrs"),
    ],
)
def test_an_analysis_gives_the_tables_of_a_local_run(client, clustered, simulated, tmp_path, analysis, options, view):
    clustered.load("hierarchy", simulated.library, simulated.classification, name="domains")
    clustered.load("alignment", ENZYMES / "alignment.afa.xz", name="enzymes")
    remote = Warehouse(shutil.copytree(clustered.path, tmp_path / "remote", symlinks=True), scheduler=client)
    client.wait_for_workers(2)
    with get_task_stream(client) as stream:
        remote.run(analysis, **options)
    clustered.run(analysis, **options)
    rows = f"from {view} order by all"
    assert stream.data
    assert remote.sql(rows).rows() == clustered.sql(rows).rows() != []


def test_a_build_gives_the_tables_of_a_local_one(client, simulated, tmp_path):
    for file in simulated.proteomes[:4]:
        write(tmp_path / "genomes" / file.name, file.read_text())
    local, remote = Warehouse(tmp_path / "local"), Warehouse(tmp_path / "remote", scheduler=client)
    client.wait_for_workers(2)
    with get_task_stream(client) as stream:
        for warehouse in (local, remote):
            warehouse.load("proteome", simulated.proteomes[5], reference="known")
            assert not warehouse.build(tmp_path / "genomes", traits=simulated.genomes).failed
    assert stream.data
    for view in ("clusters", "orthologues", "store.core_trees", "inferred_annotations", "trait_scores", "profiles"):
        assert remote.sql(f"from {view} order by all").rows() == local.sql(f"from {view} order by all").rows() != []
