"""One protein: its name, domains, functions, orthologues, neighbours, profile and sequence."""

from dataclasses import dataclass
from functools import partial

import pyarrow.compute as pc
import streamlit as st

from famhouse.core.limits import MAX_LENGTH
from famhouse.core.sql import Sql
from famhouse.dashboard import place, summaries
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import filtered, table
from famhouse.dashboard.widgets import (
    NOT_ANALYSED,
    ask,
    download,
    facts,
    figure,
    heat_map_columns,
    note,
    quiet,
    section,
    tabs,
    title,
)
from famhouse.errors import DataError
from famhouse.lookup import NotRunError

# Comparing neighbourhoods takes a pass over every gene of each genome.
MAX_COMPARED = 64
_OWN = "genome = $genome and protein = $protein"
_CURRENT = "run in (select run from runs where is_current)"
_NAMED = """
    select genome, protein, gene, description, length from store.proteins
    where protein = $protein and genome = coalesce($genome, genome) order by genome
"""
_SUMMARY = f"""
    select protein, genome, accession, gene, description, length, is_uncharacterised, cluster, families, subgroup,
        inferred_product, inferred_gene
    from protein_summary where {_OWN}
"""
_INFERRED = f"""
    select kind, term, confidence, source_protein, source_genome, identity, coverage
    from inferred_annotations where {_OWN} and run = $run order by kind <> 'product', kind <> 'gene', kind, term
"""
_DOMAINS = f"""
    select start, stop, superfamily, family, coalesce(family_name, superfamily_name) as name, superfamily_evalue,
        confidence, is_doubtful, closest_domain
    from family_assignments where {_OWN} and run = $run order by start
"""
_MATCHES = f"select source, signature, start, stop, evalue from domain_matches where {_OWN} order by start, signature"
_KNOWN = f"""
    select kind, aspect, term, name, list(distinct evidence order by evidence) filter (evidence is not null) as evidence
    from annotations left join terms using (term)
    where {_OWN} group by kind, aspect, term, name order by kind <> 'go', kind, aspect desc, term
"""
_SUBGROUPS = f"""
    select run, subgroup, coalesce(alignment, run) as hierarchy, start, stop, nullif(is_dropout, false) as is_dropout
    from subgroup_proteins
    left join (select run, subfamily as subgroup, alignment from subfamilies) using (run, subgroup)
    where {_OWN} and {_CURRENT} order by run, start
"""
_TRAITS = f"""
    select trait, score, p_value, q_value, positives_with, positives, negatives_with, negatives
    from trait_scores where {_OWN} and {_CURRENT} order by score desc
"""
_DISCOVERED_FROM = """
    select coalesce(parameters ->> 'families', parameters ->> 'clusters') from runs
    where run in $runs and not is_stale and (
        json_array_length(parameters, 'genomes') = 0 or list_contains((parameters -> 'genomes')::varchar[], $genome)
    )
"""


def show(reader: Reader) -> None:
    name, genome = place.get("protein").strip(), place.get("genome") or None
    meant = (found := reader.sql(_NAMED, protein=name, genome=genome)).to_pylist()
    if (
        name
        and not meant
        and (not genome or reader.column("select 1 from store.proteins where genome = $g limit 1", g=genome))
    ):
        found = reader.query("search", text=name, genome=genome)
        meant = [row for row in found.to_pylist() if row["matched_by"] in ("identifier", "gene")]
    if len(meant) == 1:
        _Page(reader, {"genome": meant[0]["genome"], "protein": meant[0]["protein"]}).show()
        return
    lacking = f"No protein{f' of {genome}' * bool(genome)} has this name now. Releases shows what was removed."
    about = "Several proteins fit. Choose one." if meant else lacking
    title(name or "Protein", about if name else "Its name, domains, functions, orthologues, neighbours and sequence.")
    ask("Identifier, accession or gene", "protein", "P0A7G6")
    if name:
        table(reader, "found", found, "Nor has any description.")


@dataclass(frozen=True)
class _Page:
    reader: Reader
    key: dict[str, str]

    def show(self) -> None:
        if row := self.reader.row(_SUMMARY, **self.key):
            parts = {
                "Function": self.function,
                "Orthologues": self.orthologues,
                "Neighbourhood": self.neighbourhood,
                "Relatives": self.relatives,
                "Profile": self.profile,
            }
            if row["cluster"] is None and self.reader.runs("clusters"):
                row["clustering"] = NOT_ANALYSED
        else:
            # A reference's protein is learned from, and not analysed.
            row, parts = self.reader.row(f"from store.proteins where {_OWN}", **self.key), {"Function": self.known}
        title(row["gene"] or row["protein"], row["description"], subject=row["protein"])
        inferred = {"inferred_name": row.get("inferred_product"), "inferred_gene": row.get("inferred_gene")}
        row |= {"inferred_gene": None} | (inferred if row.get("is_uncharacterised") else {})
        facts(
            row, "protein", "genome", "accession", "length", *inferred, "cluster", "clustering", "families", "subgroup"
        )
        tabs(parts | {"Sequence": self.sequence})

    def covering(self, analysis: str) -> list[str]:
        """The current runs that analysed the protein as it is now. That none did is not that they found nothing."""
        runs = self.reader.needed(analysis)
        found = self.reader.sql(Sql.beside(__file__, "covering"), runs=runs, **self.key).to_pylist()
        if analysis != "go" and found[0]["length"] > MAX_LENGTH:
            raise DataError(f"it has over {MAX_LENGTH:,} residues, which is too long to analyse")
        if covering := [row["run"] for row in found if row["is_covered"]]:
            return covering
        if found[0]["is_stale"]:
            raise NotRunError(f"{found[0]['run']} is stale, so use `famhouse update`")
        raise NotRunError(
            f"{found[0]['run']} does not cover {self.key['genome']}: use {self.reader.how_to_run(analysis)}"
        )

    def function(self) -> None:
        reader, key = self.reader, self.key
        with section("Inferred name", "Each name or term came from the source protein beside it."):
            rows = reader.sql(_INFERRED, run=self.covering("annotate")[0], **key)
            table(reader, "inferred", rows, "No annotated homologue gives a name that is sure enough.")
        with section("Domains"):
            for run in self.covering("families"):
                if len(domains := reader.sql(_DOMAINS, run=run, **key)):
                    figure(reader, "domains", run=run, **key)
                table(reader, run, domains, f"No domain was found by {run}.")
        self.known()
        with section("Predicted functions", "The most specific GO terms that score 0.3 or more."):
            self.covering("go")
            predicted = reader.query("go-terms", **key).drop_columns(list(key))
            table(reader, "predictions", predicted, "None. An aspect in which it has known terms gets no prediction.")

    def known(self) -> None:
        reader, key = self.reader, self.key
        if len(matches := reader.sql(_MATCHES, **key)):
            with section("Loaded signatures"):
                table(reader, "signatures", matches)
        with section("Known annotations"):
            table(reader, "annotations", reader.sql(_KNOWN, **key), "None is loaded for this protein.")

    def orthologues(self) -> None:
        self.covering("orthogroups")
        rows = self.reader.query("orthologues", **self.key)
        quiet(
            "The same gene in other genomes, the most alike first. Identity is that of the best local alignment, in %."
        )
        named = {
            "other_genome": "genome",
            "other_protein": "protein",
            "other_gene": "gene",
            "other_description": "description",
        }
        rows = rows.select([*named, "relation", "identity"]).rename_columns(named).sort_by([("identity", "descending")])
        rows = filtered(rows, "A genome, a gene or words") if len(rows) else rows
        table(self.reader, "orthologues", rows, "None.", fasta=True)

    def neighbourhood(self) -> None:
        reader, key = self.reader, self.key
        if not reader.column(f"select 1 from store.genes where {_OWN} and start is not null", **key):
            note(f"The files of {key['genome']} do not say where its genes lie. GFF3 and GenBank do.")
            return
        every = summaries.genomes(reader).filter(pc.field("clusters").is_valid())["genome"].to_pylist()
        others = every[:: -(-len(every) // MAX_COMPARED)] if len(every) > MAX_COMPARED else []
        if others:
            quiet(f"Beside {len(others)} of the {len(every):,} genomes. Queries and figures has them all.")
        rows = reader.query("neighbours", genomes=others, **key)
        if reader.runs("clusters"):
            figure(reader, "neighbourhood", limit=16, genomes=others, **key)
        table(reader, "neighbours", rows.drop_columns(["locus_tag", "contig"]), fasta=True, genome=key["genome"])

    def relatives(self) -> None:
        reader = self.reader
        with section("Others in its cluster"):
            self.covering("clusters")
            relatives = reader.query("relatives", **self.key).drop_columns("cluster")
            table(reader, "relatives", relatives, "The run puts no other protein with it.", fasta=True)
        with section("Subgroups"):
            if not len(rows := reader.sql(_SUBGROUPS, **self.key)):
                grouped = reader.column(_DISCOVERED_FROM, runs=reader.needed("discover"), genome=self.key["genome"])
                found = reader.sql(Sql.beside(__file__, "covering"), runs=grouped, **self.key)
                if not any(found["is_covered"].to_pylist()):
                    raise NotRunError("`famhouse run discover` has not covered it")
            table(reader, "subgroups", rows, "None: its group is too small to split, or no split of it has support.")

    def profile(self) -> None:
        reader, key = self.reader, self.key
        partners = reader.query("partners", **key)
        columns = min(21, heat_map_columns(len(summaries.genomes_and_references(reader))))
        with section("Partners", "The proteins of its genome that are gained and lost together with it."):
            figure(reader, "profiles", proteins=[key["protein"]], focus=key["genome"], top=columns)
            table(reader, "partners", partners, "None: its profile tells it from no other.", genome=key["genome"])
        with section("Traits", "The score is the log odds ratio of being present with the trait."):
            table(reader, "traits", reader.sql(_TRAITS, **key), "The run scored no yes/no trait for it.")

    def sequence(self) -> None:
        query = f"select sequence from store.sequences where digest = (select digest from store.proteins where {_OWN})"
        (residues,) = self.reader.column(query, **self.key)
        blocks = [residues[at : at + 10] for at in range(0, len(residues), 10)]
        lines = (f"{10 * at + 1:>6}  {' '.join(blocks[at : at + 6])}" for at in range(0, len(blocks), 6))
        st.code("\n".join(lines), language=None)
        download("FASTA", "sequence.faa", partial(str.encode, f">{self.key['protein']}\n{residues}\n"))
