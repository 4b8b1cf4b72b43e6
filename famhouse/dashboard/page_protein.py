"""One protein: its domains, functions, relatives, profile and sequence."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import ask, download, facts, figure, section, table, tabs, title
from famhouse.lookup import NotRunError

_OWN = "genome = $genome and protein = $protein"
_CURRENT = "run in (select run from runs where is_current)"
_NAMED = """
    select genome, protein, gene, description, length from store.proteins
    where protein = $protein and genome = coalesce($genome, genome) order by genome
"""
_DOMAINS = f"""
    select run, start, stop, superfamily, family, description, superfamily_evalue, confidence, is_novel, closest_domain
    from family_assignments left join store.family_names using (run, family)
    where {_OWN} and {_CURRENT} order by run, start
"""
_MATCHES = f"select source, signature, start, stop, evalue from domain_matches where {_OWN} order by start, signature"
_KNOWN = f"""
    select kind, aspect, term, name, list(distinct evidence order by evidence) filter (evidence is not null) as evidence
    from annotations left join terms using (term)
    where {_OWN} group by kind, aspect, term, name order by kind <> 'go', kind, aspect desc, term
"""
_SUBGROUPS = f"""
    select run, subgroup, coalesce(alignment, run) as hierarchy, start, stop
    from subgroup_proteins
    left join (select run, subfamily as subgroup, alignment from subfamilies) using (run, subgroup)
    where {_OWN} and {_CURRENT} order by run, start
"""
_TRAITS = f"""
    select trait, score, p_value, q_value, positives_with, positives, negatives_with, negatives
    from trait_scores where {_OWN} and {_CURRENT} order by score desc
"""


def show(reader: Reader) -> None:
    if not (name := st.query_params.get("protein", "").strip()):
        title("Protein", "Its domains, functions, relatives, profile and sequence.")
        ask("Identifier, accession or gene", "protein", "P0A7G6")
        return
    genome = st.query_params.get("genome")
    meant = (found := reader.sql(_NAMED, protein=name, genome=genome)).to_pylist()
    if not meant:
        found = reader.query("search", text=name, genome=genome)
        meant = [row for row in found.to_pylist() if row["matched_by"] in ("identifier", "gene")]
    if len(meant) != 1:
        title(name, "Several proteins fit. Choose one." if meant else "No protein has this name.")
        ask("Identifier, accession or gene", "protein")
        table(reader, "found", found, "Nor has any description.")
        return
    _Page(reader, {"genome": meant[0]["genome"], "protein": meant[0]["protein"]}).show()


@dataclass(frozen=True)
class _Page:
    reader: Reader
    key: dict[str, str]

    def show(self) -> None:
        if row := self.reader.row(f"from protein_summary where {_OWN}", **self.key):
            parts = {"Domains and function": self.function, "Relatives": self.relatives, "Profile": self.profile}
        else:
            # A reference's protein is learned from, and not analysed.
            row, parts = self.reader.row(f"from store.proteins where {_OWN}", **self.key), {"Function": self.known}
        title(row["gene"] or row["protein"], row["description"])
        facts(row, "protein", "genome", "accession", "length", "cluster", "families", "subgroup")
        tabs(parts | {"Sequence": self.sequence})

    def function(self) -> None:
        reader, key = self.reader, self.key
        with section("Domains"):
            self._require("families", "store.run_genomes", "`famhouse run families`")
            domains = reader.sql(_DOMAINS, **key)
            for run in dict.fromkeys(domains["run"].to_pylist()):
                figure(reader, "domains", run=run, **key)
            table(reader, "domains", domains, "No domain was found.")
        self.known()
        with section("Predicted functions", "The most specific GO terms that score 0.3 or more."):
            self._require("go", "go_genomes", "`famhouse run go`")
            predicted = reader.query("go-terms", **key).drop_columns(list(key))
            table(reader, "predictions", predicted, "None. An aspect in which it has known terms gets no prediction.")

    def known(self) -> None:
        reader, key = self.reader, self.key
        if len(matches := reader.sql(_MATCHES, **key)):
            with section("Loaded signatures"):
                table(reader, "signatures", matches)
        with section("Known annotations"):
            table(reader, "annotations", reader.sql(_KNOWN, **key), "None is loaded for this protein.")

    def _require(self, analysis: str, covered: str, command: str) -> None:
        """A genome that no run covered is not one in which nothing was found."""
        runs, genome = self.reader.runs(analysis), self.key["genome"]
        if not set(runs) & set(self.reader.column(f"select run from {covered} where genome = $genome", genome=genome)):
            raise NotRunError(f"this needs {command} for {genome} first")

    def relatives(self) -> None:
        with section("Others in its cluster"):
            relatives = self.reader.query("relatives", **self.key).drop_columns("cluster")
            table(self.reader, "relatives", relatives, "The clusters run puts no other protein with it.")
        with section("Subgroups"):
            missing = "None. `famhouse run discover` splits the clusters that are large enough."
            table(self.reader, "subgroups", self.reader.sql(_SUBGROUPS, **self.key), missing)

    def profile(self) -> None:
        reader, key = self.reader, self.key
        partners = reader.query("partners", **key)
        with section("Partners", "The proteins of its genome that are gained and lost together with it."):
            figure(reader, "profiles", proteins=[key["protein"]], focus=key["genome"], top=21)
            table(reader, "partners", partners, "None: its profile tells it from no other.", genome=key["genome"])
        with section("Traits", "The score is the log odds ratio of being present with the trait."):
            table(reader, "traits", reader.sql(_TRAITS, **key), "No yes/no trait is loaded.")

    def sequence(self) -> None:
        query = f"select sequence from store.proteins join store.sequences using (digest) where {_OWN}"
        (residues,) = self.reader.column(query, **self.key)
        blocks = [residues[at : at + 10] for at in range(0, len(residues), 10)]
        lines = (f"{10 * at + 1:>6}  {' '.join(blocks[at : at + 6])}" for at in range(0, len(blocks), 6))
        st.code("\n".join(lines), language=None)
        download("FASTA", "protein.faa", partial(str.encode, f">{self.key['protein']}\n{residues}\n"))
