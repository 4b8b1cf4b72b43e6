"""Proteins by identifier, gene, description or sequence."""

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from famhouse.dashboard import place, summaries
from famhouse.dashboard.page_cluster import clusterings
from famhouse.dashboard.pasted import as_fasta
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import table
from famhouse.dashboard.widgets import ask, choose, facts, quiet, section, title

EVERYWHERE, MOST = "All genomes", 10_000
_NEAREST = ["nearest", "nearest_genome", "nearest_description", "identity", "coverage", "evalue", "orthogroup"]


def show(reader: Reader) -> None:
    title("Search", subject=place.get("q")[:30])
    with st.container(horizontal=True):
        text = ask("Identifier, gene, description or sequence", "q", "P0A7G6, recA, DNA repair or MAIDENKQKA...", 560)
        genomes = summaries.genomes_and_references(reader)
        genome = choose("In", "genome", [EVERYWHERE, *genomes])
    if not text:
        quiet(
            "A protein must have every word, in any order and any case. Families and clusters are found too. "
            "A pasted protein sequence, or FASTA, is searched against every loaded one."
        )
        return
    found = reader.query("search", text=text, genome=None if genome == EVERYWHERE else genome, limit=MOST)
    groups = _groups(reader, text)
    if not len(found) and not groups and (fasta := as_fasta(text)):
        _identified(reader, fasta)
        return
    for name, rows in groups.items():
        with section(name):
            table(reader, name.lower(), rows)
    if len(found) or not groups:
        with section("Proteins", f"Only the closest {MOST:,} are listed." * (len(found) == MOST)):
            table(reader, "proteins", found, "No protein fits. Try fewer words, or a part of one.", fasta=True)


def _groups(reader: Reader, text: str) -> dict[str, pa.Table]:
    """The clusters of any run that have the name, and the families that have it or every word of it."""
    is_named = pc.utf8_lower(pc.field("cluster")) == text.lower()
    clusters = [summaries.clusters(reader, run).filter(is_named) for run in clusterings(reader)]
    runs = zip(clusterings(reader), clusters, strict=True)
    clusters = [rows.append_column("clustering", [[run] * len(rows)]) for run, rows in runs if len(rows)]
    is_described = pc.scalar(True)
    for word in text.split()[:20]:
        is_described &= pc.match_substring(pc.field("name"), word, ignore_case=True)
    families = summaries.family_names(reader).filter((pc.utf8_lower(pc.field("family")) == text.lower()) | is_described)
    return ({"Clusters": pa.concat_tables(clusters)} if clusters else {}) | (
        {"Families": families} if len(families) else {}
    )


def _identified(reader: Reader, fasta: str) -> None:
    with section("What it is", "By the most similar proteins of all genomes and references, and by the current runs."):
        with st.spinner("Searching"):
            rows = reader.identify(fasta)
        if len(rows) > 1:
            table(reader, "identified", rows.drop_columns("next_nearest"))
            return
        (row,) = rows.to_pylist()
        if row["nearest"] is None:
            quiet(f"No loaded protein is similar to these {row['length']:,} residues.")
        else:
            facts(row, *_NEAREST)
        rest = {name: value for name, value in row.items() if name not in (*_NEAREST, "sequence", "length") and value}
        if rest:
            facts(rest)
