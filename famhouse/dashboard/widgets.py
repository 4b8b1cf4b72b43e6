"""The parts that pages are made of. A choice lives in the URL, so that every view can be linked to."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from famhouse.core.console import counted
from famhouse.dashboard import markup
from famhouse.dashboard.reader import Reader
from famhouse.errors import FamhouseError
from famhouse.lookup import NotRunError

FEW_ROWS, PAGE_ROWS, FIELD_WIDTH = 12, 200, 380


def title(text: str, subtitle: str | None = None) -> None:
    st.set_page_config(page_title=f"{text} - famhouse")
    st.html(f"<h1 class='fh-title'>{escape(text)}</h1><p class='fh-subtitle'>{markup.prose(subtitle or '')}</p>")


def note(text: str, kind: str = "info") -> None:
    """A message in a box: `info`, `warning` or `error`."""
    st.html(f"<div class='fh-note fh-{kind}' role='status'>{markup.prose(text)}</div>")


def quiet(text: str) -> None:
    st.html(f"<p class='fh-quiet'>{markup.prose(text)}</p>")


def facts(row: Mapping[str, Any], *columns: str) -> None:
    st.html(markup.facts(row, list(columns or row)))


@contextmanager
def explained() -> Iterator[None]:
    """Show why a part of a page cannot be drawn, and go on to the next."""
    try:
        yield
    except FamhouseError as error:
        message = str(error)
        if isinstance(error, NotRunError):
            note(f"Nothing to show yet: {message}.")
        else:
            note(message[:1].upper() + message[1:], "error")


@contextmanager
def section(heading: str, about: str = "") -> Iterator[None]:
    st.html(f"<h2 class='fh-heading'>{escape(heading)}</h2><p class='fh-quiet'>{markup.prose(about)}</p>")
    with explained():
        yield


def tabs(parts: Mapping[str, Callable[[], None]]) -> None:
    """Tabs, of which only the open one is computed."""
    drawn = st.tabs(list(parts), key="tab", on_change="rerun", bind="query-params")
    for tab, draw in zip(drawn, parts.values(), strict=True):
        if tab.open:
            with tab, explained():
                draw()


def table(
    reader: Reader,
    name: str,
    rows: pa.Table,
    empty: str = "None.",
    *,
    raw: bool = False,
    fasta: Mapping[str, Any] | None = None,
    **context: Any,
) -> None:
    """Rows a page at a time, with a button that downloads them all. `context` is what every row has in common.

    Unless it is `raw`, the columns get labels and those with nothing in them are left out. `fasta` holds the
    options of `export fasta` for one more button.
    """
    if not len(rows):
        quiet(empty)
        return
    shown = rows.select([i for i, column in enumerate(rows.columns) if raw or column.null_count < len(rows)])
    body, page = st.empty(), 1
    with st.container(horizontal=True, vertical_alignment="center"):
        for format in ("csv", "tsv", "json", "parquet") if raw else ("csv",):
            download(format.upper(), f"{name}.{format}", partial(reader.file, rows, f"rows.{format}"))
        if fasta:
            download("FASTA", f"{name}.faa", partial(reader.export, "fasta", "proteins.faa", **fasta))
        quiet(counted(len(rows), "row"))
        if len(rows) > FEW_ROWS and not raw:
            shown = _sorted(name, shown)
        if len(rows) > PAGE_ROWS:
            page = st.pagination(-(-len(rows) // PAGE_ROWS), key=f"{name} page of {len(rows)}")
    body.html(markup.table(shown.slice((page - 1) * PAGE_ROWS, PAGE_ROWS), context, raw_names=raw))


def _sorted(name: str, rows: pa.Table) -> pa.Table:
    orders = {
        f"{markup.label(field.name)}, {direction}": (field.name, direction)
        for field in rows.schema
        if not pa.types.is_nested(field.type)
        for direction in ("ascending", "descending")
    }
    chosen = st.selectbox(
        "Sort by", orders, None, key=f"{name} order", placeholder="Sort by", label_visibility="collapsed", width=230
    )
    return rows.sort_by([orders[chosen]]) if chosen else rows


def download(label: str, name: str, content: Callable[[], bytes]) -> None:
    st.download_button(label, content, name, key=name, on_click="ignore", type="tertiary", icon=":material/download:")


def figure(reader: Reader, name: str, /, **options: Any) -> None:
    """The figure that `famhouse plot NAME` draws."""
    with explained():
        st.vega_lite_chart(spec=reader.plot(name, **options) | {"autosize": "pad"}, theme=None, width="content")


def choose(
    label: str,
    name: str,
    options: Sequence[str] | Mapping[str, str],
    default: str | None = None,
    *,
    alone: bool = False,
) -> str:
    """One of some options, kept in the URL as `name`. A mapping gives captions. With `alone`, it resets the rest."""
    captions = options if isinstance(options, Mapping) else {option: option for option in options}
    values = list(captions)
    wanted = st.query_params.get(name) or default or values[0]
    if wanted not in captions:
        note(f"There is no {name} {wanted!r} here, so this shows {captions[default or values[0]]}.", "warning")
        wanted = default or values[0]
    key = f"{name}={wanted}"
    keep = partial(_to_url, name, key, alone=alone)
    st.selectbox(label, values, values.index(wanted), captions.__getitem__, key, on_change=keep, width=FIELD_WIDTH)
    return wanted


def ask(label: str, name: str, placeholder: str = "") -> str:
    """Some text, kept in the URL as `name`."""
    text = st.query_params.get(name, "")
    key = f"{name}={text}"
    st.text_input(label, text, key=key, placeholder=placeholder, on_change=_to_url, args=(name, key), width=FIELD_WIDTH)
    return text.strip()


def _to_url(name: str, key: str, *, alone: bool = False) -> None:
    if alone:
        st.query_params.clear()
    st.query_params[name] = st.session_state[key]


def filtered(rows: pa.Table, placeholder: str) -> pa.Table:
    """The rows that have, in some column of text, what the user types."""
    if not (text := ask("Filter", "filter", placeholder)):
        return rows
    fits = pa.repeat(False, len(rows))
    for column in rows.columns:
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            fits = pc.or_kleene(fits, pc.match_substring(column, text, ignore_case=True))
    return rows.filter(fits)
