"""Simulated isolates of eight species, with every analysis that a page shows but GO and `discover`.

Like real ones, and unlike those of `collection`, the isolates of a species have most of their proteins in common. So
a warehouse of 1,000 has the rows of a real one, and is analysed in minutes.
"""

import numpy as np

from benchmarks.harness import cached, copy_of
from famhouse import Warehouse
from famhouse.demo.files import write_simulation, write_table
from famhouse.demo.simulate import Design, Simulation
from famhouse.demo.tour import ENZYMES

DESIGN = Design(genomes=8, families=2000, split_families=5, modules=10, orphans=50, length=200)
# The chances that an isolate has lost a gene, and that it has one of a gene's other alleles.
LOSS, MUTATION, ALLELES = 0.03, 0.1, 2
LIBRARY_DOMAINS, FOCUS = 120, "sim1s000"


def write_isolates(folder, count):
    """A FASTA and a GFF3 file for each isolate, and their traits. The first of each species is as it was simulated."""
    species, random, rows = list(Simulation(DESIGN).genomes()), np.random.default_rng(0), []
    folder.mkdir()
    for number in range(count):
        genome, serial = species[number % len(species)], number // len(species)
        name, is_motile, fasta, gff = f"{genome.name}s{serial:03d}", not serial or random.random() < 0.6, [], []
        for place, protein in enumerate(genome.proteins):
            gene, sequence, chance = protein.gene, protein.sequence, random.random() if serial else 1
            if chance < LOSS or (gene and gene.module == 0 and not is_motile):
                continue
            sequence += "AG"[place % 2] * int(random.integers(1, ALLELES + 1)) * (chance < LOSS + MUTATION)
            label = protein.name + f"s{serial}" * bool(serial)
            about = f"Family {gene.family} protein OS=Simulatum {genome.name} GN={gene.symbol}" if gene else ""
            fasta.append(f">{label} {about}\n{sequence}\n")
            gff.append(f"c\t.\tCDS\t{1000 * place + 1}\t{1000 * place + 3 * len(sequence)}\t.\t+\t0\tID={label}\n")
        (folder / f"{name}.faa").write_text("".join(fasta))
        (folder / f"{name}.gff").write_text("".join(gff))
        rows.append([name, genome.phylum, "yes" if is_motile and genome.modules[0] else "no"])
    write_table(folder / "genomes.tsv", ["genome", "phylum", "motile"], rows)


def isolates(folder, count):
    """A private warehouse of so many isolates."""

    def make(path):
        files, warehouse = write_simulation(DESIGN, path.parent / "species"), Warehouse(path)
        write_isolates(path.parent / "isolates", count)
        library = files.library.read_text().split(">")[1:]
        files.library.write_text("".join(f">{record}" for record in library[:LIBRARY_DOMAINS]))
        paths = files.classification.read_text().splitlines(keepends=True)
        files.classification.write_text("".join(paths[: 1 + LIBRARY_DOMAINS]))
        warehouse.load("hierarchy", files.library, files.classification, name="domains")
        warehouse.build(path.parent / "isolates")
        warehouse.run("profiles", focus=FOCUS)
        warehouse.run("annotate", genomes=FOCUS, learn_from="sim2s000")
        warehouse.load("alignment", ENZYMES / "alignment.afa.xz", name="aminotransferases", tree=ENZYMES / "tree.nwk")
        warehouse.run("llr", hierarchy=warehouse.run("subgroups", alignment="aminotransferases"), name="llr")

    return copy_of(cached(f"isolates_{count}", make), folder)
