"""Start-up, and clustering beside the mcl program."""

from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import THREADS, Figure, famhouse, prokaryotes, python, speed_up, timed
from famhouse import Warehouse

# In the order of a search program's output, which mcl handles faster than the order of digests.
EDGES = """
    select query, subject, least(200, -log10(greatest(evalue, 1e-300)))::decimal(6, 2)
    from store.searched_hits
    join (select digest as query, min(genome || protein) as place from store.proteins group by 1) using (query)
    where query <> subject
    order by place, evalue
"""


def bench_start_up(folder):
    warehouse, bare = prokaryotes(folder), python("import duckdb", repeat=15)
    for what, arguments, most in [("--help", ["--help"], 3), ("A small `sql`", ["sql", "from genomes"], 5)]:
        ours = famhouse(warehouse, *arguments, repeat=15)
        detail = f"{ours.seconds:.3f} s; `import duckdb` {bare.seconds:.3f} s"
        yield Figure(what, ours.seconds / bare.seconds, "x the time", most, at_most=True, detail=detail)


def bench_clusters(folder):
    path = prokaryotes(folder)
    warehouse = Warehouse(path)
    yield Figure(
        "Proteins of the 32 prokaryotes", warehouse.sql("select count(*) from proteins").rows()[0][0], must=120950
    )
    yield Figure("Clusters in every one", len(warehouse.query("core-clusters").rows()), must=40)

    warehouse.sql(f"copy ({EDGES}) to $path (header false, delimiter '\t')", path=str(folder / "edges")).rows()
    # mcxload's quickest way to a symmetric graph: `--stream-mirror` takes many times as long.
    loading = ["-abc", "edges", "-ri", "max", "--write-binary", "-write-tab", "names", "-o", "graph"]
    peer = timed("mcxload", *loading, cwd=folder)
    peer += timed("mcl", "graph", "-I", "2", "-te", THREADS, "-use-tab", "names", "-o", "found", cwd=folder)
    ours = min(
        (famhouse(path, "run", "clusters", "--weighting", "evalue", "--name", name) for name in "abc"),
        key=lambda cost: cost.seconds,
    )
    yield speed_up("`run clusters`, 32 prokaryotes", ours, peer, "mcxload and mcl", must=2, goal=4)
    yield Figure("Its memory", ours.memory, "GB", must=3, at_most=True)

    lines = (folder / "found").read_text().splitlines()
    theirs = {int(name): label for label, line in enumerate(lines) for name in line.split()}
    found = dict(warehouse.sql("select digest, cluster from store.clusters where run = 'c'").rows())
    agreement = adjusted_rand_score(list(theirs.values()), [found[digest] for digest in theirs])
    yield Figure("Agreement with mcl on the same graph", agreement, "ARI", must=0.99)
