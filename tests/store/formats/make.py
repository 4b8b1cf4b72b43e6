"""Saves a small warehouse of the present format, with what its views hold. Run it once for each new format:

python -m tests.store.formats.make

`1-stale.tar.xz` was written by famhouse 0.1.0: three genomes, clustered, then a release of one and `gc`.
"""

import contextlib
import json
import tarfile
import tempfile
from pathlib import Path

from famhouse import Warehouse
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from famhouse.schema.version import FORMAT
from famhouse.schema.views import public_views

HERE = Path(__file__).parent.absolute()


def digest(warehouse, view, columns):
    """The number of a view's rows, and a sum over some of its columns."""
    listed = ", ".join(f'"{name}"' for name in columns)
    summed = f"select count(*), sum((md5_number(row({listed})::varchar) % 1000003)::bigint) from {view}"
    return list(warehouse.sql(summed).rows()[0])


def build():
    files = write_simulation(Design(genomes=6, families=6, split_families=1, modules=1, divergence=0.1), Path("files"))
    warehouse = Warehouse("warehouse")
    warehouse.load("genomes", files.genomes)
    warehouse.publish("/warehouse")
    warehouse.load("proteome", *files.proteomes, release="first")
    files.proteomes[0].write_text(files.proteomes[0].read_text().replace("family 1", "renamed"))
    warehouse.load("proteome", files.proteomes[0], release="second")
    for kind in ("ontology", "annotations"):
        warehouse.load(kind, getattr(files, kind))
    warehouse.load("hierarchy", files.library, files.classification, name="domains")
    warehouse.run("search", engine="phmmer")
    warehouse.run("discover")
    warehouse.run("families", hierarchy="domains")
    warehouse.run("profiles")
    warehouse.run("go")
    warehouse.run("subgroups", cluster="C000001", method="automata")
    warehouse.gc(grace_hours=0)
    return warehouse


def main():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        warehouse, held = build(), {}
        for view in public_views():
            columns = warehouse.sql(f"from {view} limit 0").arrow().column_names
            held[view] = [columns, digest(warehouse, view, columns)]
        Path("views.json").write_text(json.dumps(held))
        with tarfile.open(HERE / f"{FORMAT}.tar.xz", "w:xz") as archive:
            archive.add("warehouse")
            archive.add("views.json")


if __name__ == "__main__":
    main()
