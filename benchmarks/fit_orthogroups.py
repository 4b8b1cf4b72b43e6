"""Fits the weights of the evidence for a merge to the three gold standards, and cross-validates the fit.

python -m benchmarks.fit_orthogroups

The search is an evolution strategy on the sum of the three F, from weights that know nothing of the data but their
signs. Each fold fits half of the reference groups of every set, and scores the other half.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.bench_orthogroups import ARCHAEA, ORTHOLOGY, markers, orthobench, pillars, refogs
from benchmarks.harness import CACHE, prokaryotes
from famhouse import Warehouse, analyses
from famhouse.analyses.orthogroups.grouping import read_genes
from famhouse.methods.graph import Matrix, symmetric_graph
from famhouse.methods.orthology.linkage import COEFFICIENTS, Species, link
from famhouse.methods.orthology.species import estimate_species

GENERATIONS, POPULATION = 20, 12
# No set has positions here, so synteny, the last, is not fitted.
START = np.array([5.0, -2, -2, -2, -2, -2, -2, -2, 0])
STEPS = np.array([0.4, 0.4, 0.8, 0.8, 0.8, 0.8, 0.8, 0.4, 0])


@dataclass
class Standard:
    """The nodes near a set's reference groups. `truth` has group, node and low_certainty; `sizes` counts proteins."""

    graph: Matrix
    has: np.ndarray
    species: Species
    truth: pd.DataFrame
    sizes: np.ndarray

    def counts(self, weights):
        """OrthoBench's true, false and missed pairs, by reference group."""
        labels = link(self.graph, np.zeros_like(self.graph.values), self.has, self.species, weights)[0]
        cells = self.truth.assign(label=labels[self.truth.node], sure=1 - self.truth.low_certainty)
        cells = cells.groupby(["group", "label"], as_index=False).agg(k=("sure", "sum"), listed=("sure", "size"))
        k, others = cells.k, np.bincount(labels, self.sizes)[cells.label] - cells.listed
        n, right, wrong = (np.bincount(cells.group, values) for values in (k, k * (k - 1) / 2, k * others))
        return (
            np.column_stack([right, wrong, n * (n - 1) / 2 - right]) / np.maximum(n - 1, 1)[:, None] * (n > 1)[:, None]
        )


def standard(warehouse, truth):
    warehouse.run("search", representatives=True)
    with warehouse.session() as session:
        step = analyses.Orthogroups().bind(session)
        loci, representatives = step.inputs()["genomes' genes"], analyses.Dereplicate().rows()
        rows, genes, graph, _ = read_genes(session, loci, representatives, step.hit_rows(), False)
    has = np.zeros((len(graph.starts) - 1, genes.genomes.max() + 1), bool)
    has[genes.nodes, genes.genomes] = True
    species = estimate_species(graph, has)[0]
    proteins = rows.to_pandas().assign(node=lambda table: genes.nodes[table.gene])
    truth = truth.merge(proteins, on=["genome", "protein"]).assign(group=lambda table: table.group.factorize()[0])

    # Only the close relatives of the reference groups can change their score, and the rest are most of the time.
    columns = np.repeat(np.arange(len(has)), np.diff(graph.starts))
    is_kept = np.isin(np.arange(len(has)), truth.node)
    is_kept[graph.rows[is_kept[columns] & (graph.values > 0.1)]] = True
    number, edges = np.cumsum(is_kept).astype(np.int32) - 1, is_kept[columns] & is_kept[graph.rows]
    near = symmetric_graph(int(is_kept.sum()), number[columns[edges]], number[graph.rows[edges]], graph.values[edges])
    sizes = np.bincount(proteins.node[~proteins.genome.isin(ARCHAEA)], minlength=len(has))[is_kept]
    return Standard(near, has[is_kept], species, truth.assign(node=number[truth.node]), sizes)


def f_score(counts):
    right, wrong, missed = counts.sum(axis=0)
    return 2 * right / (2 * right + wrong + missed)


def fit(standards, half):
    random, mean = np.random.default_rng(0), START
    ranks = np.log(POPULATION / 2 + 0.5) - np.log(np.arange(POPULATION // 2) + 1)
    for generation in range(GENERATIONS):
        steps = random.normal(size=(POPULATION // 2, len(mean))) * STEPS * (1 - 0.6 * generation / GENERATIONS)
        trials = mean + np.vstack([steps, -steps])
        scores = np.array([sum(f_score(each.counts(trial)[half::2]) for each in standards) for trial in trials])
        mean = ranks @ trials[np.argsort(-scores)[: len(ranks)]] / ranks.sum()
    return mean


def main():
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        yeasts = Warehouse(Path(folder, "yeasts"))
        yeasts.load("proteome", ORTHOLOGY / "ygob/proteomes")
        standards = {
            "OrthoBench": standard(Warehouse(orthobench(folder)), refogs()),
            "markers": standard(Warehouse(prokaryotes(folder)), markers()),
            "YGOB's pillars as groups": standard(yeasts, pillars().assign(low_certainty=0)),
        }
    fits = [fit(standards.values(), half) for half in (0, 1)]
    for weights in fits:
        print(dict(zip(COEFFICIENTS, weights.round(1).tolist(), strict=True)))
    for name, each in standards.items():
        held_out = np.vstack([each.counts(weights)[1 - half :: 2] for half, weights in enumerate(fits)])
        in_use = each.counts(np.array(list(COEFFICIENTS.values())))
        print(f"{name}: F {f_score(in_use):.3f} with the weights in use, {f_score(held_out):.3f} held out")


if __name__ == "__main__":
    main()
