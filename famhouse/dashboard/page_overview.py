"""What the warehouse holds, which runs are stale, and what has yet to be run."""

from famhouse.core.sql import Sql
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import facts, figure, note, section, table, title

NEXT_STEPS = {
    "clusters": "`famhouse run orthogroups` groups the proteins of all genomes.",
    "families": "`famhouse run families --hierarchy NAME` finds domains, from a hierarchy that you have loaded.",
    "profiles": "`famhouse run profiles --focus GENOME` finds the proteins that evolve together or follow a trait.",
    "go": "`famhouse run go` predicts functions, from GO and annotations that you have loaded.",
    "discover": "`famhouse run discover` splits clusters into subfamilies, with their signature residues.",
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
    facts(reader.row(Sql.beside(__file__, "totals")))
    if reader.runs("clusters"):
        figure(reader, "genome-content")
    with section("Runs", "Every page shows the current runs. A run is stale once something that it read has changed."):
        table(reader, "runs", reader.sql(_RUNS), "Nothing has been run yet.")
        if steps := [step for analysis, step in NEXT_STEPS.items() if not reader.runs(analysis)]:
            note("\n".join(["Not run yet:", *steps]))
    with section("Sources"):
        table(reader, "sources", reader.sql(_SOURCES))
    with section("Problems in loaded files", "The view `load_problems` has each case, with its file and line."):
        table(reader, "problems", reader.sql(_PROBLEMS))
