"""What the warehouse holds, how its genomes are related, which runs are stale, and what has yet to be run."""

from functools import partial

from famhouse.dashboard import summaries
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import table
from famhouse.dashboard.widgets import explained, facts, figure, note, quiet, section, tabs, title
from famhouse.lookup import NotRunError

NEXT_STEPS = {
    "clusters": "The same gene across genomes",
    "annotate": "Names, EC numbers and KOs",
    "families": "Domains",
    "go": "GO terms",
    "discover": "Subfamilies, with their signature residues",
}
_RUNS = """
    select run, analysis, case when is_stale then 'stale' when is_current then 'current' else 'superseded' end as state,
        nullif(stale_because, []) as stale_because, finished_at as finished_utc, seconds
    from runs order by is_stale desc, is_current desc, snapshot desc
"""
_PROBLEMS = """
    select source, problem, count(*) as cases, min(detail) as for_example
    from load_problems group by all order by cases desc, source, problem
"""
_SOURCES = """
    select kind, name, release, row_count as rows, loaded_at as loaded_utc
    from sources where kind <> 'genomes' order by load desc, name
"""


def show(reader: Reader) -> None:
    title("Overview", str(reader.warehouse.path))
    facts(summaries.totals(reader))
    pangenome = {"Species tree": partial(_tree, reader), "Core and accessory": partial(_content, reader)}
    record = {"Runs": partial(_runs, reader), "Sources": partial(_sources, reader)}
    tabs(pangenome | record if reader.runs("clusters") else record | pangenome)


def _tree(reader: Reader) -> None:
    reader.needed("clusters")
    with explained():
        if not summaries.has_tree(reader):
            raise NotRunError("the tree needs `famhouse run species-tree`, which takes three genomes or more")
        figure(reader, "presence")
    about = "A genome's share of the others' single-copy core. What it has twice suggests contamination."
    with section("Completeness", about):
        table(reader, "completeness", reader.query("completeness"))


def _content(reader: Reader) -> None:
    reader.needed("clusters")
    figure(reader, "genome-content")
    figure(reader, "pangenome")


def _runs(reader: Reader) -> None:
    quiet("Every page shows the current runs. A run is stale once something that it read has changed.")
    table(reader, "runs", reader.sql(_RUNS), "Nothing has been run yet.")
    steps = [f"{gives}: {reader.how_to_run(name)}" for name, gives in NEXT_STEPS.items() if not reader.runs(name)]
    if steps:
        note("\n".join(["Not run yet", *steps]))


def _sources(reader: Reader) -> None:
    table(reader, "sources", reader.sql(_SOURCES))
    with section("Problems in loaded files", "The view `load_problems` has each case, with its file and line."):
        table(reader, "problems", reader.sql(_PROBLEMS))
