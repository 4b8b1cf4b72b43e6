"""The traits, or what follows one of them."""

from functools import partial
from typing import Any

import streamlit as st

from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import choose, figure, quiet, table, tabs, title
from famhouse.errors import unknown
from famhouse.lookup import NotRunError

CLUSTERS = "Clusters of all genomes"
_TRAITS = """
    select trait, sum(genomes)::bigint as genomes,
        list(value || ' (' || genomes || ')' order by genomes desc, value) as "values"
    from (select trait, value, count(*) as genomes from traits group by all) group by trait order by trait
"""
_GENOMES = """
    select genome, value, species, phylum from traits left join genomes using (genome)
    where trait = $trait order by value desc, phylum, genome
"""
_VALUES = """
    select min(value) from traits semi join store.proteins using (genome) where trait = $trait
    group by lower(value) order by lower(value) in ('yes', 'y', 'true', '1', '+', 'present') desc, 1
"""
_FOCI = """
    select distinct genome from store.profile_references
    where genome <> '' and run in (select run from runs where is_current) order by genome
"""


def show(reader: Reader) -> None:
    traits = reader.sql(_TRAITS)
    if not (trait := st.query_params.get("trait")):
        title("Traits", "Choose one to see the proteins and clusters that follow it.")
        if not len(traits):
            raise NotRunError("this needs `famhouse load genomes FILE`, with a column for each trait")
        table(reader, "traits", traits)
        return
    if not (rows := [row for row in traits.to_pylist() if row["trait"] == trait]):
        raise unknown("trait", trait, traits["trait"].to_pylist())
    title(f"Trait: {trait}", "Genomes by value: " + "; ".join(rows[0]["values"][:12]))
    tabs(
        {
            "What follows it": partial(_followers, reader, trait),
            "Uncharacterised candidates": partial(_candidates, reader, trait),
            "Enrichment": partial(_enrichment, reader, trait),
            "Genomes": partial(table, reader, "genomes", reader.sql(_GENOMES, trait=trait)),
        }
    )


def _sides(reader: Reader, trait: str) -> tuple[str, list[str]]:
    """The value that the user takes for having the trait, and the other values."""
    if len(values := reader.column(_VALUES, trait=trait)) < 2:
        raise NotRunError(f"the loaded genomes need at least two values of {trait} between them")
    value = choose("Genomes whose value is", "value", values)
    return value, [other for other in values if other != value]


def _followers(reader: Reader, trait: str) -> None:
    foci, clusters = reader.column(_FOCI), reader.runs("clusters")
    if not foci and not clusters:
        raise NotRunError("this needs `famhouse run profiles --focus GENOME` or `famhouse run clusters` first")
    with st.container(horizontal=True):
        focus = choose("Proteins of", "focus", foci + [CLUSTERS] * bool(clusters))
        value, others = _sides(reader, trait)
    genome = None if focus == CLUSTERS else focus
    options: dict[str, Any] = {"focus": genome} if genome else {"clusters": clusters[0]}
    options |= {"trait": trait, "positive": [value], "negative": others}
    ranked = reader.query("trait", **options)
    figure(reader, "profiles", top=32, **options)
    quiet("The score is a log odds ratio. Like the p-value, it allows for shared ancestry.")
    first = [ranked.column_names[0], "gene", "description"]
    table(reader, "followers", ranked.select(list(dict.fromkeys(first + ranked.column_names))), genome=genome)


def _candidates(reader: Reader, trait: str) -> None:
    if not (foci := reader.column(_FOCI)):
        raise NotRunError("this needs `famhouse run profiles --focus GENOME` first")
    genome = choose("Proteins of", "genome", foci)
    quiet(
        "Proteins with no named function that follow a yes/no trait at p up to 0.05, and what is predicted of them. "
        "Where the q-value is high, chance alone would give as many."
    )
    rows = reader.query("trait-candidates", genome=genome, trait=trait)
    table(reader, "candidates", rows.drop_columns(["gene", "positives", "negatives"]), genome=genome)


def _enrichment(reader: Reader, trait: str) -> None:
    computed = {"cluster": "clusters", "family": "families", "superfamily": "families", "predicted-go": "go"}
    kinds = [kind for kind, analysis in computed.items() if reader.runs(analysis)]
    kinds += reader.column("select distinct kind from store.annotations order by kind")
    with st.container(horizontal=True):
        kind = choose("Test each", "of", kinds or ["cluster"])
        value, _ = _sides(reader, trait)
    quiet("Fisher's exact test at a false-discovery rate of 5%. It takes the genomes as independent.")
    rows = reader.query("enriched-in-genomes", having=f"{trait}={value}", of=kind)
    table(reader, "enriched", rows.rename_columns({"feature": kind}), "Nothing is significant.")
