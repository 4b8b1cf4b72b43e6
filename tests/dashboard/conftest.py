import shutil

import pytest

from famhouse import Warehouse
from tests.support import with_positions


@pytest.fixture(scope="session")
def complete(analysed, simulated, tmp_path_factory):
    """Every analysis, and gene positions for two genomes. No test may change it."""
    folder = tmp_path_factory.mktemp("complete")
    warehouse = Warehouse(shutil.copytree(analysed.path, folder / "my warehouse", symlinks=True))
    located = with_positions(*(folder.joinpath(shutil.copy(file, folder)) for file in simulated.proteomes[:2]))
    warehouse.load("proteome", *located, release="located")
    warehouse.run("orthogroups")
    warehouse.run("species-tree")
    warehouse.run("annotate", genomes="sim01")
    warehouse.update()
    return warehouse


@pytest.fixture
def changeable(complete, tmp_path):
    return Warehouse(shutil.copytree(complete.path, tmp_path / "changeable", symlinks=True))
