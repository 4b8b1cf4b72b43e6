"""Rows as HTML, with each name linked to its page. Everything from the warehouse is escaped here.

Streamlit's own text elements take Markdown, in which a protein's description could hold an image or a link.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

import pyarrow as pa

LONGEST_TEXT, LONGEST_LIST, JOINT = 300, 12, " ~ "
# Each column of proteins, and the column that has their genome.
GENOME_OF = {
    **dict.fromkeys(["protein", "partner"], "genome"),
    **{f"{kind}_protein": f"{kind}_genome" for kind in ("other", "source")},
    **{kind: f"{kind}_genome" for kind in ("query", "subject", "nearest", "example")},
}
# The page that a column's values lead to.
LINKS = {
    **dict.fromkeys(GENOME_OF, "protein"),
    **dict.fromkeys([*GENOME_OF.values(), "reference_genome"], "genome"),
    **dict.fromkeys(["family", "families", "superfamily", "superfamilies", "architecture"], "family"),
    **dict.fromkeys(["node", "subgroup", "subfamily"], "node"),
    **dict.fromkeys(["cluster", "orthogroup"], "cluster"),
    "trait": "trait",
    "hierarchy": "hierarchy",
}
# Numbers that count nothing.
_NUMBERED = ("taxid", "digest", "snapshot", "load", "line")
_ACRONYMS = {"go": "GO", "llr": "LLR", "utc": "UTC", "ec": "EC", "ko": "KO"}
_RESIDUE_KINDS = {"AILMFWVC": "h", "KR": "p", "DE": "n", "NQST": "o", "G": "g", "P": "r", "HY": "a"}
_KIND_OF = {residue: kind for residues, kind in _RESIDUE_KINDS.items() for residue in residues}


@dataclass(frozen=True)
class Style:
    """How rows are shown.

    `is_raw` keeps the columns' names, and `is_exact` every digit. Without `is_paired`, a row's genome need not be that
    of its protein, as in a self-join. `is_gone` says whether a genome, or a protein of one, has been removed.
    """

    is_raw: bool = False
    is_exact: bool = False
    is_paired: bool = True
    is_gone: Callable[[str | None, str | None], bool] = lambda genome, protein: False


PLAIN = Style()


def link(text: str, page: str, /, **parameters: Any) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value is not None})
    return f'<a href="{escape(f"{page}?{query}")}">{escape(text)}</a>'


def prose(text: str) -> str:
    """A message, with what stands in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def label(column: str) -> str:
    """`with_known_go` as `With known GO`."""
    words = " ".join(_ACRONYMS.get(word, word) for word in column.removeprefix("is_").split("_"))
    words = re.sub(r"\b([Epq]) value", "\\1\N{NON-BREAKING HYPHEN}value", words.replace("evalue", "E value"))
    return words if column in ("p_value", "q_value") else words[:1].upper() + words[1:]


def cell(column: str, value: Any, row: Mapping[str, Any], style: Style = PLAIN) -> str:
    """One value of a row."""
    if isinstance(value, list):
        more = f" and {len(value) - LONGEST_LIST:,} more" if len(value) > LONGEST_LIST else ""
        return "; ".join(cell(column, item, row, style) for item in value[:LONGEST_LIST]) + more
    if isinstance(value, str) and value and column in LINKS:
        return _linked(column, value, row, style)
    text = _text(column, value, style)
    return escape(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "...")


def _linked(column: str, name: str, row: Mapping[str, Any], style: Style) -> str:
    match LINKS[column]:
        case "protein":
            genome = row.get(GENOME_OF[column]) if style.is_paired else None
            return _gone(name) if style.is_gone(genome, name) else link(name, "protein", genome=genome, protein=name)
        case "genome" if style.is_gone(name, None):
            return _gone(name)
        case "family":
            return JOINT.join(link(part, "family", family=part) for part in name.split(JOINT))
        case "cluster":
            return link(name, "cluster", cluster=name, run=row.get("clustering"))
        case "node":
            # A node's name means nothing without its hierarchy, and a dropout has no node.
            within = row.get("hierarchy") if style.is_paired and not row.get("is_dropout") else None
            return link(name, "hierarchy", hierarchy=within, node=name, tab="Signature") if within else escape(name)
        case page:
            return link(name, page, **{page: name})


def _gone(name: str) -> str:
    return f"<span class='fh-gone' title='No longer in the warehouse'>{escape(name)}</span>"


def _text(column: str, value: Any, style: Style) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower() if style.is_exact else "yes" if value else "no"
    if style.is_exact or not isinstance(value, int | float | Decimal) or column.endswith(_NUMBERED):
        return str(value)
    return f"{value:,}" if isinstance(value, int) else rounded(float(value))


def rounded(number: float) -> str:
    """To three digits, or to as many more as keep 0.9996 from being 1 and 99.96 from being 100."""
    if 100 < abs(number) < 1e15:
        return f"{number:,.0f}"
    texts = (f"{number:.{digits}g}" for digits in range(3, 7))
    return next((text for text in texts if text not in ("1", "100")), f"{number:g}")


def _values(column: pa.ChunkedArray) -> list[Any]:
    # Python's own dates cannot hold all of SQL's.
    if pa.types.is_date(column.type) or pa.types.is_timestamp(column.type):
        return [text and re.sub(r"\.0+\b", "", text) for text in column.cast(pa.string()).to_pylist()]
    # Widened as it is, 99.95 would be 99.94999694824219.
    return list((column.cast(pa.string()).cast(pa.float64()) if column.type == pa.float32() else column).to_pylist())


def table(rows: pa.Table, context: Mapping[str, Any], style: Style = PLAIN) -> str:
    """A table. `context` stands for columns that every row has in common, such as its genome."""
    names = rows.column_names
    is_number = [pa.types.is_integer(t) or pa.types.is_floating(t) or pa.types.is_decimal(t) for t in rows.schema.types]
    classes = [" class='fh-number'" if number else "" for number in is_number]
    head = "".join(
        f"<th{kind}>{escape(name if style.is_raw else label(name))}</th>"
        for name, kind in zip(names, classes, strict=True)
    )
    lines = []
    for values in zip(*map(_values, rows.columns), strict=True):
        row = {**context, **dict(zip(names, values, strict=True))}
        cells = zip(names, values, classes, strict=True)
        lines.append("".join(f"<td{kind}>{cell(name, value, row, style)}</td>" for name, value, kind in cells))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    frame = "fh-table fh-raw" if style.is_raw else "fh-table"
    return f"<div class='{frame}'><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"


def facts(row: Mapping[str, Any], columns: Sequence[str]) -> str:
    """Those of a row's columns that have a value, each under its label."""
    shown = [column for column in columns if row.get(column) is not None]
    items = (f"<div><dt>{escape(label(name))}</dt><dd>{cell(name, row[name], row)}</dd></div>" for name in shown)
    return f"<dl class='fh-facts'>{''.join(items)}</dl>"


def alignment(rows: Sequence[Mapping[str, Any]]) -> str:
    """Rows of (genome, protein, aligned). A residue is coloured if half of its column is of its kind."""
    kinds = [[_KIND_OF.get(residue) for residue in row["aligned"]] for row in rows]
    usual = [
        {kind for kind in set(column) if 2 * column.count(kind) >= len(rows)} for column in zip(*kinds, strict=True)
    ]
    ruler = "".join(f"{column:>10}" for column in range(10, len(usual) + 1, 10))
    lines = [f"<tr><th></th><td>{ruler}</td></tr>"]
    for row, own in zip(rows, kinds, strict=True):
        name = f"{cell('protein', row['protein'], row)} {escape(row['genome'])}"
        colours = [kind if kind in among else None for kind, among in zip(own, usual, strict=True)]
        lines.append(f"<tr><th>{name}</th><td>{''.join(_stretches(row['aligned'], colours))}</td></tr>")
    return f"<div class='fh-table fh-alignment'><table>{''.join(lines)}</table></div>"


def _stretches(residues: str, kinds: list[str | None]) -> Iterator[str]:
    for kind, stretch in groupby(zip(residues, kinds, strict=True), key=lambda pair: pair[1]):
        text = escape("".join(residue for residue, _ in stretch))
        yield f"<b class='{kind}'>{text}</b>" if kind else text
