"""The manual's Python runs, and its recipe for a BI tool works."""

import re

import pytest
import sqlalchemy as sa

from famhouse import Warehouse
from tests.support import ROOT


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
