"""A small simulated library, built once."""

import shutil

import pytest

from famhouse import Warehouse
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """The files of six genomes with twelve families in six superfamilies."""
    design = Design(genomes=6, families=12, modules=1, module_size=2, length=100)
    return write_simulation(design, tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="session")
def _assigned(small, tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("assigned") / "warehouse", threads=1)
    warehouse.load("proteome", *small.proteomes)
    warehouse.load("hierarchy", small.library, small.classification, name="domains")
    warehouse.run("families", hierarchy="domains")
    return warehouse


@pytest.fixture
def assigned(_assigned, tmp_path):
    """A private warehouse of those genomes and the hierarchy `domains`, with `families-domains` run."""
    return Warehouse(shutil.copytree(_assigned.path, tmp_path / "warehouse", symlinks=True), threads=1)
