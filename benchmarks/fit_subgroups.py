"""Fits the coefficients of `run subgroups --method auto`: python -m benchmarks.fit_subgroups

It prints the very numbers that are in use. No family that it reads is related to the benchmarks' seven.
"""

import zlib
from collections import defaultdict
from itertools import product

import numba
import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.enzyme_families import MIN_ALONE, prokaryote_families, single_functions, swiss_prot_families
from famhouse.demo.simulate import Design, Simulation, mutate, random_codes
from famhouse.methods.alignment import align
from famhouse.methods.residues import UNKNOWN, encode_rows
from famhouse.methods.sample import draw_sample
from famhouse.methods.subgroups import auto, joining
from famhouse.methods.subgroups.auto import best_clades
from famhouse.methods.subgroups.forks import EVIDENCE, evidence

# What each kind of family counts for in the fit, all of its families together. Chosen by hand.
WEIGHTS = {
    "superfamilies": 4.0,
    "superfamilies with one common function": 1.5,
    "superfamilies, thinned": 1.0,
    "superfamilies in genomes": 1.0,
    "one function": 2.0,
    "one function, thinned": 0.2,
    "one function in genomes": 0.5,
    "simulated subfamilies": 0.8,
    "simulated radiations": 0.8,
    "simulated orthologs": 0.3,
    "simulated drift": 0.3,
}
FOLDS = 3


class Case:
    """A family with all that does not depend on the coefficients worked out. Relatives have the same `origin`."""

    def __init__(self, kind, origin, codes, labels, genomes=()):
        self.kind, self.fold, self.genomes = kind, zlib.crc32(str(origin).encode()) % FOLDS, genomes
        self.codes, self.labels = codes[:, (codes < UNKNOWN).any(axis=0)], np.unique(labels, return_inverse=True)[1]
        self.sample = draw_sample(self.codes)
        self.tree = auto.dendrogram(self.sample)
        if len(self.sample.rows) > 1:
            self.evidence = evidence(self.codes, self.sample, self.tree, genomes)

    def clades(self, coefficients):
        """A label for each row of the sample."""
        found = best_clades(self.tree.start, self.tree.stop, auto.log_odds(self.evidence, coefficients))
        return found[np.argsort(self.tree.tips)]

    def scores(self, coefficients, weights):
        """The ARI of the clades, and that after joining them."""
        clades = self.clades(coefficients)
        joined = joining.joined(self.codes, self.sample, clades, self.genomes, weights)
        return [ari(auto.placed(self.sample, labels)[0], self.labels) for labels in (clades, joined)]


def real_families(random):
    """Each whole, each of its functions alone, and thinned to the size of a few genomes' genes."""
    for number, (codes, terms) in enumerate(swiss_prot_families()):
        sizes, origin = np.unique(terms, return_counts=True)[1], min(terms)
        kind = "superfamilies" if len(sizes) > 1 else "one function"
        is_lopsided = len(sizes) > 1 and int((sizes >= MIN_ALONE).sum()) < 2
        yield Case(kind + " with one common function" * is_lopsided, origin, codes, terms)
        if len(sizes) > 1:
            yield from (Case("one function", origin, rows, [0] * len(rows)) for rows in single_functions(codes, terms))
        for _ in range(2 if len(sizes) > 1 else number % 2):
            drawn = [random.permutation(np.flatnonzero(terms == term)) for term in np.unique(terms)]
            if len(rows := np.concatenate([rows[: random.choice([1, 2, 5, 10, 20, 30])] for rows in drawn])) >= 10:
                yield Case(f"{kind}, thinned", origin, codes[rows], terms[rows])
    for codes, terms, genomes in prokaryote_families():
        kind = "superfamilies" if len(set(terms)) > 1 else "one function"
        yield Case(f"{kind} in genomes", min(terms), codes, terms, genomes)


def simulated_families(random):
    designs = [(12, 0.3), (10, 0.3), (8, 0.3)] * 6 + [(40, 0.3), (30, 0.05), (30, 0.15)]
    for seed, (genomes, divergence) in enumerate(designs, 1):
        families = defaultdict(list)
        for genome in Simulation(
            Design(seed=seed, genomes=genomes, divergence=divergence, families=12, modules=1)
        ).genomes():
            for protein in filter(lambda protein: protein.gene, genome.proteins):
                families[protein.gene.family].append((protein.sequence, protein.gene.symbol, [genome.name]))
        for family in families.values():
            sequences, genes, genomes = zip(*family, strict=True)
            kind = "simulated subfamilies" if len(set(genes)) > 1 else "simulated orthologs"
            codes = encode_rows(align(sequences))
            yield from (Case(kind, seed, codes, genes, known) for known in ((), genomes))

    def descendants(ancestor, count, height, rates):
        if count == 1:
            return [mutate(random, ancestor, rates * height)]
        first, rows = random.integers(1, count), []
        for size in (first, count - first):
            branch = height * random.uniform(0.1, 0.4)
            rows += descendants(mutate(random, ancestor, rates * branch), size, height - branch, rates)
        return rows

    for count, height in product((15, 60, 200, 600), (0.05, 0.2, 0.4)):
        for rates in (np.ones(200), random.exponential(size=200)):
            rows = descendants(random_codes(random, 200), count, height, rates)
            yield Case("simulated drift", count, np.array(rows), [0] * count)
    for number, (between, within) in enumerate([(0.1, 0.02), (0.15, 0.03), (0.3, 0.1), (0.5, 0.08), (0.6, 0.3)] * 6):
        root, sizes = random_codes(random, 200), random.choice([3, 5, 10, 30, 60], random.integers(2, 6))
        ancestors = np.repeat([mutate(random, root, between) for _ in sizes], sizes, axis=0)
        rows = [mutate(random, ancestor, within) for ancestor in ancestors]
        yield Case("simulated radiations", number, np.array(rows), np.repeat(range(len(sizes)), sizes))
        yield Case("simulated drift", number, np.array(rows[: sizes[0]]), [0] * sizes[0])


def all_cases():
    random = np.random.default_rng(0)
    return [case for case in (*real_families(random), *simulated_families(random)) if len(case.sample.rows) > 1]


@numba.njit
def ari(found, truth):
    """The adjusted Rand index. scikit-learn's takes a thousand times as long."""
    table = np.zeros((found.max() + 1, truth.max() + 1))
    for row in range(len(found)):
        table[found[row], truth[row]] += 1
    both, ours, theirs = [(n * (n - 1) / 2).sum() for n in (table.ravel(), table.sum(axis=1), table.sum(axis=0))]
    by_chance = ours * theirs / (len(found) * (len(found) - 1) / 2)
    return 1.0 if both == ours == theirs else (both - by_chance) / ((ours + theirs) / 2 - by_chance)


@numba.njit
def cut_all(sizes, starts, stops, odds, truths):
    """The ARI of each of some trees of `sizes` tips, whose arrays lie end to end."""
    scores, tip = np.empty(len(sizes)), 0
    for case, size in enumerate(sizes):
        nodes = slice(2 * tip - case, 2 * (tip + size) - case - 1)
        found = best_clades(starts[nodes], stops[nodes], odds[tip - case : tip - case + size - 1])
        scores[case], tip = ari(found, truths[tip : tip + size]), tip + size
    return scores


def fit_forks(cases, random):
    """The cross-entropy method on weighted mean ARI. Its steps stay wide, so that it finds a plateau, not a spike."""
    kinds = [case.kind for case in cases]
    weights = np.array([WEIGHTS[kind] / kinds.count(kind) for kind in kinds])
    parts = [(c.tree.start, c.tree.stop, c.evidence, c.labels[c.sample.rows[c.tree.tips]]) for c in cases]
    starts, stops, measures, truths = map(np.concatenate, zip(*parts, strict=True))
    sizes = np.array([len(case.sample.rows) for case in cases])

    def score(coefficients):
        return weights @ cut_all(sizes, starts, stops, auto.log_odds(measures, coefficients), truths)

    # Steps are uncorrelated in their effect on the families' top forks, whose measures are correlated.
    tops = np.array([case.evidence[0] for case in cases])
    shape = 0.3 * np.linalg.cholesky(np.linalg.inv(tops.T @ tops / len(tops)))
    path = [np.array([3.0, 5.0, 2.5, -2.0, 3.0, 5.0, 5.0, 0])]
    for _ in range(100):
        steps = random.normal(size=(12, len(EVIDENCE))) @ shape.T
        trials = path[-1] + np.concatenate([steps, -steps])
        best = trials[np.argsort([-score(trial) for trial in trials], kind="stable")[:8]].mean(axis=0)
        # The scale hardly moves the cut, and would drift. So the shift's coefficient stays as it is.
        path.append(best * path[0][1] / best[1])
    return np.mean(path[-80:], axis=0).round(1)


def fit_joining(cases, coefficients):
    """Logistic regression of whether two clades share a function. A pair counts by the root of its share of rows."""
    pairs = []
    for case in cases:
        if not case.labels.any() or (clades := case.clades(coefficients)).max() < 2:
            continue
        measures, may_join = joining.pair_evidence(case.codes, case.sample, clades := joining.by_size(clades))
        table = np.zeros((clades.max() + 1, case.labels.max() + 1))
        np.add.at(table, (clades, case.labels[case.sample.rows]), 1 / len(clades))
        one, other = np.nonzero(np.tril(may_join, -1))
        share = table.sum(axis=1)[one] * table.sum(axis=1)[other]
        pairs.append((measures[one, other], (table[one] * table[other]).sum(axis=1) > share / 2, np.sqrt(share)))
    measures, agree, weights = map(np.concatenate, zip(*pairs, strict=True))
    model = LogisticRegression(C=10, solver="newton-cholesky", tol=1e-8).fit(measures[:, 1:], agree, weights)
    return np.append(model.intercept_, model.coef_).round(1)


def fit(cases):
    coefficients = fit_forks(cases, np.random.default_rng(0))
    return coefficients, fit_joining(cases, coefficients)


def cross_validated(cases):
    """By kind, each family's `scores` under a fit that saw none of its fold."""
    scores = defaultdict(list)
    for fold in range(FOLDS):
        fitted = fit([case for case in cases if case.fold != fold])
        for case in (case for case in cases if case.fold == fold):
            scores[case.kind].append(case.scores(*fitted))
    return {kind: np.array(scores[kind]) for kind in WEIGHTS}


def in_use():
    return auto.COEFFICIENTS, joining.JOINING


if __name__ == "__main__":
    for name, fitted, used in zip(("COEFFICIENTS", "JOINING"), fit(all_cases()), in_use(), strict=True):
        print(f"{name} = {fitted.tolist()}", "(in use)" if (fitted == used).all() else f"(in use: {used.tolist()})")
