"""Dask, representatives, and a thousand genomes."""

import json
import time
from dataclasses import asdict

import duckdb
from distributed import Client, LocalCluster
from sklearn.metrics import adjusted_rand_score

from benchmarks.bench_families import scop_library
from benchmarks.collection import FOCUS, write_collection
from benchmarks.harness import DATA, Cost, Figure, cached, copy_of, famhouse, prokaryotes, speed_up
from famhouse import Warehouse
from famhouse.core.commands import command_class
from famhouse.core.options import build
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from famhouse.schema.views import view_files
from famhouse.store.relations import all_relations, definition

LABELS = "select cluster from clusters where run = $run order by genome, protein"
ACROSS_GENOMES = {
    "core-clusters": {},
    "accessory-clusters": {},
    "unique-clusters": {},
    "conserved-unknowns": {},
    "missing-clusters": {"genome": FOCUS[1]},
    "paralogues": {"genome": FOCUS[1]},
    "similar-genomes": {"genome": FOCUS[1]},
    "suggested-names": {"genome": FOCUS[1]},
    "relatives": {"protein": "sim050_2000s3"},
}


def _agreement(warehouse, one, other):
    return adjusted_rand_score(*(warehouse.sql(LABELS, run=run).df().cluster for run in (one, other)))


def bench_dask(folder):
    base = scop_library(folder)
    # About a minute's work for one worker, so that the two seconds of planning and publishing do not decide it.
    names = ("ecoli", "helicobacter", "listeria", "shewanella", "haloferax", "prevotella")
    famhouse(base, "load", "proteome", *(DATA / f"genomes/prokaryotes/{name}.faa.gz" for name in names))
    jobs = {
        "search": (["search", "--engine", "blast", "--genomes", "ecoli"], "from hits order by all"),
        "families": (["families", "--hierarchy", "scop"], "from family_assignments order by all"),
    }
    costs, tables = {}, {}
    for workers in (1, 2):
        options = {"n_workers": workers, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(**options) as cluster, Client(cluster):
            for job, (arguments, rows) in jobs.items():
                path = copy_of(base, folder)
                costs[job, workers] = famhouse(path, "run", *arguments, "--scheduler", cluster.scheduler_address)
                tables[job, workers] = Warehouse(path).sql(rows).rows()
    for job in jobs:
        assert tables[job, 1] == tables[job, 2]
        yield speed_up(f"`run {job}` on two Dask workers", costs[job, 2], costs[job, 1], "on one", must=1.7)


def bench_representatives(folder):
    real = Warehouse(prokaryotes(folder))
    agreement = _agreement(real, "clusters", real.run("clusters", representatives=True))
    yield Figure("Clusters by representatives against the full search's, 32 prokaryotes", agreement, "ARI", must=0.95)

    files = write_simulation(Design(genomes=100, families=200, length=300, orphans=5, divergence=0.02, seed=5), folder)
    famhouse(folder / "strains", "load", "proteome", *files.proteomes)
    quick = famhouse(copy_of(folder / "strains", folder), "run", "clusters", "--representatives")
    full = famhouse(folder / "strains", "run", "clusters")
    yield speed_up("Clusters by representatives, 100 simulated strains", quick, full, "the full search", must=5)
    strains = Warehouse(folder / "strains")
    yield Figure(
        "Their agreement", _agreement(strains, "clusters", strains.run("clusters", representatives=True)), "ARI", 0.95
    )


def _build_thousand(path):
    files = cached("collection", write_collection)
    commands = {
        "Loading 1,000 genomes (4 M proteins)": ["load", "proteome", files / "proteomes"],
        "Loading their traits": ["load", "genomes", files / "genomes.tsv"],
        "Loading 101 M hits among representatives": ["load", "hits", files / "representatives.tsv"],
        "Loading the best hits of three focus genomes": ["load", "hits", files / "best.tsv"],
        "Clustering them": ["run", "clusters", "--representatives", "--hits", "representatives"],
        "Profiling the three": ["run", "profiles", "--focus", ",".join(FOCUS), "--hits", "best"],
    }
    path.mkdir()
    costs = {what: asdict(famhouse(path / "warehouse", *words, "--memory", "6GB")) for what, words in commands.items()}
    (path / "costs.json").write_text(json.dumps(costs))


def _fastest(call, repeat):
    seconds = []
    for _ in range(repeat):
        started = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - started)
    return min(seconds)


def _native_copy(session, path):
    """The same views over native DuckDB tables, but for the hits and sequences that no query here reads."""
    session.create_views("show tables")
    session.execute(f"attach '{path}' as native; create schema native.store")
    for table in session.manifest.columns:
        rows = "limit 0" if table in ("imported_hits", "sequences") else ""
        session.execute(f"create table native.store.{table} as from memory.store.{table} {rows}")
    session.execute("detach native")
    with duckdb.connect(path) as native:
        for name in filter(view_files().__contains__, all_relations(session.manifest)):
            native.execute(definition(name))


def bench_thousand(folder):
    """The warehouse is built, and timed with `--memory 6GB`, when the cache is filled."""
    built = cached("thousand", _build_thousand)
    for what, cost in json.loads((built / "costs.json").read_text()).items():
        yield Figure(
            what, Cost(**cost).memory, "GB", must=8, at_most=True, detail=f"{Cost(**cost).cpu:.0f} CPU seconds"
        )

    large, small = built / "warehouse", prokaryotes(folder)
    lookups = {
        path: f"from proteins where protein = '{p}'" for path, p in [(large, "sim050_2000s3"), (small, "PA0001")]
    }
    for interface, seconds in [
        ("the command line", [famhouse(path, "sql", sql, repeat=7).seconds for path, sql in lookups.items()]),
        ("Python", [_fastest(lambda p=p, s=sql: Warehouse(p).sql(s).rows(), 15) for p, sql in lookups.items()]),
    ]:
        detail = f"{seconds[0]:.3f} s; among 32 genomes {seconds[1]:.3f} s"
        yield Figure(f"A protein's lookup, by {interface}", seconds[0] / seconds[1], "x the time", 2, 1.2, True, detail)

    warehouse = Warehouse(large)
    with warehouse.session() as session:
        _native_copy(session, folder / "native.duckdb")
    for name, options in ACROSS_GENOMES.items():
        with warehouse.session() as session:
            sql = build(command_class("query", name), options).rows(session)

        def natively(sql=sql):
            with duckdb.connect(folder / "native.duckdb", read_only=True) as native:
                used = {
                    key: list(v) if isinstance(v, tuple) else v
                    for key, v in sql.parameters.items()
                    if f"${key}" in sql.text
                }
                native.sql(sql.text, params=used or None).to_arrow_table()

        ours, peer = _fastest(lambda n=name, o=options: warehouse.query(n, **o).arrow(), 2), _fastest(natively, 2)
        detail = f"{ours:.2f} s; the same views over native tables {peer:.2f} s"
        yield Figure(f"`query {name}`, 1,000 genomes", ours / peer, "x the time", 2, 1.2, True, detail)
