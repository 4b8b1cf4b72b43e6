"""SQL from users, and the forms that its rows take."""

import csv
import io
import json

import pyarrow.parquet as pq
import pytest

from famhouse import UsageError
from tests.support import value


def test_parameters_are_bound(clustered):
    nasty = "x'; drop view proteins; --"
    assert value(clustered, "select $text", text=nasty) == nasty
    assert value(clustered, "select count(*) from genomes where genome in $names", names=["sim01", "sim02"]) == 2


@pytest.mark.parametrize(
    "query",
    [
        "select count(*) from genomes;",
        'SELECT count(*) FROM main."Genomes" -- all; of them',
        "create temp table é as from genomes; select count(*) from é; -- done",
        "select count(*) from genomes where '{}' <> '$x'",
    ],
)
def test_sql_as_people_type_it(clustered, tmp_path, query):
    clustered.sql(query).write(tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text().split("\n")[1] == "12"


def test_statements_that_are_not_plain_queries(clustered, tmp_path):
    clustered.sql("copy (from genomes) to $file", file=str(tmp_path / "genomes.csv"))
    assert len((tmp_path / "genomes.csv").read_text().splitlines()) == 13
    assert clustered.sql("pivot (select value from traits) on value").df().to_dict("records") == [{"no": 6, "yes": 6}]
    assert "parquet" in clustered.sql("explain from traits").table().lower()


def test_a_mistyped_view_gets_a_suggestion(clustered):
    with pytest.raises(UsageError, match='Did you mean "(main.)?proteins"'):
        clustered.sql("select * from protiens").rows()


def test_the_catalog_can_be_listed(clustered):
    assert {("proteins",), ("clusters",)} <= set(clustered.sql("show tables").rows())


def test_every_format_has_the_same_rows(clustered, famhouse, tmp_path):
    query = "select genome, proteins from genomes order by 1"
    rows = clustered.sql(query).rows()
    for format, delimiter in (("csv", ","), ("tsv", "\t")):
        _, *read = csv.reader(io.StringIO(famhouse("sql", query, "--format", format).stdout), delimiter=delimiter)
        assert [(genome, int(count)) for genome, count in read] == rows
    assert [tuple(row.values()) for row in json.loads(famhouse("sql", query, "--format", "json").stdout)] == rows
    clustered.export("table", tmp_path / "out.parquet", what=query)
    assert [tuple(row.values()) for row in pq.read_table(tmp_path / "out.parquet").to_pylist()] == rows
    assert list(clustered.sql(query).df().itertuples(index=False)) == rows


def test_text_stays_text_in_a_spreadsheet(clustered, tmp_path):
    formulas, harmless = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|' /C calc'!A0"], ["--MK-L", "-1.5e-3", "007", "a=b"]
    clustered.sql("select unnest($cells) as cell", cells=formulas + harmless).write(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open() as file:
        assert [row["cell"] for row in csv.DictReader(file)] == ["'" + cell for cell in formulas] + harmless


def test_a_failed_export_leaves_the_old_file(clustered, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(UsageError, match="nonsense"):
        clustered.export("table", tmp_path / "out.csv", what="select nonsense from proteins")
    assert (tmp_path / "out.csv").read_text() == "old"
