"""Writes the command and table references, and the stubs that editors read, from the code: `make docs`."""

import inspect
import tempfile
from functools import partial
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer

from famhouse.cli.main import app
from famhouse.core.commands import HOMES, command_class, commands_in
from famhouse.core.options import REQUIRED, options_of
from famhouse.core.resources import Resources
from famhouse.schema.comments import column_comment
from famhouse.schema.views import public_views, view
from famhouse.store.folder import Folder

NOTE = "<!-- Written by `make docs`. Edit the docstrings and comments in the code instead. -->"


def _cell(text):
    return " ".join(str(text).split()).replace("|", "\\|")


def _options(parameters):
    rows = []
    for parameter in parameters:
        is_option = parameter.opts[0].startswith("-")
        name = max(parameter.opts, key=len) if is_option else parameter.name.upper()
        kind = parameter.type_descriptor.annotation
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        default = (
            "needed"
            if parameter.required
            else ""
            if parameter.default is None or parameter.default is False
            else parameter.default
        )
        meaning = f"{parameter.help or ''} " + (f"One of {', '.join(choices)}." if choices else "")
        rows.append(f"| `{name}` | {_cell(default)} | {_cell(meaning)} |")
    return ["| Option | Default | Meaning |", "|---|---|---|", *rows, ""] if rows else []


def _section(level, title, command, parameters):
    return [f"{'#' * level} {title}", "", inspect.cleandoc(command.help), "", *_options(parameters)]


def commands_page():
    root = typer.main.get_command(app)
    lines = ["# Commands", "", NOTE, ""]
    lines += [
        "Results go to standard output, and messages to standard error. Exit status 1 is bad data, 2 bad usage.",
        "",
    ]
    lines += _section(2, "famhouse", root, root.params)
    for name, command in sorted(root.commands.items()):
        if not hasattr(command, "list_commands"):
            lines += _section(2, name, command, command.params)
            continue
        members = {member: command.get_command(None, member) for member in command.list_commands(None)}
        shared = set.intersection(*({(p.name, p.help) for p in member.params} for member in members.values()))
        first = next(iter(members.values()))
        lines += _section(2, name, command, [p for p in first.params if (p.name, p.help) in shared])
        for member, each in members.items():
            lines += _section(3, f"{name} {member}", each, [p for p in each.params if (p.name, p.help) not in shared])
    return "\n".join(lines)


def tables_page():
    lines = ["# Views", "", NOTE, ""]
    lines += ["Coordinates start at 1 and are inclusive. The schema `store` is famhouse's own, and may change.", ""]
    with tempfile.TemporaryDirectory() as folder, Folder(Path(folder)).open(Resources.of(), writing=True) as session:
        for name in public_views():
            lines += [f"## {name}", "", view(name).comment, "", "| Column | Type | Meaning |", "|---|---|---|"]
            for column, kind, *_ in session.rows(f"describe {name}"):
                lines.append(f"| `{column}` | {kind.lower()} | {_cell(column_comment(name, column) or '')} |")
            lines.append("")
    return "\n".join(lines)


def _sql_query(name, query):
    lines = [f"class {name}(Query):"]
    for option in options_of(query).values():
        kind = "Sequence[str]" if option.many else option.type.__name__ + " | None" * (option.default is None)
        lines.append(f"    {option.name}: {kind}" + " = ..." * (option.default is not REQUIRED))
    return "\n".join(lines) + " ..." * (len(lines) == 1)


def stub(package):
    """Declares a package's commands, which at run time are found by their file names."""
    imports, classes = [], []
    for name, (verb, command) in commands_in(package).items():
        found = command_class(verb, command)
        if found.__module__ == "famhouse.queries":
            classes.append(_sql_query(name, found))
        else:
            imports.append(f"from {found.__module__} import {name} as {name}")
    if classes:
        imports += ["from famhouse.queries.reports import Query"]
    top = ["from collections.abc import Sequence", ""] * bool(classes)
    return "\n\n".join(["\n".join(["# Written by `make docs`.", *top, *sorted(imports)]), *classes]) + "\n"


PAGES = {"commands.md": commands_page, "tables.md": tables_page}
PAGES |= {f"../famhouse/{package}/__init__.pyi": partial(stub, package) for package in sorted(HOMES.values())}

if __name__ == "__main__":
    for page, text in PAGES.items():
        (Path(__file__).parent / page).write_text(text())
