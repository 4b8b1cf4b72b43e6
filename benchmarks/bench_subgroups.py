"""Subgroups: accuracy on seven enzyme superfamilies and on other data, speed against FastTree, and memory."""

import csv
import lzma
import re
from collections import defaultdict

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

from benchmarks import fit_subgroups
from benchmarks.enzyme_families import SEVEN, benchmark_family, single_functions
from benchmarks.harness import DATA, Figure, cached, famhouse, speed_up, timed
from famhouse import Warehouse
from famhouse.demo.simulate import Design, Simulation, mutate
from famhouse.formats.fasta import read_fasta, write_fasta
from famhouse.formats.files import InputFile
from famhouse.methods.alignment import align
from famhouse.methods.residues import AMINO_ACIDS, GAP, UNKNOWN, encode_rows
from famhouse.methods.similarity import matches_and_overlaps, pack_classes
from famhouse.methods.subgroups.auto import find_subgroups

TREE_CLUSTER = [("max_clade", 2.0), *(("single_linkage", tenths / 10) for tenths in range(6, 16))]
PI3KC = DATA / "hierarchies/pi3kc/alignment.a3m.xz"


def match_columns(path):
    return {record.name: re.sub("[a-z.]", "", record.sequence) for record in read_fasta(InputFile.of(path))}


def tree_cluster(tree, method, threshold):
    """TreeCluster's group for each tip. It calls every singleton -1."""
    lines = timed("TreeCluster.py", "-i", tree, "-m", method, "-t", threshold).output.splitlines()[1:]
    return {tip: tip if group == "-1" else group for tip, group in map(str.split, lines)}


def silhouette_cut(codes):
    """Average linkage on 1 - SS, cut into the 2 to 20 groups of the best silhouette. Allowing more does worse."""
    matches, both = matches_and_overlaps(pack_classes(codes))
    lengths = (codes < UNKNOWN).sum(axis=1)
    distances = (1 - matches / (lengths[:, None] + lengths - both)) * (1 - np.eye(len(codes)))
    merges = linkage(squareform(distances), "average")
    cuts = (fcluster(merges, count, "maxclust") for count in range(2, 21))
    return max(cuts, key=lambda labels: silhouette_score(distances, labels, metric="precomputed"))


def bench_enzymes(folder):
    warehouse, scores = Warehouse(folder / "warehouse"), defaultdict(list)
    for family in SEVEN:
        name, labels = family.name, family / "labels.tsv"
        warehouse.load("alignment", family / "alignment.afa.xz", name=name, tree=family / "tree.nwk")
        warehouse.load("alignment", family / "alignment.afa.xz", name=f"{name}-raw", unaligned=True)
        for way, alignment, method in [
            ("auto", name, "auto"),
            ("raw", f"{name}-raw", "auto"),
            ("sa", name, "automata"),
        ]:
            scores[way].append(
                warehouse.evaluate("subgroups", alignment=alignment, method=method, labels=labels).df().ari[0]
            )
        with labels.open() as file:
            truth = {row["member"]: row["go_id"] for row in csv.DictReader(file, delimiter="\t")}
        for setting in TREE_CLUSTER:
            groups = tree_cluster(family / "tree.nwk", *setting)
            scores[setting].append(adjusted_rand_score([truth[tip] for tip in groups], list(groups.values())))
        rows, terms = benchmark_family(family)
        scores["silhouette"].append(adjusted_rand_score(terms, silhouette_cut(encode_rows(rows))))

    def figure(what, way, *bounds, more=""):
        detail = ", ".join(f"{family.name} {ari:.2f}" for family, ari in zip(SEVEN, scores[way], strict=True))
        return Figure(what, float(np.mean(scores[way])), "mean ARI", *bounds, detail=detail + more)

    best = max(TREE_CLUSTER, key=lambda setting: np.mean(scores[setting]))
    peers = f". Average linkage, cut at the best silhouette, {np.mean(scores['silhouette']):.3f}; "
    peers += f"TreeCluster at its best setting for them, `{best[0]}` at {best[1]}, {np.mean(scores[best]):.3f}"
    yield figure("Subgroups of seven enzyme superfamilies, auto", "auto", 0.82, 0.90, more=peers)
    yield figure("The same from unaligned sequences", "raw", np.mean(scores["silhouette"]))
    yield figure("The same by automata", "sa", 0.45)

    families = ((encode_rows(rows), terms) for rows, terms in map(benchmark_family, SEVEN))
    largest = [
        np.bincount(find_subgroups(rows)).max() / len(rows) for each in families for rows in single_functions(*each)
    ]
    detail = (
        f"of {len(largest)}, with their unrelated members; {np.mean(np.array(largest) >= 0.95):.0%} keep 95% together"
    )
    yield Figure(
        "Their functions, each as a family, left whole", 100 * np.mean(np.array(largest) == 1), "%", 45, detail=detail
    )


def bench_swiss_prot(folder):
    """Families that are unrelated to the seven, each under coefficients that were fitted without it."""
    cases = fit_subgroups.all_cases()
    differing = sum((a != b).sum() for a, b in zip(fit_subgroups.fit(cases), fit_subgroups.in_use(), strict=True))
    yield Figure("Coefficients in use that the fit does not give", differing, must=0, at_most=True)
    for kind, scores in fit_subgroups.cross_validated(cases).items():
        (clades, joined), count = scores.mean(axis=0), f"{len(scores)} families"
        if kind.startswith("one function"):
            bounds = {"must": 60, "goal": 80} if kind == "one function" else {"must": 75}
            yield Figure(f"Swiss-Prot's families of {kind}, left whole", 100 * joined, "%", detail=count, **bounds)
        elif kind.startswith("superfamilies"):
            must = 0.8 if kind == "superfamilies" else 0.55
            yield Figure(
                f"Swiss-Prot's {kind}", joined, "mean ARI", must, detail=f"{count}; {clades:.3f} before joining"
            )


def bench_simulated(folder):
    """Seeds that the coefficients were not fitted to."""
    exact = defaultdict(list)
    for seed in range(100, 120):
        families = defaultdict(list)
        for genome in Simulation(Design(seed=seed)).genomes():
            for protein in filter(lambda protein: protein.gene, genome.proteins):
                families[protein.gene.family].append(protein)
        for proteins in families.values():
            truth = [protein.gene.symbol for protein in proteins]
            found = find_subgroups(encode_rows(align([protein.sequence for protein in proteins])))
            exact[len(set(truth)) > 1].append(adjusted_rand_score(truth, found) == 1)
    for is_split, what in [(True, "planted subfamilies recovered exactly"), (False, "no subfamilies left whole")]:
        found = exact[is_split]
        yield Figure(f"Simulated families with {what}", float(np.mean(found)), must=0.95, detail=f"of {len(found)}")


def bench_hierarchies(folder):
    """Domain families with nested labels, against the level of those that fits best and against their leaves."""
    for name, must in [("pi3kc", 0.6), ("gt8", 0.6), ("epk", 0.75)]:
        rows = match_columns(DATA / "hierarchies" / name / "alignment.a3m.xz")
        with lzma.open(DATA / "hierarchies" / name / "labels.tsv.xz", "rt") as file:
            paths = {row["member"]: row["path"].split("/") for row in csv.DictReader(file, delimiter="\t")}
        found = find_subgroups(encode_rows(list(rows.values())))
        depths = range(2, max(map(len, paths.values())) + 1)
        scores = [adjusted_rand_score(["/".join(paths[member][:depth]) for member in rows], found) for depth in depths]
        detail = f"{len(set(found))} subgroups; by level: " + ", ".join(f"{score:.2f}" for score in scores)
        yield Figure(f"Subgroups of {name} against its best-fitting level", max(scores), "ARI", must, detail=detail)


def fresh_run(folder, name, alignment, *options):
    """The cost of `run subgroups` once its kernels are compiled, and that of the load before it."""
    loading = famhouse(folder / name, "load", "alignment", alignment, "--name", name)
    runs = [famhouse(folder / name, "run", "subgroups", "--alignment", name, "--name", run, *options) for run in "ab"]
    return min(runs, key=lambda cost: cost.seconds), loading


def bench_speed(folder):
    with (folder / "pi3kc.afa").open("w") as file:
        write_fasta(file, match_columns(PI3KC).items())
    peer = timed("FastTree", "-noml", "-quiet", "-out", folder / "tree.nwk", folder / "pi3kc.afa")
    peer += timed("TreeCluster.py", "-i", folder / "tree.nwk", "-t", 2.0)
    ours, loading = fresh_run(folder, "pi3kc", PI3KC)
    name = "FastTree -noml and TreeCluster"
    yield speed_up("Subgroups of 8,757 aligned rows", ours, peer, name, must=2, goal=5)
    yield speed_up("The same with the load", ours + loading, peer, name)
    yield speed_up("The same by automata", fresh_run(folder, "sa", PI3KC, "--method", "automata")[0], peer, name)

    family = DATA / "enzymes/aminotransferases"
    famhouse(folder / "at", "load", "alignment", family / "alignment.afa.xz", "--tree", family / "tree.nwk")
    cost = famhouse(folder / "at", "run", "subgroups", "--alignment", "alignment", "--method", "automata")
    yield Figure("Automata on 471 aminotransferases", cost.seconds, "s", detail="the paper took 408 s for 617")


def bench_memory(folder):
    def make(path):
        """Each real row of PI3Kc, mutated at a tenth of its sites, five or six times over."""
        codes, random = encode_rows(list(match_columns(PI3KC).values())), np.random.default_rng(0)
        codes = codes[np.arange(50_000) % len(codes)]
        codes[codes < 20] = mutate(random, codes[codes < 20], 0.1)
        letters = np.frombuffer((AMINO_ACIDS + "X-").encode(), np.uint8)[codes.clip(0, GAP)]
        with path.open("w") as file:
            write_fasta(file, ((f"row{number}", row.tobytes().decode()) for number, row in enumerate(letters)))

    warehouse = folder / "warehouse"
    famhouse(warehouse, "load", "alignment", cached("pi3kc_50000.afa", make), "--name", "large")
    for method in ("auto", "automata"):
        cost = famhouse(warehouse, "run", "subgroups", "--alignment", "large", "--method", method)
        detail = f"{cost.seconds:.1f} s"
        yield Figure(f"Subgroups of 50,000 rows, {method}", cost.memory, "GB", must=4, at_most=True, detail=detail)
