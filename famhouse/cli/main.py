"""`famhouse`: the plain commands, and the one place where errors become messages."""

import atexit
import gc
import logging
import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from famhouse.cli import upkeep
from famhouse.cli.shared import SETTINGS, At, Format, Memory, Scheduler, Sectioned, Threads, open_warehouse
from famhouse.cli.verbs import VERBS, group_of
from famhouse.core.console import log
from famhouse.core.stop import on_signals
from famhouse.errors import DataError, FamhouseError

SECTIONS = {
    "Start here": ["build", "fetch", "dashboard", "demo"],
    "Ask": ["query", "sql", "plot", "export", "identify", "compare"],
    "Step by step": ["load", "run", "evaluate", "status", "update"],
    "History and upkeep": ["diff", "log", "rename", "remove", "gc", "check", "publish"],
}


class _Root(Sectioned):
    def sections(self, context: Any) -> dict[str, list[str]]:
        listed = {name for names in SECTIONS.values() for name in names}
        return SECTIONS | {"Others": [name for name in self.list_commands(context) if name not in listed]}


app = typer.Typer(name="famhouse", cls=_Root, no_args_is_help=True, **SETTINGS)
for verb in VERBS:
    app.add_typer(group_of(verb))
app.add_typer(upkeep.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"famhouse {version('famhouse')}")
        raise typer.Exit


@app.callback()
def options(
    warehouse: Annotated[
        Path | None,
        typer.Option("--warehouse", "-w", metavar="DIR", help="Default: $FAMHOUSE_WAREHOUSE, then ./warehouse."),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only results, warnings and errors.")] = False,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """A protein annotation warehouse. Start with `famhouse build FOLDER`, or try `famhouse demo`."""
    log.setLevel(logging.WARNING if quiet else logging.INFO)


@app.command()
def build(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="A folder of genomes as FASTA, GFF3 or GenBank, at any depth.")],
    traits: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A table with a row for each genome and a column for each trait. Default: the last, or the folder's.",
        ),
    ] = None,
    release: Annotated[str | None, typer.Option(help="A label for what is loaded. Default: the date.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Remove the genomes whose files are gone.")] = False,
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Load a folder of genomes, run all that the loaded data allows, and sum up.

    Run it again after any change: it does only the work of new and changed files.
    """
    warehouse = open_warehouse(context, threads=threads, memory=memory, scheduler=scheduler)
    print(built := warehouse.build(folder, traits=traits, release=release, prune=prune))
    if built.failed:
        raise DataError(f"the build is not whole: {', '.join(built.failed)} failed")


@app.command()
def demo(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Where to put the files, and without -w the warehouse.")] = Path(
        "famhouse-demo"
    ),
) -> None:
    """Build a small warehouse from simulated genomes, and show what it finds."""
    from famhouse.demo.tour import tour

    tour(folder, context.find_root().params["warehouse"])


@app.command()
def fetch(
    context: typer.Context,
    names: Annotated[
        list[str],
        typer.Argument(
            help="swissprot, go, pfam, scope, taxonomy, or a proteome such as UP000000625 or GCF_000005845.2."
        ),
    ],
    mirror: Annotated[str | None, typer.Option(help="An address or a folder to use in place of the services.")] = None,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Download reference data by name, and load it."""
    open_warehouse(context, threads=threads, memory=memory).fetch(*names, mirror=mirror)


@app.command()
def identify(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A FASTA file of proteins; - is standard input.")],
    format: Format = "table",
    at: At = None,
    threads: Threads = None,
) -> None:
    """Say what some sequences are, without loading them."""
    open_warehouse(context, threads=threads).identify(file, at=at).print(format)


@app.command()
def sql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="The SQL; - reads it from standard input.")],
    format: Format = "table",
    at: At = None,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Run SQL over the public views."""
    warehouse = open_warehouse(context, threads=threads, memory=memory)
    warehouse.sql(sys.stdin.read() if query == "-" else query, at=at).print(format)


@app.command()
def compare(
    context: typer.Context,
    first: Annotated[str, typer.Argument(help="A hierarchy.")],
    second: Annotated[str, typer.Argument(help="Another, over the same alignment.")],
    format: Format = "table",
) -> None:
    """Match the nodes and subtrees of two hierarchies."""
    open_warehouse(context).compare(first, second).print(format)


@app.command()
def dashboard(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    host: Annotated[
        str, typer.Option(help="The address to listen on. There is no login: whoever reaches it can read everything.")
    ] = "127.0.0.1",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Browse the warehouse in a web browser."""
    from famhouse.dashboard.serve import serve

    serve(open_warehouse(context, threads=threads, memory=memory), host, port)


def main() -> None:
    # Looking for cycles among modules, as they load and again at exit, is a tenth of a small command's time.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    log.addHandler(logging.StreamHandler())
    try:
        with on_signals():
            app(prog_name="famhouse")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if (message := _message(error)) is None:
            raise
        print(f"famhouse: {message}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))


def _message(error: Exception) -> str | None:
    """What to tell the user, unless the error is a bug."""
    import duckdb

    if isinstance(error, MemoryError | duckdb.OutOfMemoryException) or str(error).startswith("Out of Memory"):
        detail = str(error).partition("\n")[0].removeprefix("Out of Memory Error: ")
        return f"out of memory{f' ({detail})' * bool(detail)}: give the command more --memory or fewer --threads"
    if isinstance(error, duckdb.Error) and re.search("parquet|thrift|zstd|tprotocol", str(error), re.I):
        return f"{error}\nA file of the warehouse may be damaged: `famhouse check` names it, and the remedy"
    # These are how DuckDB reports a full disk.
    of_the_machine = OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException
    return str(error) if isinstance(error, (FamhouseError, *of_the_machine)) else None
