"""Families with known subgroups, and trees as nested lists."""

import numpy as np

from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.methods.residues import encode_rows
from famhouse.methods.trees import Tree
from tests.support import ROOT, write

ENZYMES = ROOT / "famhouse" / "demo" / "enzymes"


def family(sizes, between=0.5, within=0.08, length=150, seed=0):
    """Rows by name. A name's first letter is its subgroup, whose members radiate from one ancestor."""
    random = np.random.default_rng(seed)
    root, rows = random_codes(random, length), {}
    for letter, size in zip("abcdefgh", sizes, strict=False):
        ancestor = mutate(random, root, between)
        rows |= {f"{letter}{number}": spell(mutate(random, ancestor, within)) for number in range(size)}
    return rows


def codes_of(rows):
    return encode_rows(list(rows.values()))


def fasta(path, rows):
    return write(path, "".join(f">{name}\n{row}\n" for name, row in rows.items()))


def partition(names, labels):
    groups = {}
    for name, label in zip(names, labels, strict=True):
        groups.setdefault(label, set()).add(name)
    return {frozenset(group) for group in groups.values()}


def by_letter(names):
    return partition(names, [name[0] for name in names])


def random_nesting(random, count):
    """A tree over the rows 0 to count - 1, in which a node has two to four children."""
    clades = random.permutation(count).tolist()
    while len(clades) > 1:
        joined = [
            clades.pop(random.integers(len(clades))) for _ in range(min(len(clades), random.choice([2, 2, 3, 4])))
        ]
        clades.append(joined)
    return clades[0]


def phylogeny(nesting, random=None):
    parent, row, waiting = [], [], [(nesting, -1)]
    while waiting:
        clade, above = waiting.pop()
        parent.append(above)
        row.append(-1 if isinstance(clade, list) else clade)
        if isinstance(clade, list):
            waiting += [(child, len(row) - 1) for child in reversed(clade)]
    return Tree.of(parent, random.random(len(row)).tolist() if random else [1.0] * len(row), row, 0)
