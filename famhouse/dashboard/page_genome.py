"""The genomes, or one of them."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from famhouse.dashboard import place, summaries
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import filtered, table
from famhouse.dashboard.widgets import NOT_ANALYSED, facts, quiet, tabs, title
from famhouse.errors import unknown

_PROTEINS = """
    select protein, gene, description, case when is_uncharacterised then inferred_product end as inferred_name, length,
        cluster, families, family_names, subgroup, predicted_functions[1] as likeliest_function
    from protein_summary where genome = $genome order by protein
"""
_OF_REFERENCE = "select protein, gene, description, length from store.proteins where genome = $genome order by protein"
_TRAITS = "select trait, value from traits where genome = $genome order by trait"
# The counts that are null in a genome that an analysis has not covered.
COUNTS = {"clusters": "clusters", "with_domains": "families", "with_predicted_go": "go"}
# The tabs that are a named query, and what each shows.
QUERIES = {
    "Similar genomes": ("similar-genomes", "By the share of clusters in common."),
    "Paralogues": ("paralogues", "The clusters of which it has several copies, beside the median of other genomes."),
    "Missing": ("missing-clusters", "The clusters that it lacks, although nine in ten other genomes have them."),
    "Suggested names": ("suggested-names", "For its uncharacterised proteins, from their annotated homologues."),
}


def show(reader: Reader) -> None:
    listed = summaries.genomes(reader)
    if not (genome := place.get("genome")):
        title("Genomes", "How much of each is known, and what the current runs found. A blank is not analysed yet.")
        rows = listed.drop_columns(["taxid", "domain", "median_length", "families"])
        table(reader, "genomes", filtered(rows, "A name, species or phylum"), "No genome fits.")
    elif row := summaries.row_of(listed, "genome", genome):
        title(genome, row["species"], subject=genome)
        row |= {
            count: NOT_ANALYSED for count, analysis in COUNTS.items() if row[count] is None and reader.runs(analysis)
        }
        facts(row, *(name for name in row if name not in ("genome", "species", "median_length")))
        parts = {
            "Proteins": partial(_proteins, reader, genome, _PROTEINS),
            "Unique": partial(_unique, reader, genome),
            **{tab: partial(_query, reader, genome, *query) for tab, query in QUERIES.items()},
            "Traits": partial(_traits, reader, genome),
        }
        tabs(parts)
    elif len(reader.sql(_OF_REFERENCE, genome=genome)):
        title(genome, "A reference: proteins to learn from and to search against.", subject=genome)
        _proteins(reader, genome, _OF_REFERENCE)
    else:
        raise unknown("genome", genome, listed["genome"].to_pylist())


def _listed(reader: Reader, name: str, genome: str, rows: pa.Table) -> None:
    rows = filtered(rows, "Words of a gene, description, cluster or family")
    table(reader, name, rows, "No protein fits.", fasta=True, genome=genome)


def _proteins(reader: Reader, genome: str, query: str) -> None:
    _listed(reader, "proteins", genome, reader.sql(query, genome=genome))


def _unique(reader: Reader, genome: str) -> None:
    reader.needed("clusters")
    clusters = reader.query("unique-clusters", genome=genome)["cluster"].combine_chunks()
    quiet(f"Its proteins in the {len(clusters):,} clusters that no other genome has.")
    proteins = reader.sql(_PROTEINS, genome=genome)
    _listed(reader, "unique", genome, proteins.filter(pc.is_in(proteins["cluster"], clusters)))


def _query(reader: Reader, genome: str, name: str, about: str) -> None:
    quiet(about)
    if name != "suggested-names":
        reader.needed("clusters")
    table(reader, name, reader.query(name, genome=genome), genome=genome)


def _traits(reader: Reader, genome: str) -> None:
    table(reader, "traits", reader.sql(_TRAITS, genome=genome), "None: use `famhouse load genomes`.")
