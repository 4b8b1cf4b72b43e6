"""Scoring and inferring hierarchies, against the original BPPS program's run and against planted truth."""

import numpy as np

from benchmarks.harness import Figure, famhouse
from famhouse import Warehouse
from famhouse.methods.hierarchies.hierarchy import Hierarchy
from famhouse.methods.hierarchies.moves import Limits
from famhouse.methods.hierarchies.optimize import optimize
from famhouse.methods.hierarchies.scorer import Scorer
from famhouse.methods.hierarchies.search import Search
from tests.hierarchies import real
from tests.hierarchies.planted import plant, shuffled
from tests.support import value

SEEDS = range(5)


def bench_original(folder):
    original = real.original()
    error = np.abs(original.refit().llrs - original.llrs)[1:].max()
    what = "Largest error of a non-root subLLR, given the original's weights, assignments and patterns"
    yield Figure(what, error, "nats", 0.5, at_most=True)
    llr = Scorer(original.codes).fit(original.hierarchy).llr
    what, difference = "Difference in total LLR, with our own weights and patterns", abs(llr / real.ORIGINAL_LLR - 1)
    yield Figure(what, 100 * difference, "%", 3, at_most=True, detail=f"{llr:,.0f} against 23,869")


def bench_planted(folder):
    recovered, right, left, nodes = [], [], [], []
    for seed in SEEDS:
        case = plant(seed, per_leaf=100, random=30)
        scorer = Scorer(case.codes)
        for contrast, planted in zip(scorer.fit(case.truth).contrasts, case.patterns, strict=True):
            found = dict(zip(contrast.columns.tolist(), contrast.outcomes, strict=True))
            recovered += [column in found and found[column][residue] == 0 for column, residue in planted.items()]
        right.append(np.mean(optimize(scorer, case.mislabelled(0.2, seed)).hierarchy.nodes == case.truth.nodes))
    original = real.original()
    for codes, labelled in [(case.codes, case.truth), (original.codes, original.hierarchy), real.family("gt8")]:
        scorer = Scorer(shuffled(codes))
        left.append(optimize(scorer, labelled).nonroot_llr)
        search = Search(scorer, Limits(), np.random.default_rng(0))
        nodes.append(len(search.improve(Hierarchy.bare(len(codes))).hierarchy))
    yield Figure("Planted patterns recovered", 100 * np.mean(recovered), "%", 100, detail=f"of {len(recovered)}")
    yield Figure(
        "Sequences put right from 20% wrong labels", 100 * min(right), "%", 95, detail="worst of 5 simulations"
    )
    detail = "worst of a simulation, the reference rows and GT8"
    yield Figure("Optimized non-root LLR after shuffling columns", max(left), "nats", 0, at_most=True, detail=detail)
    yield Figure("Nodes found de novo after shuffling columns", max(nodes), "", 1, at_most=True, detail=detail)


def bench_scrambled(folder):
    for name in ("pi3kc", "gt8", "epk"):
        codes, labelled = real.family(name)
        scorer = Scorer(codes)
        trees = [labelled, *(real.scrambled(labelled, seed) for seed in range(3))]
        for stage, fit in (("as labelled", scorer.fit), ("optimized", lambda tree, s=scorer: optimize(s, tree))):
            ours, *others = (fit(tree).llr for tree in trees)
            what = f"Lead of the {name} tree over the best of 3 with scrambled leaves, {stage}"
            yield Figure(what, ours - max(others), "nats", 0, detail=f"{ours:,.0f} against {max(others):,.0f}")


def bench_de_novo(folder):
    """The original is not installed: its 23,994 nats in 268 CPU seconds were measured on the same kind of machine."""
    warehouse = folder / "warehouse"
    famhouse(warehouse, "load", "alignment", real.REFERENCE_ROWS, "--name", "reference")

    def infer(name, *options):
        # The original's least size is the default; its least gain is not.
        command = ["run", "hierarchy", "--alignment", "reference", "--name", name, "--min-nats", 10, "--threads", 1]
        cost = famhouse(warehouse, *command, *options)
        return cost, value(Warehouse(warehouse), "select llr from hierarchy_llrs where run = $run", run=name)

    infer("warm", "--restarts", 1, "--min-members", 500)
    for what, options, goal in [("One search", ["--restarts", 1], 100), ("Four searches, recombined,", [], None)]:
        cost, llr = infer(what, *options)
        speed = real.ORIGINAL_SECONDS / cost.cpu * (llr > real.ORIGINAL_DE_NOVO)
        detail = f"{llr:,.0f} nats in {cost.cpu:.2f} CPU s; the original 23,994 in 268, as recorded"
        yield Figure(f"{what} de novo on 2,000 rows, past the original", speed, "x as fast", 20, goal, detail=detail)
    yield Figure("LLR de novo", llr, "nats", 28_966, detail="trying every edit at every node gave 29,258")
    yield Figure(
        "LLR de novo, held to the original's depth of 2", infer("shallow", "--max-depth", 2)[1], "nats", 26_500
    )

    original = real.original()
    search = Search(Scorer(original.codes, original.weights), Limits(nats_per_weight=10), np.random.default_rng(0))
    best = search.recombine([search.improve(Hierarchy.bare(2000)).hierarchy for _ in range(4)])
    yield Figure("LLR de novo, with the very weights of the original's run", best.llr, "nats", 26_500, 28_500)


def bench_large(folder):
    """The default options, on all of PI3Kc and of the kinases."""
    warehouse, costs = folder / "warehouse", {}
    for name in ("pi3kc", "epk"):
        famhouse(warehouse, "load", "hierarchy", *(real.FOLDER / name).iterdir(), "--name", name)
    famhouse(warehouse, "run", "hierarchy", "--alignment", "pi3kc", "--name", "warm", "--min-members", 2000)
    for name in ("pi3kc", "epk"):
        scoring = famhouse(warehouse, "run", "llr", "--hierarchy", name, "--optimize", "--name", f"curated-{name}")
        costs[name] = famhouse(warehouse, "run", "hierarchy", "--alignment", name, "--name", f"inferred-{name}")
    llrs = dict(Warehouse(warehouse).sql("select run, llr from hierarchy_llrs").rows())
    what, search = (
        "Inferring the hierarchy of 17,976 kinases, against `run llr --optimize` on the curated one",
        costs["epk"],
    )
    detail = f"{search.seconds:.1f} s, {search.cpu:.1f} CPU s and {search.memory:.2f} GB; {scoring.seconds:.1f} s"
    yield Figure(what, search.seconds / scoring.seconds, "x the time", 10, 3, at_most=True, detail=detail)
    yield Figure(
        "Its LLR", llrs["inferred-epk"], "nats", round(llrs["curated-epk"]), detail="the bound is the curated one's"
    )
    detail = f"in {costs['pi3kc'].cpu:.1f} CPU s; trying every edit at every node gave 112,711"
    yield Figure("LLR de novo of all 8,757 rows of PI3Kc", llrs["inferred-pi3kc"], "nats", 111_584, detail=detail)


def bench_kinases(folder):
    costs = {}
    for rows in (17_976, 50_000, 200_000):
        warehouse = folder / f"warehouse{rows}"
        files = _kinases(folder, rows) if rows > 17_976 else (real.FOLDER / "epk").iterdir()
        famhouse(warehouse, "load", "hierarchy", *files, "--name", "kinases")
        costs[rows] = famhouse(warehouse, "run", "llr", "--hierarchy", "kinases", "--optimize")
    detail = f"{costs[17_976].seconds:.1f} s, with --optimize and every table"
    yield Figure("Memory for 17,976 kinases in 163 nodes", costs[17_976].memory, "GB", 2, at_most=True, detail=detail)
    detail = "; ".join(f"{rows:,} rows {cost.cpu:.1f} CPU s, {cost.memory:.2f} GB" for rows, cost in costs.items())
    exponent = np.log(costs[200_000].cpu / costs[50_000].cpu) / np.log(4)
    yield Figure("Exponent of time in rows, from 50,000 to 200,000", exponent, "", 1.2, at_most=True, detail=detail)


def _kinases(folder, rows):
    """Files of so many kinases: copies of the real ones, each with 3% of its residues drawn from another."""
    rng, labels = np.random.default_rng(0), real.table("epk/labels.tsv.xz")
    real_codes, letters = real.family("epk")[0], np.frombuffer(b"ACDEFGHIKLMNPQRSTVWYX-", np.uint8)
    with (folder / "rows.afa").open("w") as fasta, (folder / "labels.tsv").open("w") as table:
        table.write("member\tpath\tphylum\n")
        for row, (source, donor) in enumerate(rng.integers(len(labels), size=(rows, 2))):
            codes = np.where(rng.random(real_codes.shape[1]) < 0.03, real_codes[donor], real_codes[source])
            fasta.write(f">k{row}\n{letters[codes].tobytes().decode()}\n")
            table.write(f"k{row}\t{labels[source]['path']}\t{labels[source]['phylum']}\n")
    return folder / "rows.afa", folder / "labels.tsv"
