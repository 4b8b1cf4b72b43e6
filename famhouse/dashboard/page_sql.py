"""A box for SQL, which can only read the warehouse."""

import re

import pyarrow as pa
import streamlit as st

from famhouse.dashboard import place
from famhouse.dashboard.markup import Style
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import table
from famhouse.dashboard.widgets import choose, command_line, explained, note, quiet, section, title
from famhouse.schema.comments import column_comment
from famhouse.schema.views import public_views, view
from famhouse.store.confined import Limits

EXAMPLE = """select genome, protein, gene, description, cluster, families, predicted_functions
from protein_summary
where is_uncharacterised
limit 100"""


def show(reader: Reader) -> None:
    title("SQL", f"One SELECT over the views, of at most {Limits.seconds:g} seconds and {Limits.rows:,} rows.")
    with st.form("sql", border=False):
        st.text_area("Query (Ctrl+Enter runs it)", height=170, key=place.shown("query", place.get("q", EXAMPLE)))
        st.form_submit_button("Run", type="primary", on_click=lambda: place.go({"q": st.session_state["query"]}))
    with st.container():
        if query := place.get("q"):
            _answer(reader, query)
    with section("Views"):
        name = choose("View", "view", public_views(), "protein_summary")
        quiet(view(name).comment)
        columns = reader.sql(f"select column_name as column, lower(column_type) as type from (describe {name})")
        meanings = [(column_comment(name, column) or "").replace("`", "") for column in columns["column"].to_pylist()]
        table(reader, "columns", columns.append_column("meaning", pa.array(meanings)))


def _answer(reader: Reader, query: str) -> None:
    with explained():
        rows, is_whole = reader.confined_sql(query)
        if not is_whole:
            note(f"Only the first {len(rows):,} rows were read. The command line below gives them all.", "warning")
        style = Style(is_raw=True, is_exact=True, is_paired=_reads_one_table(query))
        table(reader, "result", rows, "No rows.", style=style)
    command_line("sql", *["--"] * query.startswith("-"), query)


def _reads_one_table(query: str) -> bool:
    """Only then is a row's genome sure to be its protein's. Otherwise the protein's page finds it by its name."""
    sources = re.findall(r"(?is)\bfrom\b(.*?)(?=\b(?:where|group|order|limit|select|qualify)\b|$)", query)
    return len(sources) == 1 and bool(re.fullmatch(r"(?i)\s*[\w.]+(\s+(as\s+)?\w+)?\s*;?\s*", sources[0]))
