"""Keeps the visitor's place in the URL, which is the one record of it: so Back, a reload and a shared link all agree.

A widget has a lasting key, since Streamlit takes one with a new key or default for another, and drops what was typed.
"""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

# The endings of the parameters that hold a table's order and page.
ORDER, PAGE = ".sort", ".page"


def get(name: str, default: str = "") -> str:
    return st.query_params.get(name, default)


def go(
    changes: Mapping[str, str | None], *, keep: Callable[[str], bool] = lambda name: not name.endswith(PAGE)
) -> None:
    """Change the URL, as one step of the browser's history. By default, each table returns to its first page."""
    kept = {name: value for name, value in st.query_params.to_dict().items() if keep(name)}
    st.query_params.from_dict({name: value for name, value in (kept | dict(changes)).items() if value})


def shown(key: str, value: Any) -> str:
    """Give a widget the value that the URL has for it, if that is new, and return its key."""
    if key not in st.session_state or st.session_state.get(f"{key} in the URL") != value:
        st.session_state[key] = st.session_state[f"{key} in the URL"] = value
    return key


def bound(name: str, value: Any, **how: Any) -> dict[str, Any]:
    """The arguments that tie a widget to a parameter. `how` goes to `go`."""

    def to_url() -> None:
        typed = st.session_state[key]
        # So that it is set again, should the page not take it.
        del st.session_state[f"{key} in the URL"]
        go({name: ",".join(typed) if isinstance(typed, list) else str(typed or "")}, **how)

    return {"key": (key := shown(f"url:{name}", value)), "on_change": to_url}
