"""Every named query and figure, each with a form made from its options."""

import inspect
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from famhouse.core.commands import command_class, command_files
from famhouse.core.options import REQUIRED, Option, options_of
from famhouse.dashboard import place
from famhouse.dashboard.markup import Style
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import table
from famhouse.dashboard.widgets import choose, command_line, explained, figure, name_downloads, note, quiet, title
from famhouse.lookup import NAMES_WITH_COMMAS

FIELD_WIDTH = 190


def show(reader: Reader) -> None:
    title("Queries and figures", "Every ready-made question and figure, with the command line that repeats it.")
    commands = [f"{verb} {name}" for verb in ("query", "plot") for name in command_files(verb)]
    command = choose("Command", "command", commands, "query core-clusters", alone=True)
    verb, name = command.split()
    declared = command_class(verb, name)
    quiet(" ".join((inspect.getdoc(declared) or "").split()))
    # A visitor may not name the server's files.
    options = [option for option in options_of(declared).values() if option.type is not Path]
    if options:
        with st.form(command), st.container(horizontal=True, vertical_alignment="bottom"):
            keys = {option: _field(option, f"{command} {option.name}") for option in options}
            st.form_submit_button("Show", type="primary", on_click=partial(_to_url, command, keys))
    given = {option: text for option in options if (text := place.get(option.name))}
    if missing := [option.flag for option in options if option.default is REQUIRED and option not in given]:
        note(f"Fill in {' and '.join(missing)}, then press Show.")
        return
    with explained():
        names = reader.column(NAMES_WITH_COMMAS)
        values = {option.name: option.from_text(text, names) for option, text in given.items()}
        # First, so that no command line is shown for options that are refused.
        (reader.plot if verb == "plot" else reader.query)(name, **values)
        name_downloads("-".join(given.values()))
        words = [word for pair in given.items() for word in _words(*pair)]
        command_line(verb, name, *words, *["-o", f"{name}.svg"] * (verb == "plot"))
        if verb == "plot":
            figure(reader, name, **values)
        else:
            genome = values.get("genome") or values.get("focus")
            context: dict[str, Any] = {
                "genome": genome if isinstance(genome, str) else None,
                "clustering": values.get("run"),
            }
            table(reader, name, reader.query(name, **values), "No rows.", style=Style(is_raw=True), **context)


def _field(option: Option, key: str) -> str:
    text = place.get(option.name)
    if option.type is bool:
        st.checkbox(option.flag, help=option.help, key=place.shown(key, text == "true" if text else option.default))
        return key
    hint = "needed" if option.default is REQUIRED else "" if option.default in (None, ()) else str(option.default)
    help = option.help + f" One of {', '.join(option.choices)}." * bool(option.choices)
    st.text_input(option.flag, help=help, placeholder=hint, width=FIELD_WIDTH, key=place.shown(key, text))
    return key


def _to_url(command: str, keys: dict[Option, str]) -> None:
    """An option that has its default is left out."""
    values = {option: st.session_state[key] for option, key in keys.items()}
    texts = {
        option.name: value.strip() if isinstance(value, str) else str(value).lower() * (value != option.default)
        for option, value in values.items()
    }
    place.go({"command": command} | texts, keep=lambda _: False)


def _words(option: Option, text: str) -> list[str]:
    if option.type is bool:
        is_set = text == "true"
        return [option.flag if is_set else option.flag.replace("--", "--no-")] * (is_set != option.default)
    return [text] if option.positional else [option.flag, text]
