"""The script that Streamlit runs for every view of a page."""

import sys
from contextlib import closing
from functools import partial
from html import escape
from importlib import import_module
from pathlib import Path

import streamlit as st

from famhouse.core.console import some
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.summaries import prepare
from famhouse.dashboard.widgets import explained, note
from famhouse.warehouse import Warehouse

# The last part of a page's URL, which names its module too, and its title and icon.
PAGES = {
    "overview": ("Overview", "home"),
    "search": ("Search", "search"),
    "protein": ("Protein", "polymer"),
    "genome": ("Genomes", "genetics"),
    "cluster": ("Clusters", "workspaces"),
    "family": ("Families", "category"),
    "trait": ("Traits", "label"),
    "hierarchy": ("Hierarchies", "account_tree"),
    "diff": ("Releases", "difference"),
    "reports": ("Queries and figures", "monitoring"),
    "sql": ("SQL", "terminal"),
}


def show(page: str, warehouse: Warehouse) -> None:
    """Draw a page from the newest snapshot."""
    st.html(Path(__file__).with_name("style.css"))
    st.session_state["warehouse"] = warehouse.path
    with explained(), closing(Reader(warehouse, lambda text: note(f"Note: {text}", "warning"))) as reader:
        st.sidebar.html(f"<p class='fh-quiet'>{escape(warehouse.path.name)}<br>Snapshot {reader.snapshot}</p>")
        # Always there, since Streamlit starts afresh whatever moves down the page.
        with st.container():
            if stale := reader.stale_runs():
                note(
                    f"Stale: {some(stale, 'run')}. The overview says why, and `famhouse update` redoes them.", "warning"
                )
        import_module(f"famhouse.dashboard.page_{page}").show(reader)


def main(path: str, threads: str, memory: str) -> None:
    # Streamlit would fetch a named icon from the internet.
    st.set_page_config(page_icon="\N{DNA DOUBLE HELIX}", layout="wide", initial_sidebar_state=215)
    warehouse = Warehouse(path, threads=int(threads), memory=memory)
    prepare(warehouse)
    pages = [
        st.Page(partial(show, page, warehouse), title=title, icon=f":material/{icon}:", url_path=page)
        for page, (title, icon) in PAGES.items()
    ]
    chosen = st.navigation(pages, position="hidden")
    # Streamlit's own menu does nothing on the open page, so it would not lead from a genome to the list of them.
    with st.sidebar.container(gap="xsmall"):
        for page in pages:
            st.page_link(page, query_params={}, width="stretch")
    chosen.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
