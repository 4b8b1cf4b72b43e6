"""Commands are frozen dataclasses; their fields are the options of the command line and of Python alike.

A field is declared as `inflation: Annotated[float, "its help"] = 2.0`. Its type is `str`, `int`, `float`,
`bool`, `Path`, a `Literal` of strings, `tuple[str, ...]` or `tuple[Path, ...]`, perhaps `| None`.
`Between` bounds a number, and `POSITIONAL` makes an argument of an option.
"""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import NoneType
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from famhouse.errors import UsageError, unknown

T = TypeVar("T")
POSITIONAL = object()
REQUIRED = dataclasses.MISSING


@dataclass(frozen=True)
class Between:
    """Inclusive bounds on a number."""

    low: float
    high: float = float("inf")


@dataclass(frozen=True)
class Option:
    """One field of a command."""

    name: str
    type: type
    help: str
    default: Any
    choices: tuple[str, ...]
    many: bool
    positional: bool
    bounds: Between | None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, value: Any) -> Any:
        """`value` as the field's type. Several names may be given as one text with commas."""
        if value is None:
            return self.default
        if not self.many:
            return self._parse_one(value)
        values = [value] if isinstance(value, str | PathLike | int | float) else list(value)
        if self.type is not Path:
            values = [part.strip() for text in values for part in str(text).split(",") if part.strip()]
        return tuple(self._parse_one(item) for item in values)

    def _parse_one(self, value: Any) -> Any:
        try:
            parsed = self.type(value)
        except (TypeError, ValueError):
            raise UsageError(f"{self.flag} cannot be {value!r}: it takes {self.type.__name__}") from None
        if self.choices and parsed not in self.choices:
            raise UsageError(f"{self.flag} cannot be {value!r}: choose from {', '.join(self.choices)}")
        if self.bounds and not self.bounds.low <= parsed <= self.bounds.high:
            raise UsageError(f"{self.flag} must be from {self.bounds.low:g} to {self.bounds.high:g}")
        return parsed


def _option(field: dataclasses.Field[Any], hint: Any) -> Option:
    kind, *notes = get_args(hint)
    if NoneType in get_args(kind):
        kind = get_args(kind)[0]
    many = get_origin(kind) is tuple
    if many:
        kind = get_args(kind)[0]
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    return Option(
        name=field.name,
        type=str if choices else kind,
        help=next(note for note in notes if isinstance(note, str)),
        default=field.default,
        choices=choices,
        many=many,
        positional=POSITIONAL in notes,
        bounds=next((note for note in notes if isinstance(note, Between)), None),
    )


def options_of(command: type) -> dict[str, Option]:
    """A command's options: its own first, then those that it inherits."""
    hints = get_type_hints(command, include_extras=True)
    fields = {field.name: field for field in dataclasses.fields(command)}
    names = [name for base in command.__mro__ for name in vars(base).get("__annotations__", ())]
    return {name: _option(fields[name], hints[name]) for name in [*names, *fields] if name in fields}


def build(command: type[T], values: Mapping[str, Any]) -> T:
    """An instance of `command` from loosely typed values, each checked."""
    options = options_of(command)
    for name in values.keys() - options.keys():
        raise unknown("option", name, options)
    parsed = {name: option.parse(values.get(name)) for name, option in options.items()}
    for name, option in options.items():
        if option.default is REQUIRED and parsed[name] in (REQUIRED, ()):
            raise UsageError(f"{name if option.positional else option.flag} is needed: {option.help}")
    return command(**parsed)
