"""Phylogenetic profiles: traits, partners, the species tree and a thousand genomes."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from skbio import TreeNode
from sklearn.metrics import average_precision_score

from benchmarks.harness import DATA, Figure, cached, copy_of, famhouse, prokaryotes, python, speed_up
from famhouse import Warehouse
from famhouse.demo.simulate import random_codes, spell
from famhouse.formats.fasta import write_fasta
from tests.profiles.strains import Outbreak, write_strains

FLAGELLAR = "(fli|flg|flh|mot|che)[A-Z]"
CILIARY = "(?i)dynein|flagell|cilia|radial spoke|axonem|basal body|centrin|centriol|bardet|(?:delta|epsilon).tubulin"
BASELINES = ("apace", "procom", "rbh")
PEER = """
import sys, numpy, pandas
scores = pandas.read_parquet(sys.argv[1]).pivot(index="qseqid", columns="genome", values="bitscore").fillna(0)
numpy.argpartition(numpy.corrcoef(scores.to_numpy()), -21, axis=1)[:, -21:]
"""


def _is_flagellar(ranking):
    return ranking.gene.str.fullmatch(FLAGELLAR).fillna(False).astype(bool)


def flagellar_precision(warehouse, run, **labels):
    ranking = warehouse.query("trait", run=run, **labels or {"trait": "flagellum"}).df()
    return average_precision_score(_is_flagellar(ranking), ranking.score)


def partner_precision(warehouse, run, top=500, renamed=None):
    """The share in one module of the best pairs among proteins of modules of 2-30, less pairs that share a best hit."""
    members = pd.read_csv(DATA / "genomes/ecoli_kegg_modules.tsv.gz", sep="\t")
    members = members.assign(protein=members.protein.map(renamed)) if renamed else members
    modules = members[members.groupby("module").protein.transform("size").between(2, 30)]
    modules = modules.groupby("protein").module.agg(set).to_dict()
    hits = warehouse.sql("select protein, list(subject) from best_hits where run = $run group by all", run=run).rows()
    subjects = {protein: set(names) for protein, names in hits}
    pairs = warehouse.sql(
        "select distinct least(protein, partner), greatest(protein, partner), score "
        "from profile_partners where run = $run order by score desc, 1, 2",
        run=run,
    ).rows()
    judged = [(a, b) for a, b, _ in pairs if a in modules and b in modules and subjects[a].isdisjoint(subjects[b])]
    return sum(not modules[a].isdisjoint(modules[b]) for a, b in judged[:top]) / top


def _sides(labels):
    return {"present": list(labels.index[labels]), "absent": list(labels.index[~labels])}


def _ecoli_figures(warehouse, hits, bounds):
    run = warehouse.run("profiles", focus="ecoli")
    baselines = {method: warehouse.run("profiles", focus="ecoli", method=method) for method in BASELINES}

    def compared(measure):
        return "; ".join(f"{method} {measure(warehouse, its):.2f}" for method, its in baselines.items())

    precision = flagellar_precision(warehouse, run)
    yield Figure(
        f"Flagellar genes of E. coli, {hits}", precision, "AP", bounds[0], 0.85, detail=compared(flagellar_precision)
    )
    labels = pd.read_csv(DATA / "genomes/prokaryotes.tsv", sep="\t", index_col="genome").flagellum == "yes"
    fall = precision - flagellar_precision(
        warehouse, run, **_sides(labels ^ labels.index.isin(["listeria", "prevotella"]))
    )
    yield Figure(f"Fall with two labels flipped, {hits}", fall, "AP", 0.1, at_most=True)
    ranking = warehouse.query("trait", run=run, trait="flagellum").df()
    is_found = ranking.q_value <= 0.1
    found = (is_found & _is_flagellar(ranking)).sum()
    yield Figure(
        f"Flagellar genes at an FDR of 0.1, {hits}", found, "of 47", 15, detail=f"among {is_found.sum()} found"
    )
    shuffles = (pd.Series(np.random.default_rng(seed).permutation(labels), labels.index) for seed in range(10))
    quiet = sum(warehouse.query("trait", run=run, **_sides(each)).df().q_value.min() > 0.1 for each in shuffles)
    yield Figure(f"Shuffles of the labels that find nothing, {hits}", quiet, "of 10", 8)
    share = partner_precision(warehouse, run)
    yield Figure(
        f"Top 500 partners in one module, {hits}", share, "", bounds[1], 0.85, detail=compared(partner_precision)
    )


def bench_ecoli(folder):
    yield from _ecoli_figures(Warehouse(prokaryotes(folder)), "our search", (0.74, 0.78))


def bench_imported(folder):
    def make(path):
        famhouse(path, "load", "proteome", *sorted(DATA.glob("genomes/prokaryotes/*")))
        famhouse(path, "load", "genomes", DATA / "genomes/prokaryotes.tsv")
        famhouse(path, "load", "hits", DATA / "genomes/ecoli_vs_prokaryotes.tsv.gz")

    yield from _ecoli_figures(
        Warehouse(copy_of(cached("ecoli_best_hits", make), folder)), "one-way best hits", (0.66, 0.6)
    )


def bench_tree(folder):
    warehouse = Warehouse(prokaryotes(folder))
    cost = famhouse(warehouse.path, "run", "profiles", "--focus", "all", "--rounds", "0")
    warehouse.export("species-tree", folder / "tree.nwk")
    tree = TreeNode.read(str(folder / "tree.nwk"), convert_underscores=False)
    phyla = warehouse.sql("select list(genome) from genomes group by phylum having count(*) > 1").rows()
    clades = sum({tip.name for tip in tree.lca(genomes).tips()} == set(genomes) for (genomes,) in phyla)
    detail = f"all 32 genomes profiled with `--rounds 0` in {cost.seconds:.1f} s"
    yield Figure("Phyla that are clades of the species tree", clades, f"of {len(phyla)}", len(phyla), detail=detail)


def bench_other_foci(folder):
    warehouse = Warehouse(prokaryotes(folder))
    for focus in ("salmonella", "bsubtilis"):
        cost = famhouse(warehouse.path, "run", "profiles", "--focus", focus)
        others = (warehouse.run("profiles", focus=focus, method=method) for method in BASELINES)
        detail = f"the best other method {max(flagellar_precision(warehouse, run) for run in others):.2f}"
        precision = flagellar_precision(warehouse, f"profiles-{focus}")
        yield Figure(
            f"Flagellar genes of {focus}", precision, "AP", 0.7, 0.85, detail=f"{detail}; {cost.cpu:.0f} CPU s"
        )


def bench_positions(folder):
    """E. coli's partners among a few genomes that have positions, with those and from their proteins alone."""
    real = DATA / "annotated"
    files = [*real.glob("genbank/[ce]*"), *real.glob("prodigal/[bs]*.faa.xz"), real / "pneumococcus/6952-4-17.gff3.gz"]
    placed, plain = Warehouse(folder / "placed"), Warehouse(folder / "plain")
    placed.load("proteome", *files, *real.glob("genbank/*23685*"), real / "gff3/bakta/assembly.gff3.xz")
    genomes = [genome for (genome,) in placed.sql("select genome from genomes").rows()]
    for genome in genomes:
        rows = placed.sql("select protein, sequence from proteins where genome = $genome", genome=genome).rows()
        with (folder / f"{genome}.faa").open("w") as file:
            write_fasta(file, rows)
    plain.load("proteome", *folder.glob("*.faa"))
    focus, shares = next(genome for genome in genomes if genome.startswith("ecoli")), []
    known = Warehouse(prokaryotes(folder)).sql("select sequence, protein from proteins where genome = 'ecoli'").rows()
    theirs = dict(placed.sql("select sequence, protein from proteins where genome = $focus", focus=focus).rows())
    renamed = {protein: theirs.get(sequence) for sequence, protein in known}
    for warehouse in (placed, plain):
        shares.append(partner_precision(warehouse, warehouse.run("profiles", focus=focus), 200, renamed))
    what = f"Top 200 partners in one module, {len(genomes)} genomes with positions"
    yield Figure(what, shares[0], must=shares[1] + 0.05, detail=f"without the positions {shares[1]:.3f}")


def bench_strains(folder):
    """Ten outbreaks, in half of which the first lineage also has the trait more often without the gene."""
    wins = {"focus": 0, "clusters": 0}
    for seed in range(10):
        files = write_strains(Outbreak(seed=seed, background=(0.05 + 0.35 * (seed % 2), 0.05)), folder / f"s{seed}")
        warehouse = Warehouse(folder / f"w{seed}")
        warehouse.load("proteome", *files.proteomes)
        warehouse.load("genomes", files.genomes)
        warehouse.run("clusters")
        warehouse.run("profiles", focus=files.focus)
        for mode, target in (("focus", files.focus), ("clusters", "clusters")):
            ranking = warehouse.query("trait", trait="resistant", **{mode: target}).df()
            planted = ranking[ranking.gene.str.match("causal|paralogue|marker").fillna(False)]
            # MCL puts the gene and its paralogue in one cluster, whose second copy is then the cause.
            is_causal = planted.gene == "causal" if mode == "focus" else ~planted.gene.str.startswith("marker")
            wins[mode] += planted.score[is_causal].max() > planted.score[~is_causal].max()
    yield Figure("Outbreaks of 60 strains with the causal gene above every decoy", wins["focus"], "of 10", 10)
    yield Figure("The same by clusters, with no focus", wins["clusters"], "of 10", 10)


def bench_cilium(folder):
    """Half of the top is described as uncharacterised, and counts as wrong. Ties are broken by name."""

    def make(path):
        famhouse(path, "load", "proteome", *sorted(DATA.glob("genomes/eukaryotes/*")))
        famhouse(path, "load", "genomes", DATA / "genomes/eukaryotes.tsv")
        famhouse(path, "run", "search", "--focus", "trypanosoma")

    warehouse, top, precision = Warehouse(copy_of(cached("eukaryotes", make), folder)), {}, {}
    for method in ("auto", *BASELINES):
        run = warehouse.run("profiles", focus="trypanosoma", method=method)
        ranking = warehouse.query("trait", run=run, trait="cilium").df()
        is_ciliary = ranking.description.str.contains(CILIARY)
        top[method], precision[method] = is_ciliary[:50].sum(), average_precision_score(is_ciliary, ranking.score)
    for what, unit, of in (("top 50 that are", "of 50", top), ("proteins that are", "AP", precision)):
        detail = "; ".join(f"{method} {of[method]:.3g}" for method in BASELINES)
        best = max(of[method] for method in BASELINES)
        yield Figure(f"Trypanosoma's {what} described as ciliary", of["auto"], unit, best, detail=detail)


def bench_thousand(folder):
    made = cached("thousand_profiles", write_thousand)
    # The peer searches nothing either.
    command = ["run", "profiles", "--focus", "focus", "--rounds", "0"]
    costs = [famhouse(copy_of(made / "warehouse", folder), *command) for _ in range(2)]
    ours, peer = min(costs, key=lambda cost: cost.seconds), python(PEER, made / "best_hits.parquet", repeat=2)
    yield speed_up("20,000 proteins against 1,000 genomes", ours, peer, "pandas pivot and numpy.corrcoef", 2, 5)
    detail = f"the peer {peer.memory:.1f} GB; {ours.cpu:.1f} CPU s against {peer.cpu:.1f}"
    yield Figure("Its peak memory", ours.memory, "GB", 4, at_most=True, detail=detail)


def write_thousand(path, proteins=20_000, genomes=1_000):
    """A warehouse with six million imported best hits, each a protein of its own, and the same hits in Parquet.

    Proteins are gained and lost in modules of five along 50 clades. Only the focus has sequences of full length.
    """
    random, files = np.random.default_rng(0), path / "files"
    files.mkdir(parents=True)
    lengths = random.integers(100, 600, proteins)
    names = np.array([f"focus_{i}" for i in range(proteins)])
    with (files / "focus.faa").open("w") as file:
        write_fasta(file, zip(names, (spell(random_codes(random, length)) for length in lengths), strict=True))
    spread, rates = random.beta(0.5, 1.2, proteins // 5), random.gamma(8, 1 / 8, proteins)
    clades, tables = random.random((50, len(spread))) < spread, []
    for number in range(genomes):
        kept = np.where(random.random(len(spread)) < 0.3, random.random(len(spread)) < spread, clades[number % 50])
        (found,) = np.nonzero(np.repeat(kept, 5) ^ (random.random(proteins) < 0.02))
        distances = rates[found] * (0.3 + number % 50 / 50) * random.lognormal(0, 0.15, len(found))
        scores = (35 + 2 * lengths[found] * np.exp(-distances)).round(1)
        subjects = [f"g{number}_{i}" for i in range(len(found))]
        residues = spell(random_codes(random, 16 * len(found)))
        with (files / f"g{number}.faa").open("w") as file:
            file.writelines(f">{name}\nME{residues[16 * i : 16 * i + 16]}\n" for i, name in enumerate(subjects))
        columns = {"qseqid": names[found], "sseqid": subjects, "evalue": 1e9 * 2**-scores, "bitscore": scores}
        tables.append(pa.table(columns | {"genome": [f"g{number}"] * len(found)}))
    hits = pa.concat_tables(tables)
    pa.parquet.write_table(hits.select(["qseqid", "genome", "bitscore"]), path / "best_hits.parquet")
    plain = pa.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    pa.csv.write_csv(hits.drop_columns("genome"), files / "hits.tsv", plain)
    (famhouse(path / "warehouse", "load", "proteome", *files.glob("*.faa")))
    print(
        famhouse(path / "warehouse", "load", "hits", files / "hits.tsv", "--columns", "qseqid sseqid evalue bitscore")
    )
