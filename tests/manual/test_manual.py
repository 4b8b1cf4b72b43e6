"""The manual is true: its examples run, its links lead somewhere, and its references match the code."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from famhouse import Warehouse
from famhouse.core.commands import command_files
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GENERATED = runpy.run_path(ROOT / "docs" / "generate.py")["PAGES"]


def examples(page):
    """The blocks that run in the demo's folder. Those fenced as `console` need the reader's own files."""
    return re.findall(r"^```(sh|sql)\n(.*?)^```", page.read_text(), flags=re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, demo):
    warehouse = Warehouse(demo / "warehouse")
    warehouse.publish()
    environment = os.environ | {
        "FAMHOUSE_WAREHOUSE": str(warehouse.path),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    for language, code in examples(page):
        if language == "sql":
            assert warehouse.sql(code).arrow().num_columns
        else:
            done = subprocess.run(["bash", "-ec", code], cwd=demo, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"
    assert warehouse.check().rows() == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), flags=re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []


@pytest.mark.parametrize("name", GENERATED)
def test_the_references_are_those_of_the_code(name):
    assert (ROOT / "docs" / name).read_text() == GENERATED[name](), "run `make docs`"


def test_every_command_is_in_the_reference_with_its_help():
    reference = (ROOT / "docs" / "commands.md").read_text()
    for verb in ("load", "run", "evaluate", "query", "plot", "export"):
        for name in command_files(verb):
            # A dataclass without a docstring gets its signature as one.
            assert re.search(rf"^### {verb} {name}\n\n(?!\w+\()\S.* ", reference, flags=re.M), f"{verb} {name}"
