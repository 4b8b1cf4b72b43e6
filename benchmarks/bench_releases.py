"""What an update costs beside a full build, and what kills leave behind."""

from benchmarks.bench_go import ECOLI, ONTOLOGY
from benchmarks.harness import DATA, Figure, cached, copy_of, famhouse
from famhouse import Warehouse
from tests.kills import kill_writers

PROTEOMES = DATA / "genomes" / "prokaryotes"
SHEWANELLA, LATER = PROTEOMES / "shewanella.faa.gz", DATA / "genomes/releases/ecoli_uniprot_later.faa.gz"
OTHERS = sorted(set(PROTEOMES.glob("*")) - {SHEWANELLA, PROTEOMES / "ecoli.faa.gz"})
ANALYSES = [
    ["load", "genomes", DATA / "genomes" / "prokaryotes.tsv"],
    ["load", "hierarchy", DATA / "scop" / "astral95.fa.gz", "--name", "scop"],
    ["load", "ontology", *ONTOLOGY],
    ["load", "uniprot", ECOLI, DATA / "uniprot/synechocystis_UP000001425.dat.gz", "--reference", "uniprot"],
    ["run", "clusters"],
    ["run", "orthogroups"],
    ["run", "species-tree"],
    ["run", "annotate"],
    ["run", "families", "--hierarchy", "scop"],
    ["run", "profiles", "--focus", "ecoli"],
    ["run", "discover"],
    ["run", "go", "--evidence", "all", "--learn-from", "uniprot", "--name", "go"],
]
REDONE = """
    select analysis, sum(seconds) / sum(sum(seconds)) over () as part
    from runs where snapshot > $since group by analysis order by part desc
"""
# A group's number depends on the history, so its first member stands for it.
RESULTS = {
    "clusters": "select run, genome, protein, min(genome || protein) over (partition by run, cluster) from clusters",
    "species tree": "select parent, genome, round(length, 5), support from store.core_trees",
    "names": "from inferred_annotations",
    "domains": "from family_assignments",
    "profiles": "from profiles",
    "traits": "select trait, protein, round(score, 4), round(p_value, 4) from trait_scores",
    "subfamilies": "select member, min(member) over (partition by subgroup) from subgroups",
    "GO": "select genome, protein, term, round(score, 3) from go_predictions",
}


def _build(path, *proteomes):
    """The cost of every analysis, from files."""
    costs = [famhouse(path, "load", "proteome", *each) for each in proteomes]
    return sum((famhouse(path, *command) for command in ANALYSES), sum(costs[1:], costs[0]))


def _built_31(folder):
    return copy_of(cached("built_31", lambda path: _build(path, [*OTHERS, PROTEOMES / "ecoli.faa.gz"])), folder)


def _updated(path, *load):
    return famhouse(path, "load", "proteome", *load) + famhouse(path, "update")


def analysed(folder):
    """A private warehouse of the 32 prokaryotes with the `ANALYSES`."""
    return copy_of(cached("analysed", lambda path: _updated(_built_31(path.parent).rename(path), SHEWANELLA)), folder)


def _differing(one, other, query):
    both = (
        "select (select count(*) from (from a except all from b)) + (select count(*) from (from b except all from a))"
    )
    tables = {"a": one.sql(query).arrow(), "b": other.sql(query).arrow()}
    assert len(tables["a"]), query
    return one.sql(both, **tables).rows()[0][0]


def bench_prokaryotes(folder):
    """In CPU seconds, against a build of what the two updates end with."""
    later = [LATER, "--genome", "ecoli", "--release", "later"]
    full, path = _build(folder / "fresh", [*OTHERS, SHEWANELLA], later), _built_31(folder)
    warehouse, clusters = Warehouse(path), "select distinct cluster from clusters where run = 'clusters'"
    before = set(warehouse.sql(clusters).rows())

    def share(what, change, must, goal=None):
        since, cost = warehouse.folder.current(), change()
        most = ", ".join(f"{name} {part:.0%}" for name, part in warehouse.sql(REDONE, since=since).rows()[:6])
        detail = f"{cost.cpu:.0f} CPU s, and the build {full.cpu:.0f}" + f". Of the runs' time: {most}" * bool(most)
        return Figure(what, 100 * cost.cpu / full.cpu, "% of a full build", must, goal, True, detail)

    yield share("Adding Shewanella to 31 prokaryotes, and updating", lambda: _updated(path, SHEWANELLA), 10, 7)
    after = set(warehouse.sql(clusters).rows())
    yield Figure("Cluster identifiers that survive it", 100 * len(before & after) / len(before), "%", must=95)
    cached("analysed", lambda target: copy_of(path, folder).rename(target))
    yield share("A new release of E. coli, and updating", lambda: _updated(path, *later), 4, 2)
    yield share("An update with nothing to do", lambda: famhouse(path, "update"), 1)
    counts = {name: _differing(warehouse, Warehouse(folder / "fresh"), query) for name, query in RESULTS.items()}
    detail = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    yield Figure("Rows of results that then differ from a rebuild's", sum(counts.values()), "", 0, None, True, detail)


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
    yield Figure(what, differing, "%", 0.2, at_most=True, detail=f"of {len(found[0]):,}")


def bench_kills(folder):
    faults, interrupted = kill_writers(folder, kills=200)
    detail = ", ".join(f"{count} in {verb}" for verb, count in sorted(interrupted.items()))
    yield Figure("Faults and reader errors after 200 `kill -9`s", len(faults), must=0, at_most=True, detail=detail)
