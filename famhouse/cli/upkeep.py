"""The commands that keep a warehouse up to date and in order."""

from pathlib import Path
from typing import Annotated

import typer

from famhouse.cli.shared import SETTINGS, Format, Memory, Scheduler, Threads, open_warehouse
from famhouse.core.console import counted, log
from famhouse.errors import DataError

app = typer.Typer(**SETTINGS)


@app.command()
def status(
    context: typer.Context,
    check: Annotated[bool, typer.Option("--check", help="Exit with status 1 if any run is stale.")] = False,
    format: Format = "table",
) -> None:
    """List the runs, and say which are stale and why."""
    runs = open_warehouse(context).status()
    runs.print(format)
    if check and (stale := [run for run, *_, reasons in runs.rows() if reasons]):
        raise DataError(f"stale: {', '.join(stale)}")


@app.command("log")
def history(context: typer.Context, format: Format = "table") -> None:
    """List the snapshots, newest first."""
    open_warehouse(context).log().print(format)


@app.command()
def update(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the plan.")] = False,
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Redo the stale runs, computing only what changed."""
    stale = open_warehouse(context, threads=threads, memory=memory, scheduler=scheduler).update(dry_run=dry_run)
    for name, reasons in stale.items():
        print(f"{'would redo' if dry_run else 'redid'} {name} ({'; '.join(reasons)})")
    if not stale:
        log.info("Everything is up to date")


@app.command()
def diff(
    context: typer.Context,
    old: Annotated[str, typer.Argument(help="A snapshot's number, a release's label, or source@label.")],
    new: Annotated[str, typer.Argument(help="Another.")] = "current",
    rows: Annotated[bool, typer.Option("--rows", help="List every change, with its cause.")] = False,
    format: Format = "table",
) -> None:
    """Show the proteins, annotations and results that differ between two releases."""
    open_warehouse(context).diff(old, new, rows=rows).print(format)


@app.command()
def remove(
    context: typer.Context,
    genome: Annotated[str | None, typer.Option(help="A genome or reference, with its traits.")] = None,
    source: Annotated[str | None, typer.Option(help="A source, as its name or as kind:name.")] = None,
    run: Annotated[str | None, typer.Option(help="A run.")] = None,
    snapshot: Annotated[str | None, typer.Option(help="An old snapshot or release, for `gc` to delete.")] = None,
) -> None:
    """Remove a genome, a source or a run. Earlier snapshots keep it."""
    open_warehouse(context).remove(genome=genome, source=source, run=run, snapshot=snapshot)


@app.command()
def rename(
    context: typer.Context,
    subgroup: Annotated[str, typer.Argument(help="The subgroup, such as S1.")],
    name: Annotated[str, typer.Argument(help="Its new name; or its present one, to describe it only.")],
    description: Annotated[str | None, typer.Option(help="What it is, in words.")] = None,
    run: Annotated[str | None, typer.Option(help="The subgroups run. Default: the current one.")] = None,
) -> None:
    """Give a subgroup a name that it keeps across updates, in every table, figure and export."""
    open_warehouse(context).rename(subgroup, name, description=description, run=run)


@app.command()
def gc(
    context: typer.Context,
    grace_hours: Annotated[float, typer.Option(min=0, help="Keep the snapshots that were current so recently.")] = 24,
) -> None:
    """Merge small files, and delete the snapshots that no release or reader needs."""
    log.info(f"Freed {open_warehouse(context).gc(grace_hours=grace_hours) / 1e6:,.1f} MB")


@app.command()
def check(context: typer.Context, format: Format = "table") -> None:
    """Verify every file's checksum and every table's key, and name what is damaged."""
    faults = open_warehouse(context).check()
    if count := len(faults.rows()):
        faults.print(format)
        raise DataError(f"found {counted(count, 'fault')}")
    log.info("Every checksum and key holds")


@app.command()
def publish(
    context: typer.Context,
    root: Annotated[Path | None, typer.Option(help="Where clients see the folder. Later commits keep to it.")] = None,
) -> None:
    """Rewrite the catalog for plain DuckDB clients, after a move or for a container."""
    open_warehouse(context).publish(root)
