"""A warehouse small enough that every answer can be worked out by eye."""

import random

import pytest

from famhouse import Warehouse
from tests.support import write

# genome, protein, gene, description, cluster
PROTEINS = [
    ("a", "a1", "recA", "DNA recombinase", "core"),
    ("a", "a2", "fliC", "Flagellin", "flag"),
    ("a", "a3", "fljB", "Flagellin phase 2", "flag"),
    ("a", "a4", None, "hypothetical protein", "dark"),
    ("a", "a5", None, "100% odd_protein", "own"),
    ("b", "b1", "recA", "DNA Recombinase", "core"),
    ("b", "b2", "fliC", "Flagellin", "flag"),
    ("b", "b3", None, "DUF123 domain-containing protein", "dark"),
    ("c", "c1", None, "Uncharacterized protein", "core"),
    ("c", "c2", None, "protein of unknown function", "dark"),
]


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("small"), random.Random(0)
    warehouse = Warehouse(folder / "warehouse")
    for genome in "abc":
        records = [
            f">{protein} {description} OS=Genus {genome}{f' GN={gene}' if gene else ''}\n"
            f"M{''.join(rng.choices('ACDEFGHIKLMNPQRSTVWY', k=49))}\n"
            for its_genome, protein, gene, description, _ in PROTEINS
            if its_genome == genome
        ]
        warehouse.load("proteome", write(folder / f"{genome}.faa", "".join(records)))
    members = "".join(f"{cluster}\t{protein}\n" for _, protein, _, _, cluster in PROTEINS)
    warehouse.load("clusters", write(folder / "groups.tsv", f"cluster\tprotein\n{members}"), name="groups")
    warehouse.load("genomes", write(folder / "genomes.tsv", "genome\tphylum\tmotile\na\tP\tyes\nb\tP\tyes\nc\tQ\tno\n"))
    return warehouse
