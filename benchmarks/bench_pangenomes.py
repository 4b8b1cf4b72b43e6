"""Traits on real presence matrices with their trees (Coll and others, 2022), beside chi-square and Scoary2."""

import shutil
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow.csv
from scipy import stats

from benchmarks.harness import DATA, Figure, cached, famhouse, speed_up, timed
from famhouse import Warehouse
from famhouse.formats.files import InputFile
from famhouse.formats.newick import read_newick

SETS = ("efm_clade_streptomycin", "efm_spe_kanamycin", "kpn_spe_meropenem")
MATRIX = "gene_presence_absence.Rtab.gz"


def _matrix(name):
    options = {
        "parse_options": pyarrow.csv.ParseOptions(delimiter="\t"),
        "read_options": pyarrow.csv.ReadOptions(block_size=2**26),
    }
    return pyarrow.csv.read_csv(DATA / "associations" / name / MATRIX, **options).to_pandas().set_index("Gene") > 0


def _tree(name, folder):
    return next(read_newick(InputFile.of(DATA / "associations" / name / "tree.nwk", folder)))


def _chi_square(matrix, has_trait):
    """Each gene's statistic, and the least q-value over the distinct patterns."""
    cells = matrix[has_trait.index].to_numpy()
    cells, y = cells[varies := cells.any(axis=1) & ~cells.all(axis=1)], has_trait.to_numpy()
    share = cells.mean(axis=1)
    values = len(y) * (cells[:, y].mean(axis=1) - share) ** 2 * y.mean() / (share * (1 - share) * (1 - y.mean()))
    distinct = ~pd.Series(map(bytes, np.packbits(cells, axis=1))).duplicated()
    return pd.Series(values, matrix.index[varies]), stats.false_discovery_control(
        stats.chi2.sf(values[distinct], 1)
    ).min()


def _scoary(name, traits, folder, *options, limit=0):
    """Scoary2's cost, within any `limit` of seconds. It is given a bifurcating tree, and only the genomes of that."""

    def install(path):
        subprocess.run([sys.executable, "-m", "uv", "venv", "-q", "--relocatable", path], check=True)
        packages = ["scoary-2", "setuptools<80"]
        subprocess.run([sys.executable, "-m", "uv", "pip", "install", "-q", "--python", path, *packages], check=True)

    newick, below = _tree(name, folder), {}
    for node in reversed(range(len(newick.tree))):
        text = below.pop(node, None) or newick.labels[node]
        parent = newick.tree.parents[node]
        below[parent] = f"({text},{below[parent]})" if parent in below else text
    (folder / "binary.nwk").write_text(below[-1] + ";")
    table = pd.read_csv(traits, sep="\t", index_col=0, dtype=str)
    table[table.index.isin(newick.labels)].to_csv(traits := folder / "traits.tsv", sep="\t", na_rep="NA")
    files = [
        "--genes",
        DATA / "associations" / name / MATRIX,
        "--traits",
        traits,
        "--newicktree",
        folder / "binary.nwk",
    ]
    types = ["--gene-data-type", "gene-count:\\t", "--trait-data-type", "binary:\\t", "--random-state", 0]
    program = cached("scoary", install) / "bin/scoary2"
    within = ["sh", "-c", 'timeout "$@" || [ $? = 124 ]', "sh", limit]
    return timed(*within, program, *files, *types, "--outdir", folder / name, *options)


def _load(name, path, traits=None):
    files = DATA / "associations" / name
    cost = famhouse(path, "load", "presence", files / MATRIX, "--name", "pan")
    cost += famhouse(path, "load", "genomes", traits or files / "phenotype.tsv")
    return cost + famhouse(path, "load", "species-tree", files / "tree.nwk")


def bench_causal(folder):
    for name in SETS:
        _load(name, folder / name)
        files, warehouse = DATA / "associations" / name, Warehouse(folder / name)
        trait = pd.read_csv(files / "phenotype.tsv", sep="\t", index_col=0).iloc[:, 0].dropna() > 0
        causal = (files / "causal_loci.txt").read_text().split()[0]
        ranking = warehouse.query("trait", clusters="pan", trait=trait.name).df().set_index("cluster")
        warehouse.remove(source="species-tree:tree")
        unaided = warehouse.query("trait", clusters="pan", trait=trait.name).df().set_index("cluster")
        plain = _chi_square(_matrix(name), trait)[0].rank(ascending=False, method="min")[causal]
        detail = f"with no tree loaded {unaided.index.get_loc(causal) + 1}; chi-square {plain:.0f}"
        place = ranking.index.get_loc(causal) + 1
        yield Figure(f"{name}: the causal gene's rank", place, must=3, goal=1, at_most=True, detail=detail)
        detail = f"{(ranking.q_value <= 0.05).sum()} genes pass 0.05"
        yield Figure(f"{name}: its q-value", ranking.q_value[causal], must=0.05, at_most=True, detail=detail)


def null_traits(newick, count, random):
    """Traits that arise on a tree, each in 10% to 90% of its tips.

    In turn: a Markov chain with about 10 changes; one with 60; one with 60 on branches of any length alike; and a
    Brownian liability with a threshold.
    """
    tree, traits = newick.tree, {}
    lengths = tree.usable_lengths() / tree.usable_lengths().sum()
    while len(traits) < count:
        if (rates := [10 * lengths, 60 * lengths, np.full(len(tree), 60 / len(tree)), None][len(traits) % 4]) is None:
            liability = tree.over_ancestors(random.normal(0, lengths**0.5))[tree.is_tip]
            trait = liability > np.quantile(liability, random.uniform(0.2, 0.8))
        else:
            trait = tree.over_ancestors(1.0 * (random.random(len(tree)) < -np.expm1(-2 * rates) / 2))[tree.is_tip] % 2
        if 0.1 < trait.mean() < 0.9:
            traits[f"null{len(traits)}"] = trait.astype(int)
    return pd.DataFrame(traits, [newick.labels[tip] for tip in tree.tips])


def bench_null(folder):
    """Scoary2 finds a gene if its Fisher's q and its worst pairwise p-value are both 0.05 or less."""
    for name in SETS:
        matrix = _matrix(name)
        traits = null_traits(_tree(name, folder), 20, np.random.default_rng(1))
        traits = traits[traits.index.isin(matrix.columns)]
        traits.to_csv(table := folder / "null.tsv", sep="\t", index_label="genome")
        _load(name, path := folder / f"w{name}", table)
        least = (Warehouse(path).query("trait", clusters="pan", trait=trait).df().q_value.min() for trait in traits)
        plain = sum(_chi_square(matrix, traits[trait] > 0)[1] <= 0.05 for trait in traits)
        # With no permutations, Scoary2 fails in its summary, after it has written each trait's result.
        with suppress(RuntimeError):
            _scoary(name, table, folder, "--multiple-testing", "fdr_bh:0.05", "--n-permut", 0, "--worst-cutoff", 0.05)
        assert "Step 2 took" in (folder / name / "logs/scoary-2.log").read_text()
        results = (folder / name / "traits").glob("*/result.tsv")
        theirs = sum((pd.read_csv(result, sep="\t").get("worst", pd.Series()) <= 0.05).any() for result in results)
        found, detail = sum(q <= 0.05 for q in least), f"chi-square {plain}; Scoary2 {theirs}"
        yield Figure(f"{name}: traits with no cause that give a gene", found, "of 20", 2, at_most=True, detail=detail)


def bench_speed(folder):
    """By default Scoary2 permutes every significant gene 500 times; at its quickest, ten genes 100 times.

    With its defaults it is stopped at the goal. It shares out traits among its processes, so a second would be idle.
    """
    name, query = SETS[-1], ["query", "trait", "--clusters", "pan", "--trait", "meropenem_ris", "--format", "tsv"]
    ours, traits = (
        _load(name, folder / "w") + famhouse(folder / "w", *query),
        DATA / "associations" / name / "phenotype.tsv",
    )
    quickest = _scoary(name, traits, folder, "--n-permut", 100, "--max-genes", 10)
    shutil.rmtree(folder / name)
    peer = _scoary(name, traits, folder, limit=(limit := 21 * ours.seconds))
    what = "2,630 genomes, from files to a ranking"
    yield speed_up(what, ours, peer, "Scoary2" + ", stopped unfinished," * (peer.seconds >= limit), 5, 20)
    yield speed_up(f"{what}, beside Scoary2 at its quickest", ours, quickest, "Scoary2")
    yield Figure("Its peak memory", ours.memory, "GB", 2, at_most=True, detail=f"Scoary2 {quickest.memory:.1f} GB")
