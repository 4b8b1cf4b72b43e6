"""The dashboard's pages, the summaries and the exports, on the 32 prokaryotes."""

import logging
import time

import streamlit as st
from streamlit.testing.v1 import AppTest

from benchmarks.harness import DATA, Figure, famhouse, prokaryotes
from famhouse import Warehouse
from famhouse.demo.tour import ENZYMES

SCRIPT = "from famhouse import Warehouse\nfrom famhouse.dashboard.app import show\nshow({!r}, Warehouse({!r}))"
QUESTION = """
    select protein, description, score, families, predicted_functions
    from trait_scores join protein_summary using (genome, protein)
    where genome = 'ecoli' and trait = 'flagellum' and is_uncharacterised and p_value <= 0.05
"""


def seconds_to_draw(path, page, parameters):
    """With the libraries imported, as in a running server, and nothing cached."""
    times = []
    for _ in range(2):
        st.cache_resource.clear()
        app = AppTest.from_string(SCRIPT.format(page, str(path)), default_timeout=120)
        app.query_params.update(parameters)
        started = time.perf_counter()
        app.run()
        times.append(time.perf_counter() - started)
        if app.exception or any("fh-note fh-error" in element.proto.body for element in app.get("html")):
            raise RuntimeError(f"the page {page} failed")
    return min(times)


def bench_pages(folder):
    # AppTest warns that it is not a server.
    logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True
    path = prokaryotes(folder)
    warehouse = Warehouse(path)
    warehouse.run("profiles", focus="ecoli")
    warehouse.load("alignment", ENZYMES / "alignment.afa.xz", name="aminotransferases", tree=ENZYMES / "tree.nwk")
    hierarchy = warehouse.run("subgroups", alignment="aminotransferases")
    warehouse.run("llr", hierarchy=hierarchy)
    ((protein, cluster),) = warehouse.sql(
        "select protein, cluster from protein_summary where genome = 'ecoli' and gene = 'fliC'"
    ).rows()
    question = famhouse(path, "sql", QUESTION, repeat=3)
    yield Figure("Uncharacterised E. coli proteins that follow the flagellum, by `sql`", question.seconds, "s")
    lookup = famhouse(path, "sql", f"from protein_summary where protein = '{protein}'", repeat=3)
    yield Figure("One row of `protein_summary`, by `sql`", lookup.seconds, "s")

    def timed_pages(pages):
        for what, (page, parameters) in pages.items():
            yield Figure(f"Dashboard: {what}", seconds_to_draw(path, page, parameters), "s")

    yield from timed_pages(
        {
            "overview": ("overview", {}),
            "search": ("search", {"q": "flagellar protein"}),
            "a protein": ("protein", {"genome": "ecoli", "protein": protein}),
            "a protein's profile": ("protein", {"genome": "ecoli", "protein": protein, "tab": "Profile"}),
            "all genomes": ("genome", {}),
            "a genome": ("genome", {"genome": "ecoli"}),
            "all clusters": ("cluster", {}),
            "a cluster": ("cluster", {"cluster": cluster}),
            "a trait": ("trait", {"trait": "flagellum"}),
            "a hierarchy": ("hierarchy", {"hierarchy": hierarchy}),
            "a named query": ("reports", {"command": "query core-clusters"}),
            "the SQL box": ("sql", {"q": QUESTION}),
        }
    )
    warehouse.run("families", hierarchy=hierarchy, genomes=["helicobacter", "aerococcus"])
    warehouse.load("proteome", DATA / "genomes/releases/ecoli_uniprot_later.faa.gz", genome="ecoli", release="later")
    ((family,),) = warehouse.sql("select min(family) from family_summary").rows()
    yield from timed_pages({"a family": ("family", {"family": family}), "a release's changes": ("diff", {})})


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
