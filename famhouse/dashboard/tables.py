"""Tables that are filtered, sorted and paged on the server, and whose downloads hold what they show."""

from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from famhouse.core.console import counted
from famhouse.dashboard import markup, place
from famhouse.dashboard.markup import Style
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import ask, download, quiet

FEW_ROWS, PAGE_ROWS, PAGER_WIDTH = 12, 200, 270


def table(
    reader: Reader,
    name: str,
    rows: pa.Table,
    empty: str = "None.",
    *,
    style: Style = markup.PLAIN,
    fasta: bool = False,
    is_past: bool = False,
    **context: Any,
) -> None:
    """Rows a page at a time, with buttons that download them all. `context` is what every row has in common.

    Unless the style is raw, columns with nothing in them are left out. `is_past` says that the rows may name what has
    been removed, as those of a stale run may.
    """
    if not len(rows):
        quiet(empty)
        return
    body, page = st.empty(), 1
    with st.container(horizontal=True, vertical_alignment="center"):
        buttons = st.container(horizontal=True, width="content")
        quiet(counted(len(rows), "row"))
        if len(rows) > FEW_ROWS and not style.is_exact:
            rows = _sorted(name, rows, style)
        if len(rows) > PAGE_ROWS:
            page = _page(name, -(-len(rows) // PAGE_ROWS))
    with buttons:
        for format in ("csv", "xlsx", *("tsv", "json", "parquet") * style.is_raw):
            download(format.upper(), f"{name}.{format}", partial(reader.file, rows, format))
        if fasta:
            download("FASTA", f"{name}.faa", partial(reader.fasta, rows, context.get("genome")))
    shown = rows.select([i for i, column in enumerate(rows.columns) if style.is_raw or column.null_count < len(rows)])
    shown = shown.slice((page - 1) * PAGE_ROWS, PAGE_ROWS)
    if is_past or reader.stale_runs():
        style = replace(style, is_gone=partial(_is_gone, _present(reader, shown)))
    body.html(markup.table(shown, context, style))


def _present(reader: Reader, rows: pa.Table) -> set[tuple[str | None, str | None]]:
    """(genome, protein) of the proteins that some rows name and that are loaded, also with either left out."""
    columns = zip(rows.column_names, rows.columns, strict=True)
    names = {
        name for heading, column in columns if heading in markup.GENOME_OF for name in map(str, column.to_pylist())
    }
    found = reader.sql(
        "select genome, protein from store.proteins where protein in (from unnest($names::varchar[]))",
        names=sorted(names),
    )
    pairs = set(zip(*found.to_pydict().values(), strict=True))
    genomes = reader.column("select genome from store.known_genomes union select genome from store.proteins")
    return pairs | {(None, protein) for _, protein in pairs} | {(genome, None) for genome in genomes}


def _is_gone(present: set[tuple[str | None, str | None]], genome: str | None, protein: str | None) -> bool:
    return (genome, protein) not in present


def _sorted(name: str, rows: pa.Table, style: Style) -> pa.Table:
    """The URL has a column's name, after a minus if the order is descending."""
    orders = {
        f"{sign}{field.name}": f"{field.name if style.is_raw else markup.label(field.name)}, {direction}"
        for field, column in zip(rows.schema, rows.columns, strict=True)
        if not pa.types.is_nested(field.type) and column.null_count < len(rows)
        for sign, direction in (("", "ascending"), ("-", "descending"))
    }
    chosen = wanted if (wanted := place.get(name + place.ORDER)) in orders else None
    looks: dict[str, Any] = {"placeholder": "Sort by", "label_visibility": "collapsed", "width": 230}
    st.selectbox("Sort by", orders, None, orders.__getitem__, **looks, **place.bound(name + place.ORDER, chosen))
    return rows.sort_by([(chosen.lstrip("-"), "descending" if chosen[0] == "-" else "ascending")]) if chosen else rows


def _page(name: str, pages: int) -> int:
    wanted = place.get(name + place.PAGE)
    page = min(max(int(wanted), 1), pages) if wanted.isdecimal() else 1
    st.pagination(
        pages,
        max_visible_pages=5,
        width=PAGER_WIDTH,
        **place.bound(name + place.PAGE, page, keep=lambda _: True),
    )
    return page


def filtered(rows: pa.Table, placeholder: str) -> pa.Table:
    """The rows that have every word that the user types, each in some column of text or list of it."""
    for word in ask("Filter", "filter", placeholder).split():
        fits = pa.repeat(False, len(rows))
        for column in rows.columns:
            is_list = pa.types.is_list(column.type)
            if pa.types.is_string(column.type.value_type if is_list else column.type):
                text = pc.binary_join(column, " ") if is_list else column
                fits = pc.or_kleene(fits, pc.match_substring(text, word, ignore_case=True))
        rows = rows.filter(fits)
    return rows
