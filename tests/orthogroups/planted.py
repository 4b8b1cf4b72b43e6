"""Six genomes on the tree ((a, b), c), ((d, e), f), with gene histories that are known."""

import numpy as np

from famhouse.demo.simulate import mutate, random_codes, spell
from tests.support import write

GENOMES = "abcdef"


class History:
    """`genes[genome]` has the sequences by name, in their order along the chromosome. `step` is a branch's length."""

    def __init__(self, step=0.1, families=40, seed=0):
        self.random, self.step, self.genes = np.random.default_rng(seed), step, {genome: {} for genome in GENOMES}
        for number in range(families):
            self.inherit(f"core{number}", self.new())

    def new(self, length=200):
        return random_codes(self.random, length)

    def drift(self, codes, steps=1):
        return mutate(self.random, codes, steps * self.step)

    def inherit(self, name, codes, clade=((("a", "b"), "c"), (("d", "e"), "f")), height=3):
        """Hand a gene down from the ancestor of a clade, which lived so many steps ago."""
        if isinstance(clade, str):
            self.genes[clade][name] = spell(self.drift(codes, height))
            return
        for child in clade:
            is_tip = isinstance(child, str)
            self.inherit(name, codes if is_tip else self.drift(codes), child, height if is_tip else height - 1)

    def files(self, folder, located=False):
        """A protein is called GENOME_NAME."""
        for genome, genes in self.genes.items():
            write(folder / f"{genome}.faa", "".join(f">{genome}_{name}\n{each}\n" for name, each in genes.items()))
            lines = (
                f"chr\t.\tCDS\t{3000 * at + 1}\t{3000 * at + 3 * len(each) + 3}\t.\t+\t0\tID={genome}_{name}\n"
                for at, (name, each) in enumerate(genes.items())
            )
            if located:
                write(folder / f"{genome}.gff3", "##gff-version 3\n" + "".join(lines))
        return folder


def groups(warehouse, run="orthogroups"):
    rows = warehouse.sql("select list(protein) from clusters where run = $run group by cluster", run=run).rows()
    return {frozenset(proteins) for (proteins,) in rows}


def everywhere(name, genomes=GENOMES):
    return frozenset(f"{genome}_{name}" for genome in genomes)
