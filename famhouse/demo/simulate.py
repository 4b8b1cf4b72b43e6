"""Evolves genomes down a random species tree, with everything that the analyses look for planted in them.

Gene families come in superfamilies, and may have subfamilies that differ at conserved signature sites. Each
subfamily is a gene that every genome inherits unless its lineage loses it; the genes of a module are lost
together, and the first module is the trait `motile`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from famhouse.methods.residues import AMINO_ACIDS, BACKGROUND, blosum62

Codes = NDArray[np.uint8]
_LETTERS = np.frombuffer(AMINO_ACIDS.encode(), np.uint8)


@dataclass(frozen=True, kw_only=True)
class Design:
    """What to simulate. Distances are in substitutions per site."""

    genomes: int = 12
    families: int = 40
    # So many of the families have three subfamilies each; the others have one.
    split_families: int = 3
    modules: int = 3
    module_size: int = 4
    # Proteins with no relative, in each genome.
    orphans: int = 2
    length: int = 130
    # From the root of the species tree to its tips. About 0.02 gives strains of one species.
    divergence: float = 0.3
    # The chance that a gene outside the modules is lost on the way from the root to a tip.
    loss: float = 0.1
    seed: int = 0


@dataclass(frozen=True)
class Gene:
    """A subfamily, as it was in the last common ancestor of all the genomes."""

    superfamily: int
    family: int
    subfamily: int
    module: int | None
    ancestor: Codes
    rates: NDArray[np.float64]

    @property
    def symbol(self) -> str:
        return f"fam{self.family}{'ABC'[self.subfamily]}"


@dataclass(frozen=True)
class Protein:
    """`gene` is None for an orphan."""

    name: str
    gene: Gene | None
    sequence: str


@dataclass(frozen=True)
class Genome:
    name: str
    phylum: str
    modules: tuple[bool, ...]
    proteins: list[Protein]


def spell(codes: Codes) -> str:
    return _LETTERS[codes].tobytes().decode()


def random_codes(random: np.random.Generator, length: int) -> Codes:
    return random.choice(20, length, p=BACKGROUND / BACKGROUND.sum()).astype(np.uint8)


def mutate(random: np.random.Generator, codes: Codes, distances: NDArray[np.float64] | float) -> Codes:
    """A descendant, in which each site has changed by its own distance, and to what BLOSUM62 favours."""
    odds = BACKGROUND * 2 ** (blosum62()[:20, :20] / 2) * (1 - np.eye(20))
    thresholds = (odds.cumsum(axis=1) / odds.sum(axis=1, keepdims=True))[:, :-1]
    changed = np.flatnonzero(random.random(len(codes)) > np.exp(-distances))
    descendant = codes.copy()
    descendant[changed] = (random.random((len(changed), 1)) > thresholds[codes[changed]]).sum(axis=1)
    return descendant


class Simulation:
    """The same design always gives the same genomes."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.genes = list(self._plant_genes(np.random.default_rng([design.seed, 0])))
        self._ends = np.cumsum([len(gene.ancestor) for gene in self.genes])
        self._rates = np.concatenate([gene.rates for gene in self.genes])

    def genomes(self) -> Iterator[Genome]:
        """The genomes one at a time, relatives together."""
        design, random = self.design, np.random.default_rng([self.design.seed, 1])
        # A module is kept by runs of two relatives here and there, so that no one clade explains it.
        runs = np.arange(-(-design.genomes // 2)) % 2 == 0
        modules = [np.repeat(random.permutation(runs), 2) for _ in range(design.modules)]
        root = np.concatenate([gene.ancestor for gene in self.genes])
        waiting = [(0, design.genomes, 1.0, root, np.ones(len(self.genes), np.bool_), "")]
        while waiting:
            first, stop, height, codes, kept, path = waiting.pop()
            if stop - first == 1:
                yield self._genome(random, first, path, codes, kept, tuple(bool(has[first]) for has in modules))
                continue
            middle = first + max(1, round((stop - first) * random.uniform(0.35, 0.65)))
            for side, (low, high) in (("b", (middle, stop)), ("a", (first, middle))):
                branch = height * random.uniform(0.25, 0.45) if high - low > 1 else height
                child = mutate(random, codes, self._rates * branch * design.divergence)
                survivors = kept & (random.random(len(kept)) >= design.loss * branch)
                waiting.append((low, high, height - branch, child, survivors, path + side))

    def _plant_genes(self, random: np.random.Generator) -> Iterator[Gene]:
        design = self.design
        for family in range(design.families):
            if family % 2 == 0:
                length = round(design.length * random.uniform(0.8, 1.3))
                founder, shared_rates = random_codes(random, length), random.gamma(1.5, 1 / 1.5, length)
            ancestor, rates = mutate(random, founder, shared_rates * 1.2), shared_rates.copy()
            place = (design.families - 1 - family) // design.module_size
            module = place if place < design.modules else None
            if family >= design.split_families:
                yield Gene(family // 2, family, 0, module, ancestor, rates)
                continue
            signature = random.choice(len(ancestor), len(ancestor) // 8, replace=False)
            rates[signature] = 0.02
            for subfamily in range(3):
                distances = np.where(rates == 0.02, np.inf, rates * 0.15)
                yield Gene(family // 2, family, subfamily, module, mutate(random, ancestor, distances), rates)

    def _genome(
        self,
        random: np.random.Generator,
        number: int,
        path: str,
        codes: Codes,
        kept: NDArray[np.bool_],
        modules: tuple[bool, ...],
    ) -> Genome:
        name, text = f"sim{number + 1:0{len(str(self.design.genomes))}d}", spell(codes)
        found: list[tuple[Gene | None, str]] = []
        for gene, end, is_kept in zip(self.genes, self._ends.tolist(), kept, strict=True):
            if is_kept if gene.module is None else modules[gene.module]:
                sequence = text[end - len(gene.ancestor) : end]
                if random.random() < self.design.divergence:
                    at = random.integers(len(sequence))
                    sequence = sequence[:at] + sequence[at + random.integers(1, 4) :]
                found.append((gene, sequence))
        found += [(None, spell(random_codes(random, self.design.length))) for _ in range(self.design.orphans)]
        proteins = [Protein(f"{name}_{i:04d}", gene, "M" + residues) for i, (gene, residues) in enumerate(found, 1)]
        return Genome(name, f"Phylum_{path[:2]}", modules, proteins)
