"""The families that were found in the genomes, or one family or superfamily."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from famhouse.core.sql import Sql
from famhouse.dashboard import place, summaries
from famhouse.dashboard.page_cluster import copies, subfamilies
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import filtered, table
from famhouse.dashboard.widgets import choose, facts, quiet, tabs, title
from famhouse.errors import UsageError

_ITS_RUNS = """
    select run from runs
    where is_current and run in (select run from store.family_domains where $family in (family, superfamily))
    order by snapshot desc
"""
_NAME = "select description from store.family_names where run = $run and family = $family"
DOUBT = "A domain is doubtful if it seems to be of a new family, or its confidence is under 0.5."


def show(reader: Reader) -> None:
    if not (family := place.get("family")):
        title("Families", "The domain families that were found in the genomes.")
        runs = reader.needed("families")
        with st.container(horizontal=True):
            rows = filtered(summaries.families(reader, _one_of(runs)), "Words of a family, a name or a gene")
        table(reader, "families", rows.drop_columns(["superfamily_name", "domains"]), "No family fits.")
        return
    reader.needed("families")
    if not (runs := reader.column(_ITS_RUNS, family=family)):
        raise UsageError(f"no current run found a domain of {family!r}")
    key = {"run": _one_of(runs), "family": family}
    if not len(found := reader.sql(Sql.beside(__file__, "domains"), **key)):
        raise UsageError(f"no genome now has a domain of {family!r}")
    counting, doubtful = found.filter(pc.field("counts")), found.filter(pc.field("is_doubtful"))
    above = found["superfamily"][0].as_py()
    name = reader.row(_NAME, **key).get("description")
    title(f"{'Superfamily' if above == family else 'Family'} {family}", name, subject=family)
    facts(
        {
            "superfamily": None if above == family else above,
            "domains": len(counting),
            "proteins": len(counting.group_by(["genome", "gene_id"]).aggregate([])),
            "genomes": len(counting["genome"].unique()),
            "of_doubtful_family" if above == family else "doubtful_besides": len(doubtful),
            "median_length": pc.quantile(pc.subtract(counting["stop"], pc.subtract(counting["start"], 1)))[0].as_py(),
        }
    )
    doubt = "It counts for the superfamily all the same." if above == family else "These are not counted above."
    parts = {
        "Domains": partial(_domains, reader, "domains", counting, "Isoforms and repeats of a gene count once."),
        "Doubtful": partial(_domains, reader, "doubtful", doubtful, f"{DOUBT} {doubt}"),
    }
    if len(counting):
        parts |= {"Genomes": partial(copies, reader, **key), "Architectures": partial(_architectures, reader, key)}
    if above:
        parts["Its families" if above == family else "Its superfamily"] = partial(_within, reader, key["run"], above)
    tabs(parts)


def _one_of(runs: list[str]) -> str:
    return choose("Run", "run", runs) if len(runs) > 1 else runs[0]


def _domains(reader: Reader, name: str, rows: pa.Table, about: str) -> None:
    quiet(about)
    rows = filtered(
        rows.drop_columns(["superfamily", "counts", "gene_id", "is_novel" if name == "domains" else "is_doubtful"]),
        "A genome, a gene or words",
    )
    table(reader, name, rows, fasta=True)


def _architectures(reader: Reader, key: dict[str, str]) -> None:
    quiet("The orders of domains that it occurs in, from the N terminus.")
    rows = reader.query("architectures", containing=key["family"], run=key["run"], families=True)
    table(reader, "architectures", rows.select(["architecture", "names", "domains", "proteins", "genomes", "example"]))


def _within(reader: Reader, run: str, superfamily: str) -> None:
    rows = summaries.families(reader, run).filter(pc.field("superfamily") == superfamily)
    table(reader, "families", rows.drop_columns(["superfamily", "superfamily_name"]))
    subfamilies(reader, superfamily, "families", run)
