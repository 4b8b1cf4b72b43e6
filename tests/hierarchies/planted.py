"""Alignments with a known hierarchy and known patterns."""

from dataclasses import dataclass

import numpy as np

from famhouse.methods.hierarchies.hierarchy import REJECTED, Hierarchy
from famhouse.methods.residues import AMINO_ACIDS, BACKGROUND, GAP

PATHS = ["top", "top/a", "top/a/a1", "top/a/a2", "top/b", "top/b/b1", "top/b/b2", "top/b/b3", "top/c"]
NAMES = [path.split("/")[-1] for path in PATHS]
PARENTS = (-1, 0, 1, 1, 0, 4, 4, 4, 0)


@dataclass
class Planted:
    codes: np.ndarray
    truth: Hierarchy
    # For each node, its residue by column.
    patterns: list[dict[int, int]]

    def mislabelled(self, share, seed=0):
        """The hierarchy with a share of the sequences, and all random ones, at a leaf that is not theirs."""
        rng, nodes = np.random.default_rng(seed), self.truth.nodes.copy()
        for row in np.flatnonzero((rng.random(len(nodes)) < share) | (nodes == REJECTED)):
            nodes[row] = rng.choice([leaf for leaf in self.truth.leaves if leaf != nodes[row]])
        return Hierarchy(PARENTS, nodes)

    def write(self, folder, hierarchy=None):
        """An aligned FASTA file and a table of paths. The members of c are of one phylum, the others of four."""
        folder.mkdir(parents=True, exist_ok=True)
        nodes = (hierarchy or self.truth).nodes
        (folder / "rows.afa").write_text("".join(f">s{i:04}\n{text(row)}\n" for i, row in enumerate(self.codes)))
        labels = [
            f"s{i:04}\t{PATHS[node]}\tphylum{0 if NAMES[self.truth.nodes[i]] == 'c' else i % 4}\n"
            for i, node in enumerate(nodes)
            if node != REJECTED
        ]
        (folder / "labels.tsv").write_text("member\tpath\tphylum\n" + "".join(labels))
        return folder / "rows.afa", folder / "labels.tsv"


def text(row):
    return "".join((AMINO_ACIDS + "X-")[code] for code in row)


def plant(seed=0, per_leaf=60, random=0, per_node=12, width=150, fidelity=0.95):
    """Random rows, in which each node holds its own columns to one residue throughout its subtree."""
    rng = np.random.default_rng(seed)
    leaves = Hierarchy(PARENTS, np.zeros(0, int)).leaves
    truth = Hierarchy(PARENTS, np.append(np.repeat(leaves, per_leaf), np.full(random, REJECTED)))
    codes = rng.choice(20, (len(truth.nodes), width), p=BACKGROUND).astype(np.uint8)
    columns = rng.permutation(width)[: per_node * len(PARENTS)].reshape(-1, per_node)
    patterns = [{int(column): int(rng.integers(20)) for column in own} for own in columns]
    for node, pattern in enumerate(patterns):
        rows = truth.within(node)
        for column, residue in pattern.items():
            codes[rows[rng.random(len(rows)) < fidelity], column] = residue
    codes[rng.random(codes.shape) < 0.01] = GAP
    return Planted(codes, truth, patterns)


def shuffled(codes, seed=0):
    """The same composition in each column, and nothing else."""
    return np.random.default_rng(seed).permuted(codes, axis=0)
