"""A simulated collection of 1,000 genomes: ten strains each of 100 species, with hits that were never searched.

The proteins are evolved. The hits follow from the planted families, with scores that fall with the distance
between species: 100 M among the first strains' proteins, and the best in every genome for three focus genomes.
"""

import duckdb
import numpy as np
import pyarrow as pa

from famhouse.demo.files import write_table
from famhouse.demo.simulate import Design, Simulation, mutate, spell
from famhouse.methods.residues import encode

STRAINS = 10
FOCUS = ["sim001s0", "sim040s0", "sim080s0"]

SCORED = """
    select query, subject, (100 * share)::decimal(4, 1), 280, 0, 0, 1, 280, 1, 280,
        printf('%.2e', 1e9 * pow(2, -560 * share)), (560 * share)::decimal(4, 1)
    from (select *, kinship * (1 - 0.08 * log2(1 + distance)) - hash(query, subject) % 100 / 5000 as share from pairs)
"""
AMONG_REPRESENTATIVES = """
    select a.name || 's0' as query, b.name || 's0' as subject, abs(a.species - b.species) as distance,
        case when a.family = b.family then 1 when a.family // 2 = b.family // 2 then 0.35 else 0.25 end as kinship
    from genes as a
    join genes as b on a.family // 4 = b.family // 4
    where a.family // 2 = b.family // 2 or (a.species + b.species) % 3 = 0
"""
BEST_HITS = f"""
    select a.name || 's0' as query, b.name || 's' || strain as subject,
        abs(a.species - b.species) as distance, 1 as kinship
    from genes as a join genes as b using (family), range({STRAINS}) as strains(strain)
    where a.name[:6] || 's0' in {FOCUS}
"""


def write_strains(folder, species, strains):
    """Write the proteomes and their traits, and return the first strains' genes."""
    (folder / "proteomes").mkdir(parents=True)
    design = Design(genomes=species, families=4150, split_families=0, modules=20, orphans=50, length=280, loss=0.04)
    random, genes, genomes = np.random.default_rng(0), [], []
    for number, genome in enumerate(Simulation(design).genomes()):
        codes = encode("".join(protein.sequence for protein in genome.proteins))
        ends = np.cumsum([len(protein.sequence) for protein in genome.proteins]).tolist()
        genes += [{"name": p.name, "species": number, "family": p.gene.family} for p in genome.proteins if p.gene]
        for strain in range(strains):
            text, name = spell(mutate(random, codes, 0.01)), f"{genome.name}s{strain}"
            with (folder / "proteomes" / f"{name}.faa").open("w") as file:
                for protein, end in zip(genome.proteins, ends, strict=True):
                    about = (
                        f"Family {protein.gene.family} protein OS=x GN={protein.gene.symbol}" if protein.gene else ""
                    )
                    file.write(f">{protein.name}s{strain} {about}\n{text[end - len(protein.sequence) : end]}\n")
            genomes.append([name, genome.phylum, "yes" if genome.modules[0] else "no"])
    write_table(folder / "genomes.tsv", ["genome", "phylum", "motile"], genomes)
    return genes


def write_collection(folder):
    genes = write_strains(folder, 100, STRAINS)
    with duckdb.connect() as connection:
        connection.register("listed", pa.Table.from_pylist(genes))
        connection.execute(
            "create table genes as from listed; set preserve_insertion_order = false; set enable_progress_bar = false"
        )
        for name, pairs in [("representatives", AMONG_REPRESENTATIVES), ("best", BEST_HITS)]:
            rows = f"with pairs as ({pairs}) {SCORED}"
            connection.execute(f"copy ({rows}) to '{folder}/{name}.tsv' (header false, delimiter '\t')")
