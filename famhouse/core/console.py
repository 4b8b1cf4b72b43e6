"""Messages and progress bars. Both go to standard error, which leaves standard output to results."""

import logging
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from os import PathLike, fspath
from typing import Any, Self, TypeVar

T = TypeVar("T")
log = logging.getLogger("famhouse")
NOTE_WIDTH = 72


def progress(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield `items` under a progress bar, if someone is watching."""
    if total < 2 or not _is_watched():
        yield from items
        return
    from rich.markup import escape
    from rich.progress import track

    yield from track(items, escape(description), total=total, console=_console(), transient=True)


class Checklist:
    """One display for a command of many stages: a line for each, with its time and its latest message.

    Warnings are printed above it. If nobody is watching, the stages are messages like any other.
    """

    current: "Checklist | None" = None

    def __init__(self) -> None:
        self._lines: Any = None

    def __enter__(self) -> Self:
        if _is_watched():
            from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

            texts = [TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[note]}")]
            columns = SpinnerColumn(finished_text="\N{CHECK MARK}"), texts[0], TimeElapsedColumn(), texts[1]
            self._lines = Progress(*columns, console=_console(), transient=True)
            self._lines.start()
            Checklist.current = self
            log.addFilter(self._show)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._lines:
            Checklist.current = None
            log.removeFilter(self._show)
            self._lines.stop()

    @contextmanager
    def stage(self, title: str) -> Iterator[None]:
        if not self._lines:
            log.info(f"== {title}")
            yield
            return
        line = self._lines.add_task(title, total=1, note="")
        try:
            yield
        finally:
            self._lines.update(line, completed=1, note="")

    def note(self, text: str) -> None:
        """Say what the latest stage is doing."""
        for line in self._lines.task_ids[-1:]:
            self._lines.update(line, note=text if len(text) <= NOTE_WIDTH else text[: NOTE_WIDTH - 3] + "...")

    def _show(self, record: logging.LogRecord) -> bool:
        if record.levelno > logging.INFO:
            _console().out(record.getMessage(), highlight=False)
        else:
            self.note(record.getMessage())
        return False


def _is_watched() -> bool:
    return sys.stderr.isatty() and log.isEnabledFor(logging.INFO)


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


def with_warehouse(text: str, warehouse: PathLike[str]) -> str:
    """A message whose commands, which stand in backticks, name their warehouse."""
    return text.replace("`famhouse ", f"`famhouse -w {shlex.quote(fspath(warehouse))} ")
