"""The views, a `.sql` file each: public ones here, and those that famhouse itself reads in `store/`.
Those name a public view as `main.NAME` if a table has its name, since their own schema is looked in first.

A file opens with a comment that says what one row is. A line `-- column: text` describes a column; one that
has no such line takes the comment of the stored column of its name.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from famhouse.core.sql import opening_comment

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class View:
    """A view's definition."""

    sql: str
    comment: str
    column_comments: dict[str, str]

    @property
    def reads(self) -> list[str]:
        """The words that follow `from` or `join`: the relations that it reads, among other things."""
        return re.findall(r"\b(?:from|join)\s+(?:main\.)?([\w.]+)", re.sub(r"--.*", "", self.sql))


@cache
def view_files() -> dict[str, Path]:
    """Each view's file, by its name in SQL."""
    public = {file.stem: file for file in sorted(FOLDER.glob("*.sql"))}
    return public | {f"store.{file.stem}": file for file in sorted(FOLDER.glob("store/*.sql"))}


def public_views() -> list[str]:
    """The names of the views that are the product's interface."""
    return [name for name in view_files() if "." not in name]


@cache
def view(name: str) -> View:
    """The definition of a view."""
    sql = view_files()[name].read_text(encoding="utf-8")
    header = opening_comment(sql)
    described = [re.fullmatch(r"([a-z_0-9]+): (.*)", line) for line in header]
    return View(
        sql,
        " ".join(line for line, match in zip(header, described, strict=True) if not match),
        {match[1]: match[2] for match in described if match},
    )
