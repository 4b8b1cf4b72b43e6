"""Rows as HTML, with each name linked to its page. Everything from the warehouse is escaped here.

Streamlit's own text elements take Markdown, in which a protein's description could hold an image or a link.
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from html import escape
from typing import Any
from urllib.parse import urlencode

import pyarrow as pa

LONGEST_TEXT, LONGEST_LIST = 300, 12
# The page that a column's values lead to, and the parameter that takes the value.
LINKS = {
    **dict.fromkeys(["genome", "reference_genome", "query_genome", "subject_genome"], ("genome", "genome")),
    **dict.fromkeys(["protein", "partner", "example"], ("protein", "protein")),
    **dict.fromkeys(["family", "families", "superfamily", "superfamilies"], ("family", "family")),
    **dict.fromkeys(["node", "subgroup", "subfamily"], ("hierarchy", "node")),
    "cluster": ("cluster", "cluster"),
    "trait": ("trait", "trait"),
    "hierarchy": ("hierarchy", "hierarchy"),
}
# What else a link takes from its row.
QUALIFIERS = {"protein": "genome", "node": "hierarchy"}


def link(text: str, page: str, /, **parameters: Any) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value is not None})
    return f'<a href="{escape(f"{page}?{query}")}">{escape(text)}</a>'


def prose(text: str) -> str:
    """A message, with what stands in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def label(column: str) -> str:
    """`with_known_go` as `With known GO`."""
    words = re.sub(r"\b(go|llr|utc)\b", lambda word: word[0].upper(), column.removeprefix("is_").replace("_", " "))
    words = re.sub(r"\b([Epq]) value", "\\1\N{NON-BREAKING HYPHEN}value", words.replace("evalue", "E value"))
    return words if column in ("p_value", "q_value") else words[:1].upper() + words[1:]


def cell(column: str, value: Any, row: Mapping[str, Any]) -> str:
    """One value of a row."""
    if isinstance(value, list):
        more = f" and {len(value) - LONGEST_LIST:,} more" if len(value) > LONGEST_LIST else ""
        return "; ".join(cell(column, item, row) for item in value[:LONGEST_LIST]) + more
    if isinstance(value, str) and value and column in LINKS:
        page, parameter = LINKS[column]
        also = {QUALIFIERS[parameter]: row.get(QUALIFIERS[parameter])} if parameter in QUALIFIERS else {}
        if parameter != "node":
            return link(value, page, **also, **{parameter: value})
        # A node's name means nothing without its hierarchy.
        if also["hierarchy"]:
            return link(value, page, **also, node=value, tab="Signature")
    text = _text(column, value)
    return escape(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "...")


def _text(column: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return str(value) if column.endswith(("taxid", "digest")) else f"{value:,}"
    if isinstance(value, float | Decimal):
        return f"{value:,.0f}" if 100 <= abs(float(value)) < 1e15 else f"{value:.3g}"
    return str(value)


def _values(column: pa.ChunkedArray) -> list[Any]:
    # Python's own dates cannot hold all of SQL's.
    if pa.types.is_date(column.type) or pa.types.is_timestamp(column.type):
        return [text and re.sub(r"\.0+\b", "", text) for text in column.cast(pa.string()).to_pylist()]
    return list(column.to_pylist())


def table(rows: pa.Table, context: Mapping[str, Any], *, raw_names: bool = False) -> str:
    """A table. `context` stands for columns that every row has in common, such as its genome."""
    names = rows.column_names
    is_number = [pa.types.is_integer(t) or pa.types.is_floating(t) or pa.types.is_decimal(t) for t in rows.schema.types]
    styles = [" class='fh-number'" if number else "" for number in is_number]
    head = "".join(
        f"<th{style}>{escape(name if raw_names else label(name))}</th>"
        for name, style in zip(names, styles, strict=True)
    )
    lines = []
    for values in zip(*map(_values, rows.columns), strict=True):
        row = {**context, **dict(zip(names, values, strict=True))}
        cells = zip(names, values, styles, strict=True)
        lines.append(
            "<tr>" + "".join(f"<td{style}>{cell(name, value, row)}</td>" for name, value, style in cells) + "</tr>"
        )
    classes = "fh-table fh-raw" if raw_names else "fh-table"
    return f"<div class='{classes}'><table><thead><tr>{head}</tr></thead><tbody>{''.join(lines)}</tbody></table></div>"


def facts(row: Mapping[str, Any], columns: list[str]) -> str:
    """Those of a row's columns that have a value, each under its label."""
    shown = [column for column in columns if row.get(column) is not None]
    items = (f"<div><dt>{escape(label(name))}</dt><dd>{cell(name, row[name], row)}</dd></div>" for name in shown)
    return f"<dl class='fh-facts'>{''.join(items)}</dl>"
