"""Messages and progress bars. Both go to standard error, which leaves standard output to results."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
log = logging.getLogger("famhouse")


def progress(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield `items` under a progress bar, if someone is watching."""
    if total < 2 or not sys.stderr.isatty() or not log.isEnabledFor(logging.INFO):
        yield from items
        return
    from rich.markup import escape
    from rich.progress import track

    yield from track(items, escape(description), total=total, console=_console(), transient=True)


@cache
def _console() -> Any:
    """One for all bars, so that a bar within a bar is drawn below it."""
    from rich.console import Console

    return Console(stderr=True)


def some(names: Sequence[str], noun: str) -> str:
    """`a, b, c and 2 other genomes`."""
    return ", ".join(names[:3]) + (f" and {counted(len(names) - 3, f'other {noun}')}" if names[3:] else "")


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 genome`, `1,200 genomes`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
