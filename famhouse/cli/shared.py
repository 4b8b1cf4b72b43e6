"""The options that several commands take."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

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


def open_warehouse(context: typer.Context, **limits: Any) -> "Warehouse":
    """The warehouse that `-w` names."""
    from famhouse.warehouse import Warehouse

    return Warehouse(context.find_root().params["warehouse"], **limits)
