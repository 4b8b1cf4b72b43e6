"""GO prediction: accuracy on yeast and E. coli, its controls, speed against DIAMOND, and memory on 41 genomes."""

import csv
import gzip
import hashlib
import re

import pandas as pd

from benchmarks.bench_families import pfam_models
from benchmarks.harness import DATA, THREADS, Figure, cached, copy_of, famhouse, timed
from famhouse import Warehouse
from famhouse.methods.go.metrics import Metrics
from famhouse.methods.matrices import sparse

ONTOLOGY = DATA / "go/go-basic_2021-12-15.obo.xz", DATA / "go/interpro2go_2022-10.xz"
YEAST, YEAST_TERMS = DATA / "genomes/eukaryotes/saccharomyces.faa.gz", DATA / "go/yeast_annotations.tsv.gz"
ECOLI = DATA / "uniprot/ecoli_iML1515_2017.dat.xz"
ASPECTS = ("MF", "BP", "CC")
YEAST_MUST, YEAST_GOAL = (0.652, 0.576, 0.736), (0.74, 0.65, 0.78)


def searched_yeast(folder, annotations=YEAST_TERMS):
    def make(path):
        famhouse(path, "load", "proteome", YEAST)
        famhouse(path, "load", "ontology", *ONTOLOGY)
        famhouse(path, "run", "search")

    warehouse = Warehouse(copy_of(cached("yeast_go", make), folder))
    warehouse.load("annotations", annotations)
    return warehouse


def evaluated(warehouse, **options):
    return warehouse.evaluate("go", **options).df().set_index(["method", "aspect"])


def fmax_figures(what, metrics, musts, goals=(None,) * 3):
    for aspect, must, goal in zip(ASPECTS, musts, goals, strict=True):
        coverage = metrics.loc["auto", "coverage"][aspect]
        others = metrics.xs(aspect, level="aspect")["fmax"].drop("auto")
        detail = ", ".join(f"{method} {fmax:.3f}" for method, fmax in others.items())
        detail = f"{coverage:.0%} of proteins have evidence; {detail}"
        yield Figure(f"{what}: Fmax, {aspect}", metrics.loc["auto", "fmax"][aspect], "", must, goal, detail=detail)


def calibration(what, metrics, must=0.05):
    errors = metrics.loc["auto", "calibration_error"]
    detail = ", ".join(f"{aspect} {errors[aspect]:.3f}" for aspect in ASPECTS)
    return Figure(f"{what}: calibration error, worst aspect", errors.max(), must=must, at_most=True, detail=detail)


def bench_yeast(folder):
    warehouse = searched_yeast(folder)
    metrics = evaluated(warehouse)
    yield from fmax_figures("Yeast, 10-fold", metrics, YEAST_MUST, YEAST_GOAL)
    yield calibration("Yeast, 10-fold", metrics)
    ((coverage, accuracy),) = warehouse.sql(
        "select coverage, accuracy from go_grid where inflation = 2 and cutoff = 2"
    ).rows()
    for what, value, expected in (("coverage", coverage, 0.13), ("accuracy", accuracy, 0.44)):
        what = f"Yeast, consensus at cutoff 2: {what}, distance from {expected}"
        yield Figure(what, abs(value - expected), must=0.03, at_most=True, detail=f"{value:.3f}")

    bare = evaluated(warehouse, bare=True)
    yield from fmax_figures("Yeast, InterPro withheld", bare, bare.loc["neighbours", "fmax"][list(ASPECTS)])
    yield calibration("Yeast, InterPro withheld", bare)
    shuffled = evaluated(warehouse, shuffle=True)["fmax"]
    gaps = shuffled["auto"] - shuffled["frequency"]
    detail = ", ".join(f"{aspect} {shuffled['auto', aspect]:.3f}" for aspect in ASPECTS)
    what = "Yeast, shuffled labels: Fmax, greatest excess over term frequency"
    yield Figure(what, gaps.max(), must=0.02, at_most=True, detail=detail)

    unloaded = never_loaded(folder)
    gaps = [abs(unloaded[aspect] - metrics.loc["auto", "fmax"][aspect]) for aspect in ASPECTS]
    detail = ", ".join(f"{aspect} {unloaded[aspect]:.3f}" for aspect in ASPECTS)
    what = "Yeast, test terms never loaded: Fmax, greatest distance from 10-fold"
    yield Figure(what, max(gaps), must=0.03, at_most=True, detail=detail)


def never_loaded(folder):
    """The Fmax of `run go` in ten warehouses, each of which lacks the GO terms of a tenth of the sequences."""
    whole, table = searched_yeast(folder), pd.read_csv(YEAST_TERMS, sep="\t", dtype=str)
    sequences = whole.sql("select accession, sequence from proteins").rows()
    fold_of = {name: hashlib.sha256(sequence.encode()).digest()[0] % 10 for name, sequence in sequences}
    found = []
    for fold in range(10):
        hidden = (table["kind"] == "go") & (table["protein"].map(fold_of) == fold)
        table[~hidden].to_csv(folder / "kept.tsv", sep="\t", index=False)
        warehouse = searched_yeast(folder, folder / "kept.tsv")
        warehouse.run("go")
        predicted = warehouse.sql("from go_predictions join (select protein, accession from proteins) using (protein)")
        found.append(predicted.df().loc[lambda rows, fold=fold: rows["accession"].map(fold_of) == fold])
    scores = pd.concat(found)
    truth = whole.sql(
        "select distinct protein, ancestor as term, aspect from annotations join term_ancestors using (term) "
        "join terms using (term) where kind = 'go' and evidence not in ('IEA', 'ND') "
        "and ancestor not in ('GO:0003674', 'GO:0008150', 'GO:0005575')"
    ).df()
    return {aspect: fmax(scores[scores["aspect"] == aspect], its) for aspect, its in truth.groupby("aspect")}


def fmax(scores, truth):
    proteins, terms = pd.Index(truth["protein"].unique()), pd.Index(pd.concat([truth, scores])["term"].unique())
    scores = scores[scores["protein"].isin(proteins)]
    predicted, true = (
        sparse(
            proteins.get_indexer(rows["protein"]), terms.get_indexer(rows["term"]), (len(proteins), len(terms)), values
        )
        for rows, values in ((scores, scores["score"]), (truth, None))
    )
    metrics = Metrics(true.sum(0) * 0)
    metrics.add(predicted, true)
    return metrics.measures()["fmax"]


def bench_yeast_interpro2go(folder):
    """The yeast table's entries are opaque, so interpro2go cannot map them. SGD's GAF names the entries that map."""
    with gzip.open(DATA / "go/yeast_sgd_2021-11.gaf.gz", "rt") as file:
        rows = [row for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if len(row) == 17]
    entries = {
        (row[16].removeprefix("UniProtKB:"), "interpro", entry)
        for row in rows
        if row[5] == "GO_REF:0000002" and row[16]
        for entry in re.findall(r"IPR\d+", row[7])
    }
    pd.DataFrame(sorted(entries), columns=["protein", "kind", "term"]).to_csv(folder / "entries.csv", index=False)
    warehouse = searched_yeast(folder)
    warehouse.load("annotations", folder / "entries.csv", source="entries")
    yield from fmax_figures("Yeast with interpro2go, 10-fold", evaluated(warehouse), YEAST_MUST, YEAST_GOAL)


def bench_ecoli(folder):
    warehouse = Warehouse(folder / "warehouse")
    warehouse.load("uniprot", ECOLI, genome="ecoli")
    warehouse.load("ontology", *ONTOLOGY)
    metrics = evaluated(warehouse)
    yield from fmax_figures("E. coli with interpro2go, 10-fold", metrics, (0.72, 0.65, 0.79), (0.78, 0.75, 0.89))
    yield calibration("E. coli, 10-fold", metrics)


def bench_yeast_to_ecoli(folder):
    warehouse = searched_yeast(folder)
    warehouse.load("uniprot", ECOLI, genome="ecoli")
    metrics = evaluated(warehouse, held_out="ecoli", bare=True)
    yield from fmax_figures(
        "Yeast to E. coli, sequences alone", metrics, metrics.loc["neighbours", "fmax"][list(ASPECTS)]
    )
    yield calibration("Yeast to E. coli", metrics, must=0.12)
    warehouse.run("go", learn_from="saccharomyces", genomes="ecoli")
    ((nuclear,),) = warehouse.sql("select count(*) from go_predictions where term = 'GO:0005634'").rows()
    yield Figure('Yeast to E. coli: proteins given "nucleus"', nuclear, must=0, at_most=True)


def bench_yeast_to_ecoli_with_pfam(folder):
    """The same, with the domains that famhouse itself finds in the sequences: a seventh of Pfam, and pfam2go."""
    warehouse = searched_yeast(folder)
    warehouse.load("uniprot", ECOLI, genome="ecoli")
    scan_with_pfam(warehouse)
    metrics = evaluated(warehouse, held_out="ecoli", features="none")
    yield from fmax_figures("Yeast to E. coli, with Pfam", metrics, metrics.loc["neighbours", "fmax"][list(ASPECTS)])
    yield calibration("Yeast to E. coli, with Pfam", metrics, must=0.12)


def scan_with_pfam(warehouse):
    warehouse.load("hmms", pfam_models(), name="pfam")
    warehouse.load("ontology", DATA / "references/pfam2go.xz")
    warehouse.run("families", hmms="pfam")


def bench_speed(folder):
    famhouse(searched_yeast(folder).path, "run", "go")  # Compiles the kernels.
    ours = min((famhouse(searched_yeast(folder).path, "run", "go") for _ in range(3)), key=lambda cost: cost.seconds)
    options = "--threads", THREADS, "--quiet"
    peer = timed("diamond", "makedb", "--in", YEAST, "--db", folder / "yeast", *options) + timed(
        *("diamond", "blastp", "--query", YEAST, "--db", folder / "yeast", "--out", folder / "hits.tsv"),
        *("--sensitive", "--max-target-seqs", 0, *options),
    )
    detail = (
        f"{ours.seconds:.2f} s ({ours.cpu:.1f} s of CPU); DIAMOND --sensitive {peer.seconds:.2f} s ({peer.cpu:.1f} s)"
    )
    what = "Yeast, `run go`: time as a share of DIAMOND's all against all"
    yield Figure(what, ours.seconds / peer.seconds, must=1, goal=1 / 3, at_most=True, detail=detail)


def bench_all_genomes(folder):
    warehouse = searched_yeast(folder)
    warehouse.load("proteome", *(file for file in sorted(DATA.glob("genomes/*karyotes/*")) if file != YEAST))
    cost = famhouse(warehouse.path, "run", "go")
    ((proteins, nuclear),) = warehouse.sql(
        "select count(distinct (genome, protein)), count(*) filter (term = 'GO:0005634' and genome in $prokaryotes) "
        "from go_predictions",
        prokaryotes=[file.name.split(".")[0] for file in DATA.glob("genomes/prokaryotes/*")],
    ).rows()
    detail = f"{cost.seconds:.0f} s with the search; terms for {proteins:,} proteins"
    yield Figure("41 genomes from yeast, `run go`: peak memory", cost.memory, "GB", 4, at_most=True, detail=detail)
    yield Figure('41 genomes from yeast: prokaryotic proteins given "nucleus"', nuclear, must=0, at_most=True)
