"""`run discover` on the real prokaryotes, and on simulated genomes that no test uses."""

from collections import Counter

import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.bench_releases import analysed
from benchmarks.harness import DATA, Figure, famhouse, prokaryotes
from famhouse import Warehouse
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design

RESULTS = """
    select member, representative, member_llrs.llr, subfamilies.llr, shuffled_llr
    from member_llrs
    left join subfamilies on subfamilies.run = $run and subfamily = node
    where member_llrs.run = $run
"""
CARBAMOYLTRANSFERASES = """
    select regexp_extract(lower(description), '(ornithine|aspartate) (carbamoyltr|transcarbamyl)', 1) as enzyme,
        coalesce(subgroup, 'none') as subgroup
    from family_assignments
    join proteins using (genome, protein)
    left join (from subgroup_proteins where run = $run) using (genome, protein, start)
    where superfamily = 'c.78.1' and enzyme <> ''
"""


def _built(path, run, what, *options):
    cost = famhouse(path, "run", "discover", *options, "--name", run)
    _, groups, subfamilies, _ = Warehouse(path).summary(run).rows()[0]
    detail = f"{cost.cpu:.1f} CPU s and {cost.memory:.2f} GB; {subfamilies:,} subfamilies in {groups:,} groups"
    return Figure(f"`run discover` over the {what} of 32 prokaryotes", cost.seconds, "s", detail=detail)


def bench_clusters(folder):
    """An update is timed once the clusters have had theirs."""
    path, proteomes = prokaryotes(folder), DATA / "genomes"
    famhouse(path, "remove", "--genome", "shewanella")
    famhouse(path, "run", "discover", "--name", "kept")
    later = proteomes / "releases/ecoli_uniprot_later.faa.gz", "--genome", "ecoli", "--release", "later"
    for what, load in [
        ("a 32nd genome", [proteomes / "prokaryotes/shewanella.faa.gz"]),
        ("a release of E. coli", later),
    ]:
        famhouse(path, "load", "proteome", *load)
        famhouse(path, "run", "clusters")
        cost = famhouse(path, "update")
        yield Figure(f"Updating `discover` after {what}", cost.seconds, "s", detail=f"{cost.cpu:.1f} CPU s")
    yield _built(path, "new", "clusters")
    kept, new = (Counter(Warehouse(path).sql(RESULTS, run=run).rows()) for run in ("kept", "new"))
    what = "Members whose subfamily or score differs between the updated run and a new one"
    yield Figure(what, (kept - new).total() + (new - kept).total(), must=0, at_most=True, detail=f"of {new.total():,}")


def bench_superfamilies(folder):
    path = analysed(folder)
    yield _built(path, "b", "SCOP superfamilies", "--families", "families-scop")
    found = Warehouse(path).sql(CARBAMOYLTRANSFERASES, run="b").df()
    placed = found[found.subgroup != "none"]
    purity = placed.groupby("subgroup").enzyme.agg(lambda enzymes: enzymes.value_counts().max()).sum() / len(found)
    what = "Ornithine and aspartate carbamoyltransferase domains that are in a subfamily of their own enzyme"
    yield Figure(what, 100 * purity, "%", 95, detail=f"{len(found)} domains in {placed.subgroup.nunique()} subfamilies")


def bench_simulated(folder):
    files = write_simulation(Design(genomes=21, families=40, split_families=20, length=250, seed=11), folder)
    warehouse, truth = Warehouse(folder / "warehouse"), pd.read_csv(files.truth, sep="\t").dropna(subset="family")
    warehouse.load("proteome", *files.proteomes)
    run = warehouse.run("discover", genomes=[file.stem for file in files.proteomes[:-1]], name="library")
    members = (
        "select protein, coalesce(subgroup, cluster) as found from clusters left join subgroup_proteins using (protein)"
    )
    found = truth.merge(warehouse.sql(members).df())
    yield Figure("Planted subfamilies, 20 genomes", adjusted_rand_score(found.subfamily, found.found), "ARI", must=0.9)

    warehouse.run("families", hierarchy=run, genomes=files.proteomes[-1].stem)
    meaning = found.groupby("found").subfamily.agg(lambda names: names.mode()[0])
    withheld = truth[(truth.genome == files.proteomes[-1].stem) & (truth.family.str[3:].astype(int) < 20)]
    assigned = withheld.merge(warehouse.sql("select protein, family as found from family_assignments").df(), how="left")
    right = (assigned.found.map(meaning) == assigned.subfamily).mean()
    yield Figure(
        "A withheld genome's members put in their subfamily", 100 * right, "%", 95, detail=f"of {len(assigned)}"
    )
