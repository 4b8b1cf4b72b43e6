"""The options that several commands take, and the layout of help."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperGroup

if TYPE_CHECKING:
    from famhouse.warehouse import Warehouse

Format = Annotated[Literal["table", "csv", "tsv", "json", "parquet"], typer.Option(help="How to print the rows.")]
At = Annotated[
    str | None,
    typer.Option(metavar="RELEASE", help="Read an earlier snapshot: a number, a label or source@label."),
]
Threads = Annotated[int | None, typer.Option(help="The most threads to use. Default: all that are allowed.")]
Memory = Annotated[str | None, typer.Option(metavar="SIZE", help="The most memory to use, such as 4GB.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the shards on this Dask scheduler.")]

SETTINGS: dict[str, Any] = {
    "add_completion": False,
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 110},
}


class Sectioned(TyperGroup):
    """A group whose help lists its commands under headings."""

    def sections(self, context: Any) -> Mapping[str, Sequence[str]]:
        raise NotImplementedError

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections = {heading: names for heading, names in self.sections(ctx).items() if names}
        width = max(len(name) for names in sections.values() for name in names)
        for heading, names in sections.items():
            commands: dict[str, Any] = {name.ljust(width): self.get_command(ctx, name) for name in names}
            with formatter.section(heading):
                formatter.write_dl([(name, each.get_short_help_str(250)) for name, each in commands.items()])


def open_warehouse(context: typer.Context, **limits: Any) -> "Warehouse":
    """The warehouse that `-w` names."""
    from famhouse.warehouse import Warehouse

    return Warehouse(context.find_root().params["warehouse"], **limits)
