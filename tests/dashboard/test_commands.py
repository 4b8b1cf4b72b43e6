"""Every command line that a page shows runs as it is, from any folder."""

import logging
import shlex

import pytest
from typer.testing import CliRunner

from famhouse import Warehouse
from famhouse.cli.main import app
from famhouse.core.commands import command_files
from famhouse.dashboard.app import PAGES
from tests.dashboard.visits import commands, every_tab, text, visit
from tests.support import write

SUBJECTS = [
    ("protein", {"protein": "sim03_0001"}),
    ("genome", {"genome": "sim03"}),
    ("cluster", {"cluster": "OG000001"}),
    ("family", {"family": "sf0"}),
    ("trait", {"trait": "motile"}),
    ("hierarchy", {"hierarchy": "domains"}),
]


@pytest.fixture
def run(tmp_path, monkeypatch, caplog):
    # The command line sets the level, and this puts it back.
    caplog.set_level(logging.NOTSET, "famhouse")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")

    def call(line):
        done = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
        assert done.exit_code == 0, f"{line}\n{done.output}"
        return done.stdout

    return call


def suggested(warehouse):
    pages = [*((page, {}) for page in PAGES if page not in ("reports", "diff")), *SUBJECTS]
    shown = (app for page, parameters in pages for app in every_tab(warehouse, page, **parameters))
    return list(dict.fromkeys(line for app in shown for line in commands(app)))


def test_following_the_advice_leads_from_bare_proteomes_to_every_result(simulated, tmp_path, run, monkeypatch):
    warehouse = Warehouse(tmp_path / "a warehouse")
    warehouse.load("proteome", *simulated.proteomes[:5])
    files = {"genomes": simulated.genomes, "hierarchy": simulated.classification}

    def fetch(self, *names, mirror):
        """The services are stood in for by the simulation's files."""
        if "go" in names:
            self.load("ontology", simulated.ontology)
            self.load("annotations", simulated.annotations)
        if "pfam" in names:
            library = Warehouse(tmp_path / "library")
            library.load("hierarchy", simulated.library, simulated.classification, name="domains")
            library.run("family-library", hierarchy="domains")
            library.export("hmms", tmp_path / "pfam.hmm", hierarchy="domains")
            self.load("hmms", tmp_path / "pfam.hmm", name="pfam")

    monkeypatch.setattr(Warehouse, "fetch", fetch)
    done = []
    while fresh := [line for line in suggested(warehouse) if line not in done]:
        for line in fresh:
            run(line.replace(" FILE", f" {files.get(line.split()[-2])}"))
        done += fresh
    verbs = {" ".join(shlex.split(line)[3:5]) for line in done}
    assert {
        f"run {name}" for name in ("orthogroups", "species-tree", "annotate", "families", "go", "profiles")
    } <= verbs
    assert "Not run yet" not in text(visit(warehouse, "overview", tab="Runs"))


def test_the_advice_names_the_loaded_hierarchy_and_the_update(changeable, tmp_path, run):
    changeable.remove(run="go")
    changeable.remove(run="families-domains")
    (line,) = commands(visit(changeable, "family"))
    assert line.endswith("run families --hierarchy domains") and "with_domains" in run(line)
    changeable.load("hierarchy", write(tmp_path / "t.tsv", "member\tpath\nx\ta/b\n"), name="unrelated")
    changeable.load("genomes", write(tmp_path / "g.tsv", "genome\tmotile\nsim05\t\n"))
    update, diff = commands(visit(changeable, "diff"))
    assert "motile" in run(diff) and "redid profiles-sim01" in run(update)


def test_each_report_shows_a_line_that_repeats_it(complete, run, tmp_path):
    for parameters, expected in [
        ({"command": "plot copies", "family": "sf0"}, ""),
        ({"command": "query architectures", "families": "true", "genomes": "sim01, sim02"}, "fam0"),
        ({"command": "query search", "text": "it's -x"}, "matched_by"),
        ({"command": "query compare", "first": "domains", "second": "domains"}, ""),
    ]:
        (line,) = commands(visit(complete, "reports", **parameters))
        assert expected in run(line)
    assert (tmp_path / "elsewhere/copies.svg").read_text().startswith("<svg")
    for query in ("select 'it''s' as \"a b\"", "-- a comment\nselect 'it''s'"):
        (line,) = commands(visit(complete, "sql", q=query))
        assert "it's" in run(line)


def test_what_any_report_says_to_run_does_run(changeable, run, tmp_path):
    """A report's own line is run above, so here only its advice is."""
    names = [f"{verb} {name}" for verb in ("query", "plot") for name in command_files(verb)]
    shown = (line for name in names for line in commands(visit(changeable, "reports", command=name)))
    advice = {line for line in shown if shlex.split(line)[3] not in ("query", "plot")}
    assert len(advice) > 1
    for line in sorted(advice):
        run(line.replace(" CLUSTER", " OG000001"))
