"""The verbs with many commands each. A command is built from its dataclass, and only when it is called for."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from famhouse.cli.shared import SETTINGS, At, Format, Memory, Scheduler, Sectioned, Threads, open_warehouse
from famhouse.core.commands import command_class, command_files
from famhouse.core.options import REQUIRED, Option, options_of

Name = Annotated[str | None, typer.Option(help="The run's name. Default: from the analysis and its parameters.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write; - is standard output.")]


def load(context: typer.Context, command: str, threads: Threads = None, memory: Memory = None, **options: Any) -> None:
    """Load proteomes, records, annotations, hits, alignments and hierarchies."""
    open_warehouse(context, threads=threads, memory=memory).load(command, **options)


def run(
    context: typer.Context,
    command: str,
    name: Name = None,
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
    **options: Any,
) -> None:
    """Run an analysis, and whatever it needs first."""
    warehouse = open_warehouse(context, threads=threads, memory=memory, scheduler=scheduler)
    warehouse.summary(warehouse.run(command, name=name, **options)).print()


def evaluate(
    context: typer.Context,
    command: str,
    name: Name = None,
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
    format: Format = "table",
    **options: Any,
) -> None:
    """Measure how well an analysis does on your own data."""
    warehouse = open_warehouse(context, threads=threads, memory=memory, scheduler=scheduler)
    warehouse.evaluate(command, name=name, **options).print(format)


def query(context: typer.Context, command: str, format: Format = "table", at: At = None, **options: Any) -> None:
    """Answer a ready-made question."""
    open_warehouse(context).query(command, at=at, **options).print(format)


def plot(context: typer.Context, command: str, output: Output, at: At = None, **options: Any) -> None:
    """Draw a figure as SVG, PNG, PDF or HTML."""
    open_warehouse(context).plot(command, output, at=at, **options)


def export(context: typer.Context, command: str, output: Output, at: At = None, **options: Any) -> None:
    """Write a file for another program."""
    open_warehouse(context).export(command, output, at=at, **options)


VERBS: list[Callable[..., None]] = [load, run, evaluate, query, plot, export]


def group_of(verb: Callable[..., None]) -> typer.Typer:
    """The group of a verb's commands."""

    class Group(Sectioned):
        def sections(self, context: Any) -> dict[str, list[str]]:
            names = self.list_commands(context)
            inner = [name for name in names if getattr(command_class(verb.__name__, name), "is_internal", False)]
            return {"Commands": [name for name in names if name not in inner], "Steps that those run for you": inner}

        def list_commands(self, ctx: Any) -> list[str]:
            return list(command_files(verb.__name__))

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            return _command(verb, cmd_name)

    return typer.Typer(name=verb.__name__, cls=Group, help=verb.__doc__, no_args_is_help=True, **SETTINGS)


def _command(verb: Callable[..., None], name: str) -> Any:
    declared = command_class(verb.__name__, name)

    def call(**values: Any) -> None:
        for option in options_of(declared).values():
            if option.many and option.type is str and any("," in text for text in values[option.name] or ()):
                known = _names_with_commas(values["context"], values.get("at"))
                values[option.name] = option.from_text(",".join(values[option.name]), known)
        verb(command=name, **values)

    context, _, *shared, _ = inspect.signature(verb).parameters.values()
    parameters = [context, *map(_parameter, options_of(declared).values()), *shared]
    call.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    app = typer.Typer(**SETTINGS)
    app.command(name, help=inspect.getdoc(declared), rich_help_panel=None)(call)
    return typer.main.get_command(app)


def _names_with_commas(context: typer.Context, at: str | None) -> list[str]:
    from famhouse.lookup import NAMES_WITH_COMMAS

    warehouse = open_warehouse(context)
    return [name for (name,) in warehouse.sql(NAMES_WITH_COMMAS, at=at).rows()] if warehouse.folder.current() else []


def _parameter(option: Option) -> inspect.Parameter:
    kind: Any = Literal[option.choices] if option.choices else option.type
    if option.positional:
        described = typer.Argument(help=option.help)
    elif option.type is bool and not option.default:
        described = typer.Option(option.flag, help=option.help)
    else:
        described = typer.Option(help=option.help)
    default = inspect.Parameter.empty if option.default is REQUIRED else option.default
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=(list(default) or None) if isinstance(default, tuple) else default,
        annotation=Annotated[list[kind] if option.many else kind, described],
    )
