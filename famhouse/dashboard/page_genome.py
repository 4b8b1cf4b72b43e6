"""The genomes, or one of them."""

from functools import partial

import streamlit as st

from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import facts, filtered, quiet, table, tabs, title
from famhouse.errors import unknown

_GENOMES = "select * exclude (taxid, domain, median_length, families) from genome_summary order by genome"
_PROTEINS = """
    select protein, gene, description, length, cluster, families, subgroup, predicted_functions[1] as likeliest_function
    from protein_summary where genome = $genome order by protein
"""
_OF_REFERENCE = "select protein, gene, description, length from store.proteins where genome = $genome order by protein"
_TRAITS = "select trait, value from traits where genome = $genome order by trait"
# The tabs that are a named query, and what each shows.
QUERIES = {
    "Similar genomes": ("similar-genomes", "By the share of clusters in common."),
    "Paralogues": ("paralogues", "The clusters of which it has several copies, beside the median of other genomes."),
    "Unique": ("unique-clusters", "The clusters that no other genome has."),
    "Missing": ("missing-clusters", "The clusters that it lacks, although nine in ten other genomes have them."),
    "Suggested names": ("suggested-names", "For its uncharacterised proteins, from their annotated homologues."),
}


def show(reader: Reader) -> None:
    if not (genome := st.query_params.get("genome")):
        title("Genomes", "How much of each is known, and what the current runs found.")
        table(reader, "genomes", filtered(reader.sql(_GENOMES), "A name, species or phylum"), "No genome fits.")
    elif row := reader.row("from genome_summary where genome = $genome", genome=genome):
        title(genome, row["species"])
        facts(row, *(name for name in row if name not in ("genome", "species", "median_length")))
        queries = {tab: partial(_query, reader, genome, *query) for tab, query in QUERIES.items()}
        traits = partial(
            table, reader, "traits", reader.sql(_TRAITS, genome=genome), "None: use `famhouse load genomes`."
        )
        tabs({"Proteins": partial(_proteins, reader, genome, _PROTEINS), **queries, "Traits": traits})
    elif len(reader.sql(_OF_REFERENCE, genome=genome)):
        title(genome, "A reference: proteins to learn from and to search against.")
        _proteins(reader, genome, _OF_REFERENCE)
    else:
        raise unknown("genome", genome, reader.column("select genome from genomes"))


def _proteins(reader: Reader, genome: str, query: str) -> None:
    proteins = filtered(reader.sql(query, genome=genome), "A gene, description or cluster")
    table(reader, "proteins", proteins, "No protein fits.", fasta={"genome": [genome]}, genome=genome)


def _query(reader: Reader, genome: str, name: str, about: str) -> None:
    quiet(about)
    table(reader, name, reader.query(name, genome=genome), genome=genome)
