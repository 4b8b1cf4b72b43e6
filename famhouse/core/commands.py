"""Finds commands by their file names, so that adding one edits no list and listing them imports nothing.

The module `VERB_NAME.py` in a folder of loaders, analyses or queries is `famhouse VERB NAME`. It defines one
public dataclass, whose docstring and fields are the command's help and options.
"""

import dataclasses
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from famhouse.errors import unknown

PACKAGE = Path(__file__).parent.parent


@cache
def command_files(verb: str) -> dict[str, Path]:
    """The files of a verb's commands, by command name."""
    folders = ("loaders", "analyses/*", "queries/*")
    files = [file for folder in folders for file in PACKAGE.glob(f"{folder}/{verb}_*.py")]
    if verb == "query":
        files += PACKAGE.glob("queries/*/query_*.sql")
    return dict(sorted((file.stem.removeprefix(f"{verb}_").replace("_", "-"), file) for file in files))


def command_file(verb: str, name: str) -> Path:
    """The file that defines `famhouse VERB NAME`."""
    files = command_files(verb)
    if (file := files.get(name.replace("_", "-"))) is None:
        raise unknown(f"`{verb}` command", name, files)
    return file


@cache
def command_class(verb: str, name: str) -> type[Any]:
    """The dataclass of `famhouse VERB NAME`."""
    path = command_file(verb, name).relative_to(PACKAGE.parent).with_suffix("")
    module = import_module(".".join(path.parts))
    (found,) = (
        value
        for key, value in vars(module).items()
        if isinstance(value, type) and dataclasses.is_dataclass(value)
        if value.__module__ == module.__name__ and not key.startswith("_")
    )
    return found
