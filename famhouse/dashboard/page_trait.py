"""The traits, or what follows one of them. How its values are read is for `queries.profiles.labels` to say."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from famhouse.core.options import options_of
from famhouse.dashboard import place
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import filtered, table
from famhouse.dashboard.widgets import ask, choose, explained, figure, heat_map_columns, note, quiet, tabs, title
from famhouse.errors import unknown
from famhouse.lookup import NO, YES, NotRunError
from famhouse.queries.profiles.labels import Labelled

SHOWN_VALUES, FIELD_WIDTH = 8, 230
_TRAITS = """
    select trait, sum(genomes)::bigint as genomes,
        list(value || ' (' || genomes || ')' order by genomes desc, value) as "values",
        list(value order by genomes desc, value) as bare
    from (select trait, min(value) as value, count(*) as genomes from traits group by trait, lower(value))
    group by trait order by trait
"""
_GENOMES = """
    select genome, value, species, phylum from traits left join genomes using (genome)
    where trait = $trait order by try_cast(value as double) desc, value desc, phylum, genome
"""
_FOCI = """
    select distinct genome from store.profile_references
    where genome <> '' and run in (select run from runs where is_current) order by genome
"""
_MATRICES = "select name from sources where kind = 'presence' order by load desc"
_WITH_PROTEINS = "select distinct genome from store.proteins where not is_reference"


def show(reader: Reader) -> None:
    traits = reader.sql(_TRAITS)
    if not (trait := place.get("trait")):
        title("Traits", "Choose one to see the proteins and clusters that follow it.")
        empty = "None is loaded: `famhouse load genomes` takes a table with a column for each trait."
        table(reader, "traits", traits.drop_columns("bare"), empty)
        return
    if not (rows := [row for row in traits.to_pylist() if row["trait"] == trait]):
        raise unknown("trait", trait, traits["trait"].to_pylist())
    counts, values = rows[0]["values"], rows[0]["bare"]
    more = f"; and {len(counts) - SHOWN_VALUES:,} other values" * (len(counts) > SHOWN_VALUES)
    title(f"Trait: {trait}", f"Genomes by value: {'; '.join(counts[:SHOWN_VALUES])}{more}", subject=trait)
    parts = {}
    with st.container(), explained():
        if len(values) < 2:
            note("Every genome has the same value, so nothing can follow it.")
        elif page := _asked(reader, trait, values):
            parts = {
                "What follows it": page.followers,
                "Uncharacterised candidates": page.candidates,
                "Enrichment": page.enrichment,
            }
    tabs(parts | {"Genomes": partial(table, reader, "genomes", reader.sql(_GENOMES, trait=trait))})


def _asked(reader: Reader, trait: str, values: list[str]) -> "_Page | None":
    """Ask how to read the trait, and what to score. None until the first is settled."""
    with (fields := st.container(horizontal=True)):
        reading = _reading(reader, trait, values)
    if reading is None:
        note("Choose the values that mean having the trait, and those that mean lacking it. Others are left out.")
        return None
    labels = reader.labels(trait=trait, **reading)
    foci = reader.column(_FOCI)
    groups = [*reader.runs("clusters"), *reader.column(_MATRICES)]
    # A genome that lacks the trait may lack its genes too.
    having = sorted((genome for genome in foci if labels.get(genome)), key=lambda genome: -labels[genome])
    sources = {genome: f"Proteins of {genome}" + " (lacks it)" * (labels.get(genome) is False) for genome in foci}
    sources |= {f"clusters:{name}": f"All genomes' {name}" for name in groups}
    if not sources:
        raise NotRunError(f"this needs {reader.how_to_run('clusters')} first")
    with fields:
        chosen = choose("Score", "focus", sources, next(iter([*having, *list(sources)[len(foci) :]]), None))
    source = {"focus": chosen} if chosen in foci else {"clusters": chosen.removeprefix("clusters:")}
    return _Page(reader, {"trait": trait, **reading}, source, labels)


def _reading(reader: Reader, trait: str, values: list[str]) -> dict[str, Any] | None:
    """The options of the command line that say which genomes have the trait."""
    options = options_of(Labelled)
    yes, no = ([value for value in values if value.lower() in words] for words in (YES, NO))
    if len(yes) + len(no) == len(values) and yes and no:
        is_turned = choose("Genomes whose value is", "value", [yes[0], no[0]]) == no[0]
        return {"positive": no if is_turned else yes, "negative": yes if is_turned else no}
    if reader.is_of_numbers(trait):
        text = ask("Threshold: the least that means having it", "threshold", "None: tested as numbers")
        return {"threshold": options["threshold"].from_text(text)} if text else {}
    sides = {}
    for name, label in (("positive", "Values that mean having it"), ("negative", "Values that mean lacking it")):
        typed = {word.lower() for word in options[name].from_text(place.get(name), values)}
        sides[name] = [value for value in values if value.lower() in typed]
        st.multiselect(label, values, width=FIELD_WIDTH, **place.bound(name, sides[name]))
    return sides if all(sides.values()) else None


@dataclass(frozen=True)
class _Page:
    reader: Reader
    reading: dict[str, Any]
    source: dict[str, str]
    labels: Mapping[str, float]

    def followers(self) -> None:
        figure(
            self.reader,
            "profiles",
            top=heat_map_columns(len(self.labels)),
            **self.reading,
            **self.source,
        )
        # After the figure, so that the browser draws that meanwhile.
        ranked = self.reader.query("trait", **self.reading, **self.source)
        quiet("The score and the p-value allow for shared ancestry, and the q-value for the number of tests too.")
        self._table("followers", ranked)
        having = sorted(set(self.reader.column(_WITH_PROTEINS)) & {g for g, has in self.labels.items() if has is True})
        if having and not set(having) & set(self.reader.column(_FOCI)):
            command = shlex.join(["famhouse", "run", "profiles", "--focus", having[0]])
            quiet(f"Across species, one genome's own proteins are the more sensitive test: `{command}`.")

    def candidates(self) -> None:
        quiet(
            "Those with no named function that follow the trait at p up to 0.05. "
            "Where the q-value is high, chance alone would give as many."
        )
        if genome := self.source.get("focus"):
            rows = self.reader.query("trait-candidates", genome=genome, **self.reading)
        else:
            ranked = self.reader.query("trait", **self.reading, **self.source)
            rows = ranked.filter(pc.field("description").is_null() & (pc.field("p_value") <= 0.05))
        self._table("candidates", rows)

    def _table(self, name: str, rows: pa.Table) -> None:
        genome = self.source.get("focus")
        rows = rows.select(list(dict.fromkeys([rows.column_names[0], "gene", "description", *rows.column_names])))
        if self.source.get("clusters") in self.reader.column(_MATRICES):
            # A matrix's genes have no pages.
            rows = rows.drop_columns("gene").rename_columns({"cluster": "gene"})
        rows = filtered(rows, "A name or words") if len(rows) else rows
        table(self.reader, name, rows, fasta=bool(genome), genome=genome)

    def enrichment(self) -> None:
        reader = self.reader
        if not all(isinstance(label, bool) for label in self.labels.values()):
            note("This compares two sets of genomes, so give a threshold.")
            return
        computed = {"cluster": "clusters", "family": "families", "superfamily": "families", "predicted-go": "go"}
        kinds = [kind for kind, analysis in computed.items() if reader.runs(analysis)]
        kinds += reader.column("select distinct kind from store.annotations order by kind")
        if not kinds:
            reader.needed("clusters")
        kind = choose("Test each", "of", kinds)
        loaded = sorted(self.labels.keys() & reader.column(_WITH_PROTEINS))
        having, lacking = ([genome for genome in loaded if self.labels[genome] is side] for side in (True, False))
        quiet(
            f"{len(having):,} genomes against {len(lacking):,}, by Fisher's exact test at a false-discovery rate of "
            "5%. It takes the genomes as independent."
        )
        if having and lacking:
            rows = reader.query("enriched-in-genomes", genomes=having, against=lacking, of=kind)
            table(reader, "enriched", rows.rename_columns({"feature": kind}), "Nothing is significant.")
