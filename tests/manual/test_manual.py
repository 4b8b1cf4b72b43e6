"""The manual is true: its examples run, its links lead somewhere, and its references match the code."""

import logging
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa
from typer.testing import CliRunner

from famhouse import Warehouse
from famhouse.cli.main import app
from famhouse.core.commands import command_files
from famhouse.demo.tour import build
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GENERATED = runpy.run_path(ROOT / "docs" / "generate.py")["PAGES"]


def examples(page):
    """The blocks that run in the demo's folder. Those fenced as `console` need the reader's own files."""
    return re.findall(r"^```(sh|sql)\n(.*?)^```", page.read_text(), flags=re.M | re.S)


@pytest.fixture(scope="module")
def _demo(tmp_path_factory):
    return build(tmp_path_factory.mktemp("demo"))[0].path.parent


@pytest.fixture
def demo(_demo, tmp_path):
    """A private copy of the demo's folder, which holds `files` and `warehouse`."""
    return shutil.copytree(_demo, tmp_path, symlinks=True, dirs_exist_ok=True)


def run_line(line):
    """A plain command runs in this process, since starting Python takes longer than most of them."""
    words = shlex.split(line, comments=True)
    if words[0] == "famhouse" and not {">", "|", "<", "&&"} & {*words}:
        done = CliRunner().invoke(app, words[1:], catch_exceptions=False)
        assert done.exit_code == 0, f"{line}\n{done.output}"
    else:
        ran = subprocess.run(["bash", "-ec", line], capture_output=True, text=True)
        assert ran.returncode == 0, f"{line}\n{ran.stderr}"


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, demo, monkeypatch, caplog):
    warehouse = Warehouse(demo / "warehouse")
    warehouse.publish()
    # The command line sets the level, and this puts it back.
    caplog.set_level(logging.NOTSET, "famhouse")
    monkeypatch.chdir(demo)
    monkeypatch.setenv("FAMHOUSE_WAREHOUSE", str(warehouse.path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for language, code in examples(page):
        if language == "sql":
            assert warehouse.sql(code).rows(), f"no rows from\n{code}"
        else:
            for line in filter(str.strip, code.replace("\\\n", " ").splitlines()):
                run_line(line)
    assert warehouse.check().rows() == []


@pytest.mark.parametrize("page", ["python.md", "querying.md"])
def test_python_examples_run(page, demo, monkeypatch):
    monkeypatch.chdir(demo)
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), flags=re.M | re.S)
    names = {}
    exec("\n".join(blocks), names)
    assert len(names["unknown" if page == "python.md" else "families"])


def test_a_client_reads_the_folder_where_it_was_published_for(demo):
    (uri,) = re.findall(r"^duckdb://.*", (ROOT / "docs" / "querying.md").read_text(), flags=re.M)
    Warehouse(demo / "warehouse").publish(demo / "mounted")
    (demo / "warehouse").rename(demo / "mounted")
    engine = sa.create_engine(uri.replace("/data/warehouse", str(demo / "mounted")), poolclass=sa.NullPool)
    with engine.connect() as connection:
        assert connection.scalar(sa.text("select count(*) from genome_summary")) == 12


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
