"""Fixtures for all tests. Those marked `shared` or `program` skip where they cannot run, except in CI."""

import os
import shutil
import subprocess
import sys

import pytest

from famhouse import Warehouse
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from tests.support import SHARED


def pytest_runtest_setup(item):
    lacking = [name for mark in item.iter_markers("program") for name in mark.args if not shutil.which(name)]
    if item.get_closest_marker("shared") and not SHARED.is_dir():
        lacking.append(str(SHARED))
    if lacking:
        give_up = pytest.fail if os.environ.get("FAMHOUSE_TEST_ALL") else pytest.skip
        give_up(f"needs {', '.join(lacking)}")


@pytest.fixture
def warehouse(tmp_path):
    """A warehouse with nothing in it."""
    return Warehouse(tmp_path / "warehouse")


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    """The files of twelve small simulated genomes."""
    return write_simulation(Design(), tmp_path_factory.mktemp("simulated"))


@pytest.fixture(scope="session")
def _clustered(simulated, tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("clustered") / "warehouse")
    warehouse.load("proteome", *simulated.proteomes)
    warehouse.load("genomes", simulated.genomes)
    warehouse.run("clusters")
    return warehouse


@pytest.fixture
def clustered(_clustered, tmp_path):
    """A private copy of a warehouse of the simulated genomes, searched and clustered."""
    return Warehouse(shutil.copytree(_clustered.path, tmp_path / "warehouse", symlinks=True))


@pytest.fixture(scope="session")
def analysed(_clustered, simulated, tmp_path_factory):
    """The simulated genomes with every analysis run. All tests share it, so none may change it."""
    path = tmp_path_factory.mktemp("analysed") / "warehouse"
    warehouse = Warehouse(shutil.copytree(_clustered.path, path, symlinks=True))
    warehouse.load("ontology", simulated.ontology)
    warehouse.load("annotations", simulated.annotations)
    warehouse.load("hierarchy", simulated.classification, simulated.library, name="domains")
    warehouse.run("families", hierarchy="domains")
    warehouse.run("profiles", focus="sim01")
    warehouse.run("go")
    warehouse.run("discover")
    return warehouse


@pytest.fixture
def famhouse(tmp_path):
    """Runs the command line in the test's folder, where `warehouse` and `clustered` are the default warehouse."""

    def call(*arguments, status=0, **options):
        environment = {name: value for name, value in os.environ.items() if name != "FAMHOUSE_WAREHOUSE"}
        command = [sys.executable, "-m", "famhouse", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return call
