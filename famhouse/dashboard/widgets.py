"""The parts that pages are made of, besides tables."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from famhouse.core.console import with_warehouse
from famhouse.dashboard import markup, place
from famhouse.dashboard.reader import Reader
from famhouse.errors import FamhouseError
from famhouse.lookup import NotRunError

FIELD_WIDTH, MAX_SVG_MARKS, NOT_ANALYSED = 380, 3000, "Not analysed yet"
INKS = dict.fromkeys(["axis", "legend", "header"], ("labelColor", "titleColor")) | {"title": ("color", "subtitleColor")}


def title(text: str, subtitle: str | None = None, *, subject: str = "") -> None:
    """`subject` opens the names of the page's downloads."""
    name_downloads(subject)
    st.set_page_config(page_title=f"{text} - famhouse")
    st.html(f"<h1 class='fh-title'>{escape(text)}</h1><p class='fh-subtitle'>{escape(subtitle or '')}</p>")


def name_downloads(subject: str) -> None:
    st.session_state["subject"] = subject


def _prose(text: str) -> str:
    """A message whose commands can be pasted: they name the warehouse, and show where a file goes."""
    text = re.sub(r"(`famhouse load [\w-]+)`", r"\1 FILE`", text)
    return markup.prose(with_warehouse(text, st.session_state["warehouse"]))


def note(text: str, kind: str = "info") -> None:
    """A message in a box: `info`, `warning` or `error`."""
    st.html(f"<div class='fh-note fh-{kind}' role='status'>{_prose(text)}</div>")


def quiet(text: str) -> None:
    st.html(f"<p class='fh-quiet'>{_prose(text)}</p>")


def command_line(*words: str) -> None:
    st.code(shlex.join(["famhouse", "-w", str(st.session_state["warehouse"]), *words]), None, wrap_lines=True)


def facts(row: Mapping[str, Any], *columns: str) -> None:
    st.html(markup.facts(row, columns or list(row)))


@contextmanager
def explained() -> Iterator[None]:
    """Show why a part of a page cannot be drawn, and go on to the next. A message may open with an identifier."""
    try:
        yield
    except NotRunError as error:
        note(f"{NOT_ANALYSED}: {error}.")
    except FamhouseError as error:
        note(f"Cannot be shown: {error}", "error")


@contextmanager
def section(heading: str, about: str = "") -> Iterator[None]:
    st.html(f"<h2 class='fh-heading'>{escape(heading)}</h2><p class='fh-quiet'>{_prose(about)}</p>")
    with explained():
        yield


def tabs(parts: Mapping[str, Callable[[], None]]) -> None:
    """Tabs, of which only the open one is computed. The filter and the order of a table stay with its tab."""
    wanted = place.get("tab") if place.get("tab") in parts else next(iter(parts))
    tie = place.bound(
        "tab", wanted, keep=lambda name: name != "filter" and not name.endswith((place.ORDER, place.PAGE))
    )
    for tab, (name, draw) in zip(st.tabs(list(parts), **tie), parts.items(), strict=True):
        if name == wanted:
            with tab, explained():
                draw()


def download(label: str, name: str, content: Callable[[], bytes]) -> None:
    """A button for a file called `name`, after the page's subject."""
    file = re.sub(r"[^\w.-]+", "_", "-".join(filter(None, [st.session_state.get("subject", "")[:60], name])))
    st.download_button(label, content, file, key=name, on_click="ignore", type="tertiary", icon=":material/download:")


def figure(reader: Reader, name: str, /, **options: Any) -> None:
    """The figure that `famhouse plot NAME` draws."""
    with explained():
        specification: dict[str, Any] = reader.plot(name, **options) | {"autosize": "pad", "background": "white"}
        specification["padding"] = dict.fromkeys(["left", "right", "top", "bottom"], 8)
        # On white in either theme, as on paper. Streamlit would give the text the dark theme's colour.
        for part, inks in INKS.items():
            specification["config"][part] = dict.fromkeys(inks, "#222222") | specification["config"].get(part, {})
        # A browser draws many marks far faster on a canvas, though its text cannot be selected.
        if sum(map(len, specification.get("datasets", {}).values())) > MAX_SVG_MARKS:
            specification["usermeta"] = {"embedOptions": {"renderer": "canvas"}}
        with st.container(gap=None):
            st.vega_lite_chart(spec=specification, theme=None, width="content")
            download(
                "SVG",
                "-".join([name, *filter(None, [options.get("run")])]) + ".svg",
                partial(reader.image, name, **options),
            )


def heat_map_columns(genomes: int) -> int:
    """How many profiles to draw: fewer among many genomes, since each cell is a mark."""
    return min(32, max(6, 2 * MAX_SVG_MARKS // genomes))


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
    default = default or next(iter(captions))
    if (wanted := place.get(name) or default) not in captions:
        note(f"There is no {name} {wanted!r} here, so this shows {captions[default]}.", "warning")
        wanted = default
    tie = place.bound(name, wanted, **({"keep": lambda _: False} if alone else {}))
    st.selectbox(label, list(captions), format_func=lambda value: captions.get(value, value), width=FIELD_WIDTH, **tie)
    return wanted


def ask(label: str, name: str, placeholder: str = "", width: int = FIELD_WIDTH) -> str:
    """Some text, kept in the URL as `name`."""
    st.text_input(label, placeholder=placeholder, width=width, **place.bound(name, place.get(name)))
    return place.get(name).strip()
