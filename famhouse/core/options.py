"""Commands are frozen dataclasses; their fields are the options of the command line and of Python alike.

A field is declared as `inflation: Annotated[float, "its help"] = 2.0`. Its type is `str`, `int`, `float`,
`bool`, `Path`, a `Literal` of strings, `Sequence[str]` or `Sequence[File]`, perhaps `| None`.
`Between` bounds a number, and `POSITIONAL` makes an argument of an option.
"""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType
from typing import (
    TYPE_CHECKING,
    Any,
    Literal,
    TypeAlias,
    TypeVar,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

from famhouse.core.sql import is_table
from famhouse.errors import UsageError, unknown

if TYPE_CHECKING:
    import pandas as pd

    File: TypeAlias = str | PathLike[str] | pd.DataFrame
else:
    File = Path

T = TypeVar("T", bound="Command")
POSITIONAL = object()
REQUIRED = dataclasses.MISSING

# For each type of option: the values that are of it, and its name in messages.
_ACCEPTED: dict[type, tuple[Any, str]] = {
    str: (str, "text"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    bool: (bool, "True or False"),
    Path: (str | PathLike, "a path"),
}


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

    def checked(self, value: Any) -> Any:
        """`value` in the field's own type, if it is of that kind. None is the default; a name is a list of one."""
        if value is None:
            value = self.default
        elif not self.many:
            value = self._checked_one(value)
        else:
            is_one = isinstance(value, str) or is_table(value) or not isinstance(value, Iterable)
            items = [value] if is_one else sorted(value) if isinstance(value, set | frozenset) else value
            value = tuple(map(self._checked_one, items))
        if self.default is REQUIRED and (value is REQUIRED or (self.many and not value)):
            raise UsageError(f"{self.name if self.positional else self.flag} is needed: {self.help}")
        return value

    def from_text(self, text: str, names_with_commas: Iterable[str] = ()) -> Any:
        """The value that a person means by typing `text`. Commas part names, but for those that they belong to."""
        if self.many:
            whole = "".join(f"{re.escape(name)}|" for name in sorted(names_with_commas, key=len, reverse=True))
            return tuple(filter(None, re.findall(rf"\s*({whole}[^,]*?)\s*(?:,|$)", text)))
        try:
            return text == "true" if self.type is bool else self.type(text)
        except ValueError:
            return self._checked_one(text)

    def _checked_one(self, value: Any) -> Any:
        if self.many and self.type is Path and is_table(value):
            return value
        accepted, kind = _ACCEPTED[self.type]
        # NumPy's scalars, as a data frame gives them.
        value = value.item() if getattr(value, "shape", None) == () else value
        if not isinstance(value, accepted) or (isinstance(value, bool) and self.type is not bool) or value != value:
            raise UsageError(f"{self.flag} cannot be {value!r}: it takes {kind}")
        if self.choices and value not in self.choices:
            raise UsageError(f"{self.flag} cannot be {value!r}: choose from {', '.join(self.choices)}")
        if self.bounds and not self.bounds.low <= value <= self.bounds.high:
            raise UsageError(f"{self.flag} must be from {self.bounds.low:g} to {self.bounds.high:g}")
        return self.type(value)


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Declared:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class Command(_Declared):
    """The base of loaders, steps and reports. Each subclass is a frozen dataclass that checks its options."""

    def __post_init__(self) -> None:
        for name, option in options_of(type(self)).items():
            object.__setattr__(self, name, option.checked(getattr(self, name)))


def _option(field: dataclasses.Field[Any], hint: Any) -> Option:
    kind, *notes = get_args(hint)
    if NoneType in get_args(kind):
        kind = get_args(kind)[0]
    many = get_origin(kind) is Sequence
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


def _options_of(command: type) -> dict[str, Option]:
    """A command's options: its own first, then those that it inherits."""
    hints = get_type_hints(command, include_extras=True)
    fields = {field.name: field for field in dataclasses.fields(command)}
    names = [name for base in command.__mro__ for name in vars(base).get("__annotations__", ())]
    return {name: _option(fields[name], hints[name]) for name in [*names, *fields] if name in fields}


options_of: Callable[[type], dict[str, Option]] = cache(_options_of)


def build(command: type[T], values: Mapping[str, Any]) -> T:
    """An instance of `command` from options by name. An unknown or a missing one is the user's error."""
    options = options_of(command)
    for name in values.keys() - options.keys():
        raise unknown("option", name, options)
    return command(**{name: values.get(name) for name in options})
