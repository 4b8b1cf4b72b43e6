"""Orthogroups against three gold standards, and from files to orthogroups beside Proteinortho and Roary."""

import gzip
import lzma
import shutil
from collections import Counter
from io import StringIO

import pandas as pd
from Bio import Phylo

from benchmarks.harness import DATA, THREADS, Figure, cached, copy_of, famhouse, prokaryotes, speed_up, timed
from famhouse import Warehouse

ORTHOLOGY = DATA / "orthology"
ARCHAEA = ("haloferax", "pyrococcus")
APART = (("rpoB", "rpoC"), ("valS", "ileS"), ("ffh", "ftsY"), ("atpD", "fliI"))


def refogs():
    """A table of group, genome, protein and low_certainty."""
    table = pd.read_csv(ORTHOLOGY / "orthobench/refogs.tsv", sep="\t")
    return table.rename(columns={"refog": "group", "gene": "protein", "species": "genome"})


def markers():
    return pd.read_csv(ORTHOLOGY / "markers.tsv.xz", sep="\t").rename(columns={"marker": "group"})


def pillars():
    table = pd.read_csv(ORTHOLOGY / "ygob/genes.tsv.xz", sep="\t")
    return table.rename(columns={"pillar": "group", "gene": "protein", "species": "genome"})


def group_scores(truth, found):
    """OrthoBench's precision, recall and F (Emms and Kelly 2020). `found` has genome, protein and cluster."""
    sizes, right, wrong, missed = Counter(found.cluster), 0.0, 0.0, 0.0
    truth = truth.merge(found, on=["genome", "protein"], how="left")
    for _, group in truth.groupby("group"):
        doubtful, sure = Counter(group.cluster[group.low_certainty == 1]), group.cluster[group.low_certainty == 0]
        shared, n = sure.value_counts(), len(sure)
        together = sum(k * (k - 1) / 2 for k in shared)
        right += together / (n - 1)
        wrong += sum(k * (sizes[cluster] - doubtful[cluster] - k) for cluster, k in shared.items()) / (n - 1)
        missed += (n * (n - 1) / 2 - together) / (n - 1)
    return _scores(right, wrong, missed)


def pair_scores(truth, pairs):
    """Precision, recall and F of pairs of proteins of two genomes, given in both directions."""
    both = truth.merge(truth, on="group").query("genome_x != genome_y")
    true, found = set(zip(both.protein_x, both.protein_y, strict=True)), set(pairs)
    return _scores(len(true & found), len(found - true), len(true - found))


def _scores(right, wrong, missed):
    return right / (right + wrong), right / (right + missed), 2 * right / (2 * right + wrong + missed)


def _figure(what, scores, must=None, goal=None, peer=""):
    precision, recall, f = scores
    return Figure(what, f, "F", must, goal, detail=f"precision {precision:.3f}, recall {recall:.3f}{peer}")


def _found(warehouse, run="orthogroups"):
    return warehouse.sql("select genome, protein, cluster from clusters where run = $run", run=run).df()


def _pairs(path):
    return Warehouse(path).sql("select protein, other_protein from orthologues").rows()


def _unpacked(files, folder, ending):
    folder.mkdir()
    for file in files:
        opener = lzma.open if file.suffix == ".xz" else gzip.open
        with opener(file) as packed, (folder / f"{file.name.split('.')[0]}{ending}").open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    return sorted(folder.iterdir())


def _from_files(path, files):
    return famhouse(path, "load", "proteome", *files) + famhouse(path, "run", "orthogroups")


def orthobench(folder):
    def make(path):
        famhouse(path, "load", "proteome", ORTHOLOGY / "orthobench/proteomes")
        famhouse(path, "run", "search", "--representatives")

    return copy_of(cached("orthobench", make), folder)


def yeasts_with_positions(folder):
    """A folder of the yeasts' proteins, each with a GFF3 of YGOB's positions."""
    files = _unpacked(sorted(ORTHOLOGY.glob("ygob/proteomes/*")), folder / "located", ".faa")
    for file in files:
        genes = pillars().query(f"genome == {file.stem!r}")
        lines = (
            f"{g.chromosome}\tYGOB\tCDS\t{g.start}\t{g.end}\t.\t{g.strand}\t0\tID={g.protein}\n"
            for g in genes.itertuples()
        )
        file.with_suffix(".gff3").write_text("##gff-version 3\n" + "".join(lines))
    return folder / "located"


def bench_orthobench(folder):
    warehouse = Warehouse(orthobench(folder))
    warehouse.run("orthogroups")
    yield _figure("OrthoBench's genes", group_scores(refogs(), _found(warehouse)), 0.80, 0.87)


def bench_positions(folder):
    _from_files(folder / "w", [yeasts_with_positions(folder)])
    yield _figure("YGOB orthologues, with gene positions", pair_scores(pillars(), _pairs(folder / "w")), 0.93, 0.96)


def bench_yeasts(folder):
    files = _unpacked(sorted(ORTHOLOGY.glob("ygob/proteomes/*")), folder / "files", ".faa")
    ours = min((_from_files(folder / name, files) for name in "vw"), key=lambda cost: cost.seconds)
    theirs = timed("proteinortho", f"-cpus={THREADS}", *files, cwd=folder)
    rows = pd.read_csv(folder / "myproject.proteinortho.tsv", sep="\t").iloc[:, 3:].to_numpy()
    pairs = [
        (one, other)
        for row in rows
        for i, j in ((0, 1), (0, 2), (1, 2), (1, 0), (2, 0), (2, 1))
        for one in row[i].split(",")
        for other in row[j].split(",")
        if "*" not in (one, other)
    ]
    peer = f"; Proteinortho's F {pair_scores(pillars(), pairs)[2]:.3f}"
    yield _figure("YGOB orthologues", pair_scores(pillars(), _pairs(folder / "w")), 0.93, 0.96, peer)
    yield speed_up("Three yeasts, files to orthogroups", ours, theirs, "Proteinortho", 2, 5)


def bench_pneumococci(folder):
    files = _unpacked(sorted(DATA.glob("annotated/pneumococcus/*")), folder / "files", ".gff")
    ours = min((_from_files(folder / name, files) for name in "vw"), key=lambda cost: cost.seconds)
    theirs = timed("roary", "-p", THREADS, "-f", "roary", *files, cwd=folder)
    their_core = int((folder / "roary/summary_statistics.txt").read_text().splitlines()[0].split()[-1])
    kinds = Warehouse(folder / "w").sql("select kind from cluster_summary").df().kind
    core = int((kinds == "core").sum())
    detail = f"{core:,} of {len(kinds):,}; Roary {their_core:,}"
    yield Figure(
        "15 pneumococci: core, off Roary's", 100 * abs(core / their_core - 1), "%", 10, at_most=True, detail=detail
    )
    yield speed_up("15 pneumococci, files to orthogroups", ours, theirs, "Roary", 2, 5)


def bench_prokaryotes(folder):
    warehouse = Warehouse(path := prokaryotes(folder))
    ((searching,),) = warehouse.sql("select seconds from runs where run = 'search'").rows()
    cost = famhouse(path, "run", "orthogroups")
    detail = f"{cost.seconds:.1f} s and {cost.memory:.2f} GB; the search {searching:.1f} s"
    yield Figure(
        "32 prokaryotes: orthogroups' time, of the search's",
        cost.seconds / searching,
        "",
        0.25,
        at_most=True,
        detail=detail,
    )
    found = _found(warehouse)
    yield _figure("GTDB's markers", group_scores(markers(), found[~found.genome.isin(ARCHAEA)]), 0.95, 0.98)

    warehouse.run("clusters")
    named = (
        "select gene, cluster from clusters join proteins using (genome, protein) where genome = 'ecoli' and run = $run"
    )
    groups, clusters = (dict(warehouse.sql(named, run=run).rows()) for run in ("orthogroups", "clusters"))
    yield Figure(
        "Pairs of paralogues and fusion partners apart", sum(groups[a] != groups[b] for a, b in APART), "of 4", 4
    )
    yield Figure("RpoB and RpoC in different clusters", int(clusters["rpoB"] != clusters["rpoC"]), "", 1)

    # Nothing was fitted to these. A symbol is a rough truth: synonyms part orthologues, and paralogues share one.
    symbols = "select genome, protein, gene as group from proteins where regexp_full_match(gene, '[a-xz][a-z]{2}[A-Z]')"
    truth, scores = warehouse.sql(symbols).df().assign(protein=lambda table: table.genome + " " + table.protein), {}
    for run in ("orthogroups", "clusters"):
        labelled = _found(warehouse, run).assign(protein=lambda table: table.genome + " " + table.protein).merge(truth)
        both = labelled.merge(labelled, on="cluster").query("genome_x != genome_y")
        scores[run] = pair_scores(truth, zip(both.protein_x, both.protein_y, strict=True))
    yield _figure(
        "Pairs with one gene symbol", scores["orthogroups"], 0.87, peer=f"; the clusters' F {scores['clusters'][2]:.3f}"
    )

    cost = famhouse(path, "export", "species-tree", "-o", "-")
    tree = Phylo.read(StringIO(cost.output), "newick")
    clades = {frozenset(tip.name for tip in clade.get_terminals()) for clade in tree.find_clades()}
    phyla = warehouse.sql("select phylum, list(genome) from genomes group by phylum having count(*) > 1").rows()
    broken = [phylum for phylum, genomes in phyla if frozenset(genomes) not in clades]
    yield Figure(
        "Species tree: phyla that are no clade",
        len(broken),
        "",
        0,
        at_most=True,
        detail=f"{cost.seconds:.1f} s {' '.join(broken)}",
    )
    yield Figure(
        "Helicobacter and Mycoplasma as sisters", int({"helicobacter", "mycoplasma"} in clades), "", 0, at_most=True
    )


def bench_adding_a_genome(folder):
    warehouse = Warehouse(prokaryotes(folder))
    whole = _found(warehouse, warehouse.run("orthogroups", name="whole"))
    warehouse.remove(genome="enterococcus")
    before = _found(warehouse, warehouse.run("orthogroups"))
    warehouse.load("proteome", *DATA.glob("genomes/prokaryotes/enterococcus.*"))
    after = _found(warehouse, warehouse.run("orthogroups"))
    both = before.merge(after, on=["genome", "protein"])
    kept = 100 * len(set(before.cluster) & set(after.cluster)) / before.cluster.nunique()
    yield Figure("A 32nd genome: identifiers kept", kept, "%", 97)
    yield Figure("A 32nd genome: proteins that keep theirs", 100 * (both.cluster_x == both.cluster_y).mean(), "%", 97)
    pairs = whole.merge(after, on=["genome", "protein"])[["cluster_x", "cluster_y"]].drop_duplicates()
    differing = 2 * len(pairs) - whole.cluster.nunique() - after.cluster.nunique()
    yield Figure("A 32nd genome: groups unlike a rebuild's", differing, "", 0, at_most=True)
