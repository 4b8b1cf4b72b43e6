"""Every named query and figure, each with a form made from its options."""

import inspect
import shlex
from pathlib import Path

import streamlit as st

from famhouse.core.commands import command_class, command_files
from famhouse.core.options import REQUIRED, Option, options_of
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import choose, figure, note, quiet, table, title
from famhouse.lookup import NAMES_WITH_COMMAS


def show(reader: Reader) -> None:
    title("Queries and figures", "Everything that `famhouse query` and `famhouse plot` offer.")
    commands = [f"{verb} {name}" for verb in ("query", "plot") for name in command_files(verb)]
    command = choose("Command", "command", commands, "query core-clusters", alone=True)
    verb, name = command.split()
    declared = command_class(verb, name)
    quiet(inspect.getdoc(declared) or "")
    # A visitor may not name the server's files.
    options = [option for option in options_of(declared).values() if option.type is not Path]
    if options:
        _form(command, options)
    given = {option: text for option in options if (text := st.query_params.get(option.name))}
    if missing := [option.flag for option in options if option.default is REQUIRED and option not in given]:
        note(f"Fill in {' and '.join(missing)}, then press Show.")
        return
    values = {option.name: option.from_text(text, reader.column(NAMES_WITH_COMMAS)) for option, text in given.items()}
    st.code(shlex.join(["famhouse", verb, name, *(word for pair in given.items() for word in _words(*pair))]), None)
    if verb == "plot":
        figure(reader, name, **values)
    else:
        table(
            reader,
            name,
            reader.query(name, **values),
            "No rows.",
            raw=True,
            genome=values.get("genome") or values.get("focus"),
        )


def _form(command: str, options: list[Option]) -> None:
    with st.form(command), st.container(horizontal=True, vertical_alignment="bottom"):
        values = {option.name: _field(option) for option in options}
        if st.form_submit_button("Show", type="primary"):
            st.query_params.from_dict({"command": command} | {name: text for name, text in values.items() if text})


def _field(option: Option) -> str:
    """An option's value as the URL holds it; empty for its default."""
    text = st.query_params.get(option.name, "")
    if option.type is bool:
        is_set = st.checkbox(option.flag, text == "true" if text else option.default, help=option.help)
        return "" if is_set == option.default else str(is_set).lower()
    hint = "needed" if option.default is REQUIRED else "" if option.default in (None, ()) else str(option.default)
    return st.text_input(option.flag, text, help=option.help, placeholder=hint, width=190).strip()


def _words(option: Option, text: str) -> list[str]:
    if option.type is bool:
        return [option.flag if text == "true" else option.flag.replace("--", "--no-")]
    return [text] if option.positional else [option.flag, text]
