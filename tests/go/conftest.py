"""Simulated genomes of which every other one is annotated."""

import shutil

import pytest

from famhouse import Warehouse


@pytest.fixture(scope="session")
def _annotated(_clustered, simulated, tmp_path_factory):
    path = shutil.copytree(_clustered.path, tmp_path_factory.mktemp("annotated") / "warehouse", symlinks=True)
    warehouse = Warehouse(path)
    warehouse.load("ontology", simulated.ontology)
    warehouse.load("annotations", simulated.annotations)
    warehouse.run("go")
    return warehouse


@pytest.fixture
def annotated(_annotated, tmp_path):
    """A private copy, with the default run of `run go` done."""
    return Warehouse(shutil.copytree(_annotated.path, tmp_path / "warehouse", symlinks=True))
