"""What a build did, as it is printed."""

from dataclasses import dataclass, field
from pathlib import Path

from famhouse.core.console import with_warehouse

TITLE_WIDTH = 16


@dataclass(repr=False)
class Built:
    """What a build found, skipped and could not do, each by the title of its stage.

    `runs` are those that it computed. `place` is the warehouse, if commands need to name it.
    """

    place: Path | None
    has_changed: bool = False
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    runs: list[str] = field(default_factory=list)
    found: dict[str, str] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    next: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        took = sum(self.seconds.values())
        took_text = f"{took:.0f} s" if took < 120 else f"{took / 60:.0f} minutes"
        parts = {
            f"Built in {took_text}" if self.has_changed or self.failed else "Up to date": self._rows(self.found),
            "Failed": self._rows(self.failed),
            "Skipped, until you do this and build again": self._rows(self.skipped),
            "Try next": [f"  {self._runnable(f'`famhouse {words}`')}" for words in self.next],
        }
        return "\n\n".join("\n".join([title, *lines]) for title, lines in parts.items() if lines)

    def _rows(self, texts: dict[str, str]) -> list[str]:
        return [
            f"  {'' if number else title:<{TITLE_WIDTH}}{line}"
            for title, text in texts.items()
            for number, line in enumerate(self._runnable(text).splitlines())
        ]

    def _runnable(self, text: str) -> str:
        """A line that is only a command loses its backticks, so that it can be pasted."""
        text = with_warehouse(text, self.place) if self.place else text
        return text[1:-1] if text.count("`") == 2 and text[0] == text[-1] == "`" else text
