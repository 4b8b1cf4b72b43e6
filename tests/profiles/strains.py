"""Simulates related strains in which one gene causes a trait, among the decoys that mislead a search for it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from famhouse.demo.files import write_proteome, write_table
from famhouse.demo.simulate import Design, Simulation, mutate, random_codes, spell
from famhouse.formats.fasta import write_fasta


@dataclass(frozen=True, kw_only=True)
class Outbreak:
    """What to simulate. The strains fall into two lineages, and the first is confounded with the trait."""

    strains: int = 60
    # Genes that the whole of the first lineage has, and no other strain.
    markers: int = 8
    # The chance of having the causal gene, in the first lineage and in the second.
    carriage: tuple[float, float] = (0.8, 0.2)
    # The chance of having the trait without the gene, in each lineage; and with it.
    background: tuple[float, float] = (0.05, 0.05)
    penetrance: float = 0.95
    # Substitutions per site between the causal gene and its paralogue, which every strain has.
    paralogue_distance: float = 0.07
    seed: int = 0


@dataclass(frozen=True)
class StrainFiles:
    """`genomes` has the trait `resistant`. `focus` is a resistant strain with every planted gene.

    Those have the symbols `causal`, `paralogue`, `marker0`, `marker1` and so on.
    """

    proteomes: list[Path]
    genomes: Path
    focus: str


def write_strains(outbreak: Outbreak, folder: Path) -> StrainFiles:
    """Simulate strains into `folder`."""
    design = Design(genomes=outbreak.strains, divergence=0.02, orphans=1, seed=outbreak.seed)
    random = np.random.default_rng([outbreak.seed, 2])
    causal = random_codes(random, 2 * design.length)
    paralogue = mutate(random, causal, outbreak.paralogue_distance)
    markers = {f"marker{number}": random_codes(random, design.length) for number in range(outbreak.markers)}
    folder.mkdir(parents=True, exist_ok=True)
    proteomes: list[Path] = []
    rows = []
    for strain in Simulation(design).genomes():
        lineage, is_focus = int(strain.phylum.startswith("Phylum_b")), not proteomes
        is_carrier = is_focus or random.random() < outbreak.carriage[lineage]
        chance = outbreak.penetrance if is_carrier else outbreak.background[lineage]
        rows.append([strain.name, "yes" if is_focus or random.random() < chance else "no"])
        planted = {"paralogue": paralogue} | ({"causal": causal} if is_carrier else {}) | ({} if lineage else markers)
        proteomes.append(write_proteome(strain, folder / f"{strain.name}.faa"))
        with proteomes[-1].open("a") as file:
            for gene, codes in planted.items():
                header = f"{strain.name}_{gene} Planted protein OS=Simulatum {strain.name} GN={gene}"
                write_fasta(file, [(header, "M" + spell(mutate(random, codes, design.divergence / 4)))])
    write_table(folder / "strains.tsv", ["genome", "resistant"], rows)
    return StrainFiles(proteomes, folder / "strains.tsv", proteomes[0].stem)
