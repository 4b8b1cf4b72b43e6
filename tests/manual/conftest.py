import shutil

import pytest

from famhouse.demo.tour import build


@pytest.fixture(scope="session")
def _demo(tmp_path_factory):
    return build(tmp_path_factory.mktemp("demo"))[0].path.parent


@pytest.fixture
def demo(_demo, tmp_path):
    """A private copy of the demo's folder, which holds `files` and `warehouse`."""
    return shutil.copytree(_demo, tmp_path, symlinks=True, dirs_exist_ok=True)
