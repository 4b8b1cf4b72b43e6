"""`Warehouse.engine`."""

import pandas as pd
import sqlalchemy as sa

from famhouse import Warehouse
from famhouse.schema.views import public_views, view
from tests.support import write

GENOMES = sa.text("select genome from genomes order by 1")


def test_reflects_the_views_with_their_comments(small):
    engine = small.engine()
    assert set(sa.inspect(engine).get_view_names()) == set(public_views())
    summary = sa.Table("protein_summary", sa.MetaData(), autoload_with=engine)
    assert summary.comment == view("protein_summary").comment
    assert all(column.comment for column in summary.columns)
    query = sa.select(summary.c.protein).where(summary.c.gene == "recA").order_by(summary.c.protein)
    assert pd.read_sql(query, engine).protein.tolist() == ["a1", "b1"]


def test_a_new_connection_sees_a_new_snapshot_and_an_open_one_keeps_its_own(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "a.faa", ">p\nMKLEEW\n"))
    engine = warehouse.engine()
    with engine.connect() as old:
        warehouse.load("proteome", write(tmp_path / "b.faa", ">q\nMKLEEF\n"))
        with engine.connect() as new:
            assert new.scalars(GENOMES).all() == ["a", "b"]
        warehouse.gc(grace_hours=0)
        assert old.scalars(GENOMES).all() == ["a"]


def test_a_moved_warehouse_that_was_published_for_another_root(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "a.faa", ">p\nMKLEEW\n"))
    warehouse.publish(tmp_path / "container")
    with Warehouse(warehouse.path.rename(tmp_path / "moved")).engine().connect() as connection:
        assert connection.scalars(GENOMES).all() == ["a"]
