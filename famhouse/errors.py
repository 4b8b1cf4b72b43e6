"""Errors that a user can mend. Any other exception is a bug, and keeps its traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike


class FamhouseError(Exception):
    """A mistake whose message names the cause and, where there is one, the option that mends it."""

    exit_code = 1


class DataError(FamhouseError):
    """The data cannot give what was asked of it."""


class InputError(DataError):
    """A file cannot be read as what it was said to be."""

    def __init__(self, file: str | PathLike[str], line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        place = f", line {self.line}" if self.line else ""
        return f"{self.file}{place}: {self.cause}"


class UsageError(FamhouseError):
    """The command or its options are wrong."""

    exit_code = 2


def unknown(what: str, name: str, known: Iterable[str], remedy: str = "") -> UsageError:
    """The error for a name that is not among `known`, with the likeliest corrections."""
    names = sorted(known)
    if not names:
        return UsageError(f"there is no {what} {name!r}, nor any other. {remedy}".strip())
    if close := get_close_matches(name, names, n=3):
        return UsageError(f"there is no {what} {name!r}. Did you mean {' or '.join(close)}?")
    more = ", ..." if len(names) > 12 else ""
    return UsageError(f"there is no {what} {name!r}. There are: {', '.join(names[:12])}{more}")
