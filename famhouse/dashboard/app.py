"""The script that Streamlit runs for every view of a page."""

import sys
from functools import partial
from html import escape
from importlib import import_module
from pathlib import Path

import streamlit as st

from famhouse.core.console import counted
from famhouse.dashboard.reader import Reader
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
    with explained():
        reader = Reader(warehouse)
        st.sidebar.html(f"<p class='fh-quiet'>{escape(warehouse.path.name)}<br>Snapshot {reader.snapshot}</p>")
        if stale := reader.column("select run from runs where is_stale and is_current order by run"):
            note(
                f"{counted(len(stale), 'stale run')}: the overview says why, and `famhouse update` redoes them.",
                "warning",
            )
        import_module(f"famhouse.dashboard.page_{page}").show(reader)


def main(path: str, threads: str, memory: str) -> None:
    # Streamlit would fetch a named icon from the internet.
    st.set_page_config(page_icon="\N{DNA DOUBLE HELIX}", layout="wide", initial_sidebar_state=215)
    warehouse = Warehouse(path, threads=int(threads), memory=memory)
    pages = [
        st.Page(partial(show, page, warehouse), title=title, icon=f":material/{icon}:", url_path=page)
        for page, (title, icon) in PAGES.items()
    ]
    st.navigation(pages, expanded=True).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
