"""SQL text with its bound parameters."""

from functools import cache
from pathlib import Path
from typing import Any


class Sql:
    """A statement, and the values of its `$name` parameters. Values that it does not name are ignored."""

    def __init__(self, text: str, /, **parameters: Any) -> None:
        self.text = text
        self.parameters = parameters

    @classmethod
    def beside(cls, module_file: str, name: str, /, **parameters: Any) -> "Sql":
        """The statement in `name.sql`, in the folder of the calling module."""
        return cls(_read(Path(module_file).with_name(f"{name}.sql")), **parameters)

    def within(self, outer: str, /, **parameters: Any) -> "Sql":
        """This query as a subquery, in the place of `{}` in `outer`."""
        before, after = outer.split("{}", 1)
        return Sql(f"{before}(\n{self.text}\n){after}", **self.parameters, **parameters)


@cache
def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def literal(text: object) -> str:
    """A string literal, for the few places where SQL takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    """A quoted identifier."""
    return '"' + name.replace('"', '""') + '"'
