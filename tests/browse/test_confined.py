"""The SQL box's guards, on a warehouse and files of the test's own."""

import shutil

import pytest

from famhouse import DataError, FamhouseError, Warehouse
from tests.support import write


def ask(warehouse, query, **limits):
    result, is_whole = warehouse.confined_sql(query, **limits)
    return result.rows(), is_whole


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("select * from protein_summary where gene = 'recA'; -- the end", 2),
        ("describe traits", 3),
        ("with recursive n as (select 1 as i union select i + 1 from n where i < 4) from n, unnest([1, 2])", 8),
        ("pivot clusters on genome in ('a', 'b') using count(*) group by cluster", 4),
        ("from genomes where false", 0),
    ],
)
def test_queries_are_answered(small, query, count):
    rows, is_whole = ask(small, query)
    assert (len(rows), is_whole) == (count, True)


def test_a_folder_with_an_odd_name(small, tmp_path):
    moved = Warehouse(shutil.copytree(small.path, tmp_path / "it's [odd]", symlinks=True))
    assert len(ask(moved, "from proteins")[0]) == 10


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("copy (select 1) to '{data}'", "only a SELECT"),
        ("with x as (copy (select 1) to '{data}' (use_tmp_file false)) select 1", "only a SELECT"),
        ("describe from (with x as (copy (select 1) to '{new}') select 1)", "only a SELECT"),
        ("from query('with x as (copy (select 1) to ''{data}'') select 1')", r"query\(\) is not allowed"),
        ("select 1; copy (select 1) to '{new}'", "one statement"),
        ("attach '{new}'", "only a SELECT"),
        ("set enable_external_access = true", "only a SELECT"),
        ("from read_text('{outside}')", r"read_text\(\) is not allowed"),
        ("from glob('{folder}/*')", r"glob\(\) is not allowed"),
        ("from '{outside}'", "Permission Error"),
        ("from '{folder}/warehouse/data/../../outside.csv'", "Permission Error"),
        ("", "empty"),
        ("select nothing from genomes", '"nothing" not found'),
    ],
)
def test_nothing_is_written_or_read_outside(small, tmp_path, query, message):
    warehouse = Warehouse(shutil.copytree(small.path, tmp_path / "warehouse", symlinks=True))
    outside = write(tmp_path / "outside.csv", "word\nprivate\n")
    data, before = next(warehouse.path.glob("data/traits/*")), contents(tmp_path)
    with pytest.raises(FamhouseError, match=message):
        ask(warehouse, query.format(data=data, outside=outside, folder=tmp_path, new=tmp_path / "new"))
    assert contents(tmp_path) == before


def test_rows_are_limited(small):
    rows, is_whole = ask(small, "from range(1000000000000)", rows=10)
    assert (len(rows), is_whole) == (10, False)
    assert ask(small, "from range(10)", rows=10)[1]


@pytest.mark.parametrize(
    ("query", "limits", "message"),
    [
        ("select sum(hash(range)) from range(1000000000000000)", {"seconds": 1}, "stopped after 1 s"),
        ("select list(range) from range(1000000000)", {"memory": 256 << 20}, "(?i)memory"),
        ("select len(repeat('x', 3000000000 + range)) from range(2)", {"memory": 256 << 20}, "(?i)memory|alloc"),
        ("select repeat('x', 10000) from range(1000)", {"size": 1 << 20}, "larger than 1 MB"),
    ],
)
def test_time_memory_and_size_are_limited(small, query, limits, message):
    with pytest.raises(DataError, match=message):
        ask(small, query, **limits)
