"""Phylogenetic profiles: traits, partners, the species tree and a thousand genomes."""

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.harness import famhouse
from famhouse.demo.simulate import random_codes, spell
from famhouse.formats.fasta import write_fasta


def write_thousand(path, proteins=20_000, genomes=1_000):
    """A warehouse with six million imported best hits, each a protein of its own, and the same hits in Parquet.

    Proteins are gained and lost in modules of five along 50 clades. Only the focus has sequences of full length.
    """
    random, files = np.random.default_rng(0), path / "files"
    files.mkdir(parents=True)
    lengths = random.integers(100, 600, proteins)
    names = np.array([f"focus_{i}" for i in range(proteins)])
    with (files / "focus.faa").open("w") as file:
        write_fasta(file, zip(names, (spell(random_codes(random, length)) for length in lengths), strict=True))
    spread, rates = random.beta(0.5, 1.2, proteins // 5), random.gamma(8, 1 / 8, proteins)
    clades, tables = random.random((50, len(spread))) < spread, []
    for number in range(genomes):
        kept = np.where(random.random(len(spread)) < 0.3, random.random(len(spread)) < spread, clades[number % 50])
        (found,) = np.nonzero(np.repeat(kept, 5) ^ (random.random(proteins) < 0.02))
        distances = rates[found] * (0.3 + number % 50 / 50) * random.lognormal(0, 0.15, len(found))
        scores = (35 + 2 * lengths[found] * np.exp(-distances)).round(1)
        subjects = [f"g{number}_{i}" for i in range(len(found))]
        residues = spell(random_codes(random, 16 * len(found)))
        with (files / f"g{number}.faa").open("w") as file:
            file.writelines(f">{name}\nME{residues[16 * i : 16 * i + 16]}\n" for i, name in enumerate(subjects))
        columns = {"qseqid": names[found], "sseqid": subjects, "evalue": 1e9 * 2**-scores, "bitscore": scores}
        tables.append(pa.table(columns | {"genome": [f"g{number}"] * len(found)}))
    hits = pa.concat_tables(tables)
    pa.parquet.write_table(hits.select(["qseqid", "genome", "bitscore"]), path / "best_hits.parquet")
    plain = pa.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    pa.csv.write_csv(hits.drop_columns("genome"), files / "hits.tsv", plain)
    print(famhouse(path / "warehouse", "load", "proteome", *files.glob("*.faa")))
    print(
        famhouse(path / "warehouse", "load", "hits", files / "hits.tsv", "--columns", "qseqid sseqid evalue bitscore")
    )
