"""Fits the coefficients of `run subgroups --method auto`, and tests them on families that the fit did not see.

python -m benchmarks.fit_subgroups /usr/share/metastudent-data/dataset_201401/MFO/goasp.fasta

That is Swiss-Prot with its GO functions, as a BLAST database, from Debian's `metastudent-data`. The functions of
the seven benchmark superfamilies are left out. It needs blastdbcmd and DIAMOND.
"""

import lzma
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from benchmarks.harness import DATA
from famhouse.demo.simulate import Design, Simulation, mutate, random_codes
from famhouse.formats.fasta import write_fasta
from famhouse.methods.alignment import align
from famhouse.methods.residues import encode_rows
from famhouse.methods.subgroups import auto
from famhouse.methods.subgroups.sample import draw_sample

# What a family of each kind counts for in the fit. A function may have several forms, so `one function` is unsure.
WEIGHTS = {
    "superfamilies": 1.0,
    "superfamilies, thinned": 0.4,
    "one function": 0.15,
    "one function, thinned": 0.15,
    "simulated subfamilies": 0.6,
    "simulated orthologs": 0.2,
    "no subgroups": 0.3,
}


def output_of(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout.splitlines()


def enzymes(database, random):
    """Some sequences of each GO term that is a full EC number, from the proteins that have just one such term."""
    with lzma.open(DATA / "go/go-basic_2021-12-15.obo.xz", "rt") as file:
        stanzas = file.read().split("[Term]")
    reactions = {re.search(r"GO:\d+", text)[0] for text in stanzas if re.search(r"xref: EC:(\d+\.){3}\d+", text)}
    left_out = {term for path in DATA.glob("enzymes/*/labels.tsv") for term in re.findall(r"GO:\d+", path.read_text())}
    found = defaultdict(set)
    for line in output_of("blastdbcmd", "-db", database, "-entry", "all", "-outfmt", "%t %s"):
        title, sequence = line.split()
        terms = reactions.intersection(re.findall(r"GO:\d+", title))
        if len(terms) == 1 and not terms & left_out and 120 < len(sequence) < 1000:
            found[terms.pop()].add(sequence)
    return {
        term: random.permutation(sorted(sequences))[: random.choice([50, 80, 120])].tolist()
        for term, sequences in sorted(found.items())
        if len(sequences) >= 10
    }


def superfamilies(by_term, folder):
    """Lists of (sequence, term). Terms go together when their typical sequences are alike."""
    typical = {term: sorted(sequences, key=len)[len(sequences) // 2] for term, sequences in by_term.items()}

    def search(queries, *options):
        for name, records in (("queries", queries), ("typical", typical.items())):
            with (folder / name).open("w") as file:
                write_fasta(file, records)
        hits = output_of("diamond", "blastp", "-q", folder / "queries", "-d", folder / "typical", "--quiet", *options)
        return [line.split()[:2] for line in hits]

    related = DisjointSet(typical)
    for pair in search(typical.items(), "--ultra-sensitive", "--query-cover", 40, "--subject-cover", 40):
        related.merge(*pair)
    alone = [term for term in by_term if related.subset_size(term) == 1 and len(by_term[term]) >= 80][:40]
    terms = [term for term in by_term if 1 < related.subset_size(term) <= 16] + alone
    queries = [(f"{term}_{number}", each) for term in terms for number, each in enumerate(by_term[term])]
    members = defaultdict(set)
    for query, subject in search(queries, "--sensitive", "-e", 1e-4):
        term, number = query.split("_")
        if related.connected(term, subject):
            members[term].add(by_term[term][int(number)])
    for group in sorted(map(sorted, related.subsets())):
        family = [(each, term) for term in group if len(members[term]) >= 5 for each in sorted(members[term])]
        if len(family) >= 50:
            yield family


def real_families(database, random):
    """Each as (kind, codes, labels), whole and thinned to the size of a few genomes' genes. A third is held out."""
    with tempfile.TemporaryDirectory() as folder:
        families = list(superfamilies(enzymes(database, random), Path(folder)))
    for number, family in enumerate(families):
        sequences, terms = zip(*family, strict=True)
        codes, terms = encode_rows(align(sequences)), np.array(terms)
        kind = "held out: " * (number % 3 == 2) + ("superfamilies" if len(set(terms)) > 1 else "one function")
        yield kind, codes, terms
        for _ in range(2):
            drawn = [random.permutation(np.flatnonzero(terms == term)) for term in np.unique(terms)]
            rows = np.concatenate([rows[: random.choice([1, 2, 5, 10, 20, 30])] for rows in drawn])
            if len(rows) >= 10:
                yield f"{kind}, thinned", codes[rows], terms[rows]


def simulated_families(random):
    designs = [(12, 0.3), (10, 0.3), (8, 0.3)] * 6 + [(40, 0.3), (30, 0.05), (30, 0.15)]
    for seed, (genomes, divergence) in enumerate(designs, 1):
        families = defaultdict(list)
        for genome in Simulation(
            Design(seed=seed, genomes=genomes, divergence=divergence, families=12, modules=1)
        ).genomes():
            for protein in filter(lambda protein: protein.gene, genome.proteins):
                families[protein.gene.family].append((protein.sequence, protein.gene.symbol))
        for family in families.values():
            sequences, genes = zip(*family, strict=True)
            kind = "simulated subfamilies" if len(set(genes)) > 1 else "simulated orthologs"
            yield kind, encode_rows(align(sequences)), np.array(genes)

    def descendants(ancestor, count, height, rates):
        if count == 1:
            return [mutate(random, ancestor, rates * height)]
        first, rows = random.integers(1, count), []
        for size in (first, count - first):
            branch = height * random.uniform(0.1, 0.4)
            rows += descendants(mutate(random, ancestor, rates * branch), size, height - branch, rates)
        return rows

    for count in (15, 60, 200, 600):
        for height in (0.05, 0.2, 0.4):
            for rates in (np.ones(200), random.exponential(size=200)):
                yield (
                    "no subgroups",
                    np.array(descendants(random_codes(random, 200), count, height, rates)),
                    [0] * count,
                )


class Case:
    """A family with all that does not depend on the coefficients worked out."""

    def __init__(self, kind, codes, labels):
        sample = draw_sample(codes)
        self.kind, self.tree = kind, auto.dendrogram(sample)
        self.evidence = auto.evidence(codes, sample, self.tree)
        self.labels = np.unique(labels, return_inverse=True)[1][sample.rows[self.tree.tips]]

    def ari(self, coefficients):
        found = auto.best_clades(self.tree, auto.probabilities(self.tree, self.evidence, coefficients))
        both, ours, theirs = (
            (sizes * (sizes - 1) / 2).sum()
            for sizes in map(np.bincount, (found * (self.labels.max() + 1) + self.labels, found, self.labels))
        )
        by_chance = ours * theirs / (len(found) * (len(found) - 1) / 2)
        return 1.0 if both == ours == theirs else (both - by_chance) / ((ours + theirs) / 2 - by_chance)


def fit(cases, random):
    """The cross-entropy method on weighted mean ARI. Its steps stay wide, so that it finds a plateau, not a spike."""
    weights = np.array([WEIGHTS[case.kind] for case in cases])
    # Each slope is varied about a typical fork. The shift's stays 4, since scale hardly moves the cut.
    typical = np.array([0, 0, 2.0, 0.6, 0.25])
    coefficients, steps = np.array([2.0, 4.0, 1.8, 1.0, 1.0]), np.array([0.4, 0, 0.2, 1.5, 1.0])
    for _ in range(8):
        trials = random.normal(size=(12, 5)) * steps
        trials[:, 0] -= trials @ typical
        trials = coefficients + np.concatenate([trials, -trials])
        scores = np.array([weights @ [case.ari(trial) for case in cases] for trial in trials])
        coefficients = trials[np.argsort(-scores)[:7]].mean(axis=0)
    return coefficients.round(1)


def main(database):
    random = np.random.default_rng(0)
    cases = [Case(*family) for family in [*real_families(database, random), *simulated_families(random)]]
    fitted = fit([case for case in cases if case.kind in WEIGHTS and len(case.labels) > 1], random)
    print("fitted", fitted, "in use", auto.COEFFICIENTS)
    for kind in sorted({case.kind for case in cases}):
        scores = [[case.ari(each) for each in (fitted, auto.COEFFICIENTS)] for case in cases if case.kind == kind]
        print(f"{kind}: {len(scores)} families, mean ARI", *np.mean(scores, axis=0).round(3))


if __name__ == "__main__":
    main(sys.argv[1])
