"""Makes proteomes and a one-way file of best hits from a table of bit scores."""

import numpy as np

from famhouse.demo.simulate import random_codes, spell
from tests.support import write

GENOMES = "abcdef"
# The focus `x` against a to f, of which e and f score half as much. `para` hits `motor`'s subjects, but worse.
SCORES = {
    "core1": [200, 200, 200, 200, 100, 100],
    "core2": [400, 400, 400, 400, 200, 200],
    "motor": [300, 0, 280, 0, 150, 0],
    "rotor": [150, 0, 140, 0, 75, 0],
    "para": [90, 0, 90, 0, 45, 0],
    "other": [0, 120, 0, 0, 0, 0],
    "orphan": [0, 0, 0, 0, 0, 0],
}
TRAITS = """genome,motile,drug,mic
x,yes,R,16
a,yes,R,>32
b,no,S,<=0.5
c,Yes,R,8
d,no,S,1
e,TRUE,I,8
f,0,S,2
"""


def load_tiny(warehouse, folder, scores, genomes=GENOMES):
    random = np.random.default_rng(0)
    for genome in "x" + genomes:
        records = [
            f">{genome}_{gene} Protein OS=Tiny GN={gene}\nM{spell(random_codes(random, 250))}\n" for gene in scores
        ]
        write(folder / "faa" / f"{genome}.faa", "".join(records))
    rows = [
        f"x_{gene}\t{genome}_{gene.replace('para', 'motor')}\t{1e7 * 2.0**-score}\t{score}\n"
        for gene, row in scores.items()
        for genome, score in zip(genomes, row, strict=False)
        if score
    ]
    warehouse.load("proteome", *sorted((folder / "faa").iterdir()))
    warehouse.load("genomes", write(folder / "traits.csv", TRAITS))
    warehouse.load("hits", write(folder / "hits.tsv", "".join(rows)), columns="qseqid sseqid evalue bitscore")
    return warehouse


def patterns(warehouse, run):
    """Each gene's genomes as text: a letter if present, `-` if absent, `?` if unknown."""
    query = """
        select protein[3:], string_agg(case is_present when true then reference_genome when false then '-' else '?' end,
            '' order by reference_genome)
        from profiles where run = $run group by protein
    """
    return dict(warehouse.sql(query, run=run).rows())
