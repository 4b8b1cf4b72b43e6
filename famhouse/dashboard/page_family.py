"""The families that were found in the genomes, or one family or superfamily."""

from functools import partial

import streamlit as st

from famhouse.dashboard.page_cluster import subfamilies
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import choose, facts, figure, filtered, quiet, table, tabs, title
from famhouse.errors import UsageError
from famhouse.lookup import NotRunError

_COLUMNS = "family, superfamily, description, gene, protein_name, genomes, proteins, doubtful, confidence"
_FAMILIES = f"""
    select {_COLUMNS} from family_summary
    where run = $run and ($above::varchar is null or superfamily = $above)
    order by genomes desc, proteins desc, family
"""
_ITS_RUNS = """
    select run from runs
    where is_current and run in (select run from store.family_domains where $family in (family, superfamily))
    order by snapshot desc
"""
_FACTS = """
    select min(superfamily) as superfamily, count(*) filter (counts) as domains,
        count(distinct genome) filter (counts) as genomes, count(*) filter (not counts) as doubtful_domains,
        median(stop - start + 1) filter (counts) as median_length,
        (select description from store.family_names where run = $run and family = $family) as description
    from (select *, coalesce($family in (family, superfamily), false) as counts from store.trusted_domains)
    where run = $run and $family in (closest_family, superfamily)
"""
_MEMBERS = """
    select genome, protein, gene, description, start, stop, family, superfamily_evalue, confidence, is_novel
    from family_assignments join store.proteins using (genome, protein)
    where run = $run and $family in (family, superfamily)
    order by is_novel, confidence < 0.5, genome, protein, start
"""


def show(reader: Reader) -> None:
    family = st.query_params.get("family")
    if not (runs := reader.runs("families")):
        title("Families")
        raise NotRunError("this needs `famhouse load hierarchy`, then `famhouse run families --hierarchy NAME`")
    if not family:
        title("Families", "The domain families that were found in the genomes.")
        rows = reader.sql(_FAMILIES, run=_one_of(runs), above=None)
        table(reader, "families", filtered(rows, "A family, description or gene"), "No family fits.")
        return
    if not (runs := reader.column(_ITS_RUNS, family=family)):
        raise UsageError(f"no current run found a domain of {family!r}")
    key = {"run": _one_of(runs), "family": family}
    row = reader.row(_FACTS, **key)
    title(f"{'Superfamily' if row['superfamily'] == family else 'Family'} {family}", row.pop("description"))
    facts(row)
    if row["domains"]:
        figure(reader, "copies", **key)
    parts = {
        "Domains": partial(_members, reader, key, row["domains"] > 0),
        "Architectures": partial(_architectures, reader, key),
    }
    if above := row["superfamily"]:
        parts["Its superfamily"] = partial(_superfamily, reader, key["run"], above)
    tabs(parts)


def _one_of(runs: list[str]) -> str:
    return choose("Run", "run", runs) if len(runs) > 1 else runs[0]


def _members(reader: Reader, key: dict[str, str], has_proteins: bool) -> None:
    quiet("A domain is doubtful, and listed last, if it seems to be of a new family or its confidence is under 0.5.")
    table(reader, "domains", reader.sql(_MEMBERS, **key), fasta=key if has_proteins else None)


def _architectures(reader: Reader, key: dict[str, str]) -> None:
    quiet("The orders of domains that it occurs in, from the N terminus.")
    table(
        reader, "architectures", reader.query("architectures", containing=key["family"], run=key["run"], families=True)
    )


def _superfamily(reader: Reader, run: str, superfamily: str) -> None:
    table(reader, "families", reader.sql(_FAMILIES, run=run, above=superfamily))
    subfamilies(reader, superfamily)
