"""The families that were found in the genomes, or one family or superfamily."""

from functools import partial

import streamlit as st

from famhouse.dashboard.page_cluster import subfamilies
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import choose, facts, figure, filtered, quiet, table, tabs, title
from famhouse.errors import UsageError
from famhouse.store.reports import NotRunError

_COLUMNS = "family, superfamily, description, gene, protein_name, genomes, proteins, novel, confidence"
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
_ITS_DOMAINS = "from family_assignments where run = $run and $family in (family, superfamily)"
_FACTS = f"""
    select min(superfamily) as superfamily, count(*) as domains, count(distinct (genome, protein)) as proteins,
        count(distinct genome) as genomes, median(stop - start + 1) as median_length,
        median(confidence) as median_confidence,
        (select description from store.family_names where run = $run and family = $family) as description
    {_ITS_DOMAINS}
"""
_MEMBERS = f"""
    select genome, protein, gene, description, start, stop, family, superfamily_evalue, confidence, is_novel
    from ({_ITS_DOMAINS}) join store.proteins using (genome, protein) order by genome, protein, start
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
    figure(reader, "copies", **key)
    parts = {"Domains": partial(_members, reader, key), "Architectures": partial(_architectures, reader, key)}
    if above := row["superfamily"]:
        parts["Its superfamily"] = partial(_superfamily, reader, key["run"], above)
    tabs(parts)


def _one_of(runs: list[str]) -> str:
    return choose("Run", "run", runs) if len(runs) > 1 else runs[0]


def _members(reader: Reader, key: dict[str, str]) -> None:
    table(reader, "domains", reader.sql(_MEMBERS, **key), fasta=key)


def _architectures(reader: Reader, key: dict[str, str]) -> None:
    quiet("The orders of domains that it occurs in, from the N terminus.")
    table(
        reader, "architectures", reader.query("architectures", containing=key["family"], run=key["run"], families=True)
    )


def _superfamily(reader: Reader, run: str, superfamily: str) -> None:
    table(reader, "families", reader.sql(_FAMILIES, run=run, above=superfamily))
    subfamilies(reader, superfamily)
