"""SQL text with its bound parameters."""

import re
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

_NUMBERS = count()


class Table:
    """Rows in memory that a statement reads: an Arrow table, a data frame, or a dict of columns."""

    def __init__(self, rows: Any) -> None:
        self.rows = rows


def is_table(value: object) -> bool:
    """Whether a value is a data frame or an Arrow table."""
    return hasattr(value, "__arrow_c_stream__") and hasattr(value, "columns")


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

    def using(self, /, **tables: Any) -> "Sql":
        """This query with the tables that it reads, each an `Sql` or rows in memory, under their keywords' names."""
        parameters, definitions = dict(self.parameters), []
        for name, table in tables.items():
            if not isinstance(table, Sql):
                held = f"held_{next(_NUMBERS)}"
                parameters[held] = Table(table)
                definitions.append(f"{name} as not materialized (from {held})")
                continue
            text = table.text
            for key, value in table.parameters.items():
                while parameters.setdefault(key, value) != value:
                    text, key = re.sub(rf"\${key}\b", f"${key}_{name}", text), f"{key}_{name}"
            definitions.append(f"{name} as (\n{text}\n)")
        return Sql(f"with {', '.join(definitions)} from (\n{self.text}\n)", **parameters)


def opening_comment(text: str) -> list[str]:
    """The lines of the comment at the top of a file of SQL."""
    return re.findall(r"^-- ?(.*)", re.split(r"^(?!--)", text, maxsplit=1, flags=re.M)[0], flags=re.M)


def without_comments(text: str) -> str:
    """SQL less the lines that are comments, whose words name no table or parameter."""
    return re.sub(r"(?m)^[ \t]*--.*", "", text)


@cache
def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def literal(text: object) -> str:
    """A string literal, for the few places where SQL takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    """A quoted identifier."""
    return '"' + name.replace('"', '""') + '"'
