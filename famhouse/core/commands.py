"""Finds commands by their file names, so that adding one edits no list and listing them imports nothing.

The module `VERB_NAME.py` in a folder of loaders, analyses or queries is `famhouse VERB NAME`. It defines a
dataclass of that name (see `class_name`), whose docstring and fields are the command's help and options.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from famhouse.errors import unknown

PACKAGE = Path(__file__).parent.parent
HOMES = {
    "load": "loaders",
    "run": "analyses",
    "evaluate": "analyses",
    "query": "queries",
    "plot": "queries",
    "export": "queries",
}


@cache
def command_files(verb: str) -> dict[str, Path]:
    """The files of a verb's commands, by command name."""
    files = [
        file
        for folder in ("loaders", "loaders/*", "analyses/*", "queries/*")
        for file in PACKAGE.glob(f"{folder}/{verb}_*.{'*' if verb == 'query' else 'py'}")
    ]
    return dict(sorted((file.stem.removeprefix(f"{verb}_").replace("_", "-"), file) for file in files))


def class_name(verb: str, name: str) -> str:
    """`GoSearch` for `run go-search`, `CoreClusters` for `query core-clusters`, and `LoadHits` for `load hits`."""
    return (name if verb in ("run", "query") else f"{verb}-{name}").title().replace("-", "")


def command_class(verb: str, name: str) -> type[Any]:
    """The dataclass of `famhouse VERB NAME`."""
    files, name = command_files(verb), name.replace("_", "-")
    if (file := files.get(name)) is None:
        raise unknown(f"`{verb}` command", name, files)
    if file.suffix == ".sql":
        found = import_module("famhouse.queries.named").sql_query(class_name(verb, name), file)
    else:
        module = import_module(".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts))
        found = getattr(module, class_name(verb, name))
    return cast(type[Any], found)


def commands_in(package: str) -> dict[str, tuple[str, str]]:
    """The (verb, name) of each command of `loaders`, `analyses` or `queries`, by the name of its class."""
    verbs = [verb for verb, home in HOMES.items() if home == package]
    return {class_name(verb, name): (verb, name) for verb in verbs for name in command_files(verb)}


def public_classes(package: str) -> tuple[Callable[[str], type[Any]], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, which import a command on first use. Editors read `__init__.pyi`."""

    def get(name: str) -> type[Any]:
        if not name[:1].isupper() or name not in commands_in(package):
            raise AttributeError(f"famhouse.{package} has no command {name!r}")
        return command_class(*commands_in(package)[name])

    return get, lambda: list(commands_in(package))
