"""A box for SQL, which can only read the warehouse."""

import pyarrow as pa
import streamlit as st

from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import choose, explained, note, quiet, section, table, title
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
        text = st.text_area("Query (Ctrl+Enter runs it)", st.query_params.get("q", EXAMPLE), height=170)
        if st.form_submit_button("Run", type="primary"):
            st.query_params["q"] = text
    if query := st.query_params.get("q"):
        with explained():
            rows, is_whole = reader.confined_sql(query)
            if not is_whole:
                note(f"Only the first {len(rows):,} rows were read. `famhouse sql` gives them all.", "warning")
            table(reader, "result", rows, "No rows.", raw=True)
    with section("Views"):
        name = choose("View", "view", public_views(), "protein_summary")
        quiet(view(name).comment)
        columns = reader.sql(f"select column_name as column, lower(column_type) as type from (describe {name})")
        meanings = [(column_comment(name, column) or "").replace("`", "") for column in columns["column"].to_pylist()]
        table(reader, "columns", columns.append_column("meaning", pa.array(meanings)))
