"""Proteins by identifier, gene or description."""

import streamlit as st

from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import ask, choose, quiet, section, table, title

EVERYWHERE, MOST = "All genomes", 10_000
_GROUPS = """
    select cluster, null as family, null as description
    from (select run, cluster from store.clusters union all select run, cluster from store.orthogroups)
    where run in (select run from runs where is_current) and cluster = $text
    union
    select null, family, description
    from (select distinct run, unnest([superfamily, family]) as family from store.family_domains)
    left join store.family_names using (run, family)
    where run in (select run from runs where is_current)
        and (lower(family) = lower($text) or contains(lower(description), lower($text)))
    order by all
"""


def show(reader: Reader) -> None:
    title("Search")
    with st.container(horizontal=True):
        text = ask("Identifier, gene or description", "q", "P0A7G6, recA or DNA repair")
        genome = choose(
            "In", "genome", [EVERYWHERE, *reader.column("select distinct genome from store.proteins order by 1")]
        )
    if not text:
        quiet("A protein must have every word, in any order and any case. Families and clusters are found too.")
        return
    found = reader.query("search", text=text, genome=None if genome == EVERYWHERE else genome, limit=MOST)
    with section("Proteins", f"Only the closest {MOST:,} are listed." * (len(found) == MOST)):
        table(reader, "found", found, "No protein fits. Try fewer words, or a part of one.")
    if len(groups := reader.sql(_GROUPS, text=text)):
        with section("Families and clusters"):
            table(reader, "groups", groups)
