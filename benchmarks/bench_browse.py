"""The dashboard in a browser, among 32 and 1,000 genomes; and the summaries and exports of the 32 prokaryotes."""

import re
import shutil
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from benchmarks.harness import Figure, famhouse, prokaryotes
from benchmarks.isolates import FOCUS, isolates
from famhouse import Warehouse

PROTEIN = "sim1_0003"
BROWSER = ["--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update"]
DRAWN = """document.querySelector('h1') && document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-testid=stSkeleton]')
    && [...document.querySelectorAll('[data-testid=stVegaLiteChart]')].every(chart => chart.querySelector('.marks'))"""
QUESTION = """
    select protein, description, score, families, predicted_functions
    from trait_scores join protein_summary using (genome, protein)
    where genome = 'ecoli' and trait = 'flagellum' and is_uncharacterised and p_value <= 0.05
"""


def views(warehouse):
    """The address of each page, and of each of its tabs that reads more with more genomes."""
    ((cluster,),) = warehouse.sql("select cluster from clusters where protein = $name", name=PROTEIN).rows()
    pages = [
        ("overview", {}, ["Species tree", "Core and accessory"]),
        ("search", {"q": "fam100A"}, []),
        ("protein", {"protein": PROTEIN}, ["Function", "Orthologues", "Neighbourhood", "Relatives", "Profile"]),
        ("genome", {}, []),
        ("genome", {"genome": FOCUS}, ["Proteins", "Unique", "Similar genomes", "Paralogues", "Missing"]),
        ("cluster", {}, []),
        ("cluster", {"cluster": cluster}, ["Proteins", "Genomes", "Gene tree", "Alignment", "Domains"]),
        ("family", {}, []),
        ("family", {"family": "fam8"}, ["Domains", "Genomes", "Architectures"]),
        ("trait", {"trait": "motile"}, ["What follows it", "Enrichment"]),
        ("hierarchy", {"hierarchy": "subgroups-aminotransferases"}, []),
        ("diff", {}, []),
        ("reports", {"command": "query core-clusters"}, []),
        ("sql", {"q": f"from protein_summary where protein = '{PROTEIN}'"}, []),
    ]
    for page, subject, tabs in pages:
        for tab in tabs or [None]:
            name = (
                f"all of {page}" if page in ("genome", "cluster", "family") and not subject else page
            ) + f"/{tab}" * bool(tab)
            yield name, f"{page}?{urlencode(subject | ({'tab': tab} if tab else {}))}".removeprefix("overview")


@contextmanager
def served(path):
    """A server's address, once it has summed the warehouse up, and the seconds that that took."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "famhouse", "-w", path, "dashboard", "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = next(filter(None, (re.match(r"Summed up .* in (\S+) s", line) for line in server.stderr)))
            yield f"http://127.0.0.1:{port}", float(found[1])
        finally:
            server.terminate()


def first_visits(path):
    """The seconds from following a link until all is drawn, for a page that the server has not drawn before."""
    seconds = {}
    with served(path) as (address, summing_up), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(300_000)
        # The first visit fills the browser's cache of scripts.
        for name, view in [(None, "reports?command=plot+diversity"), *views(Warehouse(path))]:
            started = time.perf_counter()
            page.goto(f"{address}/{view}")
            page.wait_for_function(DRAWN, polling=50)
            seconds[name] = time.perf_counter() - started
            # There is no run of GO or of `discover`.
            messages = page.locator(".fh-error, .fh-info, [data-testid=stException]")
            if messages.filter(has_not_text=re.compile("run (go|discover)")).count():
                raise RuntimeError(f"{view} failed")
    del seconds[None]
    return seconds, summing_up


def bench_pages(folder):
    (few, few_start), (many, many_start) = (first_visits(isolates(folder, count)) for count in (32, 1000))
    print(*(f"{name}: {few[name]:.2f} s, {many[name]:.2f} s" for name in few), sep="\n", file=sys.stderr)
    ratios = {name: many[name] / few[name] for name in few}
    for what, seconds in (("32", few), ("1,000", many)):
        slowest = max(seconds, key=seconds.get)
        detail = f"of {len(seconds)}, in Chromium; the slowest is {slowest}, {seconds[slowest]:.1f} s"
        yield Figure(
            f"A dashboard page among {what} simulated isolates, the median",
            statistics.median(seconds.values()),
            "s",
            detail=detail,
        )
    over = [f"{name} {ratio:.1f}" for name, ratio in sorted(ratios.items(), key=lambda pair: -pair[1]) if ratio > 2]
    detail = f"the median is {statistics.median(ratios.values()):.1f}; over 2: {', '.join(over) or 'none'}"
    yield Figure(
        "The worst page among 1,000, against 32", max(ratios.values()), "x the time", 2, at_most=True, detail=detail
    )
    yield Figure("Summing 1,000 up, once, as the server starts", many_start, "s", detail=f"32: {few_start} s")


def bench_summaries(folder):
    path = prokaryotes(folder)
    warehouse = Warehouse(path)
    warehouse.run("profiles", focus="ecoli")
    ((protein,),) = warehouse.sql("select protein from proteins where genome = 'ecoli' and gene = 'fliC'").rows()
    question = famhouse(path, "sql", QUESTION, repeat=3)
    yield Figure("Uncharacterised E. coli proteins that follow the flagellum, by `sql`", question.seconds, "s")
    lookup = famhouse(path, "sql", f"from protein_summary where protein = '{protein}'", repeat=3)
    yield Figure("One row of `protein_summary`, by `sql`", lookup.seconds, "s")


def bench_exports(folder):
    path = prokaryotes(folder)
    for what, arguments in {
        "`export fasta`, every protein": ["fasta", "-o", folder / "all.faa"],
        "`export table protein_summary` as CSV": ["table", "protein_summary", "-o", folder / "summary.csv"],
        "`export duckdb`": ["duckdb", "-o", folder / "all.duckdb"],
    }.items():
        cost = famhouse(path, "export", *arguments, repeat=2)
        yield Figure(
            what, cost.seconds, "s", detail=f"{arguments[-1].stat().st_size / 1e6:.0f} MB; {cost.memory:.2f} GB"
        )
