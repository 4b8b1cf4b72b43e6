"""What an update costs beside a full build, and what kills leave behind."""

import json
from dataclasses import asdict

from benchmarks.harness import DATA, Cost, Figure, cached, copy_of, famhouse
from famhouse import Warehouse
from tests.kills import kill_writers

PROTEOMES = DATA / "genomes" / "prokaryotes"
# All but GO, for which the prokaryotes' files have no annotations.
BUILD = [
    ["load", "proteome", *sorted(set(PROTEOMES.glob("*")) - {PROTEOMES / "shewanella.faa.gz"})],
    ["load", "genomes", DATA / "genomes" / "prokaryotes.tsv"],
    ["load", "hierarchy", DATA / "scop" / "astral95.fa.gz", "--name", "scop"],
    ["run", "clusters"],
    ["run", "orthogroups"],
    ["run", "species-tree"],
    ["run", "annotate"],
    ["run", "families", "--hierarchy", "scop"],
    ["run", "profiles", "--focus", "ecoli"],
    ["run", "discover"],
]
REDONE = """
    select analysis, sum(seconds) / sum(sum(seconds)) over () as part
    from runs where snapshot > $since group by analysis order by part desc
"""


def _build_31(path):
    path.mkdir()
    costs = [asdict(famhouse(path / "warehouse", *command)) for command in BUILD]
    (path / "costs.json").write_text(json.dumps(costs))


def _add_shewanella(warehouse):
    return famhouse(warehouse, "load", "proteome", PROTEOMES / "shewanella.faa.gz") + famhouse(warehouse, "update")


def analysed(folder):
    """A private warehouse of the 32 prokaryotes with the analyses of `BUILD`."""

    def make(path):
        copy_of(cached("built_31", _build_31) / "warehouse", path.parent).rename(path)
        _add_shewanella(path)

    return copy_of(cached("analysed", make), folder)


def bench_prokaryotes(folder):
    """In CPU seconds. The full build is timed when the cache is filled, and has 31 genomes."""
    built = cached("built_31", _build_31)
    costs = [Cost(**cost) for cost in json.loads((built / "costs.json").read_text())]
    full, path = sum(costs[1:], costs[0]), copy_of(built / "warehouse", folder)
    warehouse, clusters = Warehouse(path), "select distinct cluster from clusters where run = 'clusters'"
    before = set(warehouse.sql(clusters).rows())

    def share(what, change, must, goal=None):
        since, cost = warehouse.folder.current(), change()
        most = ", ".join(f"{name} {part:.0%}" for name, part in warehouse.sql(REDONE, since=since).rows()[:6])
        detail = f"{cost.cpu:.1f} CPU s, and the build {full.cpu:.0f}" + f". Of the runs' time: {most}" * bool(most)
        return Figure(what, 100 * cost.cpu / full.cpu, "% of a full build", must, goal, True, detail)

    def release():
        later = DATA / "genomes" / "releases" / "ecoli_uniprot_later.faa.gz"
        return famhouse(path, "load", "proteome", later, "--genome", "ecoli", "--release", "later") + famhouse(
            path, "update"
        )

    yield share("Adding Shewanella to 31 prokaryotes, and updating", lambda: _add_shewanella(path), 10, 7)
    after = set(warehouse.sql(clusters).rows())
    yield Figure("Cluster identifiers that survive it", 100 * len(before & after) / len(before), "%", must=95)
    cached("analysed", lambda target: copy_of(path, folder).rename(target))
    yield share("A new release of E. coli, and updating", release, 4, 2)
    yield share("An update with nothing to do", lambda: famhouse(path, "update"), 1)


def bench_diamond(folder):
    """How far DIAMOND's hits depend on the batch."""
    files = [PROTEOMES / f"{name}.faa.gz" for name in ("ecoli", "shewanella", "listeria")]
    found = []
    for name, batches in [("whole", [files]), ("stepwise", [files[:2], files[2:]])]:
        for batch in batches:
            famhouse(folder / name, "load", "proteome", *batch)
            famhouse(folder / name, "run", "search", "--engine", "diamond")
        found.append(set(Warehouse(folder / name).sql("select query, subject, bitscore from hits").rows()))
    differing = 100 * len(found[0] ^ found[1]) / len(found[0] | found[1])
    what = "DIAMOND's hits that differ between an updated and a fresh search of three genomes"
    yield Figure(what, differing, "%", detail=f"of {len(found[0]):,}")


def bench_kills(folder):
    faults, interrupted = kill_writers(folder, kills=200)
    detail = ", ".join(f"{count} in {verb}" for verb, count in sorted(interrupted.items()))
    yield Figure("Faults and reader errors after 200 `kill -9`s", len(faults), must=0, at_most=True, detail=detail)
