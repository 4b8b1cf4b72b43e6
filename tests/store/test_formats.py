"""A warehouse of each released format still opens, whole."""

import json
import tarfile

import pytest

from famhouse import Warehouse
from famhouse.schema.version import FORMAT
from tests.store.formats.make import HERE, digest
from tests.support import value, write


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_an_old_warehouse_opens_and_takes_new_data(format, tmp_path):
    with tarfile.open(HERE / f"{format}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    warehouse = Warehouse(tmp_path / "warehouse")
    for view, (columns, held) in json.loads((tmp_path / "views.json").read_text()).items():
        assert digest(warehouse, view, columns) == held, view
    assert value(warehouse, "select count(*) from proteins where description like '%renamed%'", at="sim1@first") == 0
    searched = "select min(snapshot) from runs where analysis = 'search'"
    snapshot = value(warehouse, searched)
    warehouse.run("search", engine="phmmer")
    assert value(warehouse, searched) == snapshot, "an option that is newer than the run made it run again"
    warehouse.load("proteome", write(tmp_path / "new.faa", ">p\nMKWLEDHRTYPQ\n"))
    warehouse.update()
    assert value(warehouse, "select count(*) from clusters where genome = 'new'") == 1
    assert warehouse.check().rows() == []
