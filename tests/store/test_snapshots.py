"""Readers, writers and clean-up on one warehouse."""

import json
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from famhouse import DataError, UsageError, Warehouse
from famhouse.schema import version
from famhouse.schema.views import public_views
from tests.support import column, value, write

COUNT = "select count(*) from proteins"


def proteome(folder, name, *sequences):
    return write(folder / f"{name}.faa", "".join(f">{name}_{i}\n{s}\n" for i, s in enumerate(sequences)))


def plain_count(path):
    """What a client in another process and folder sees."""
    code = f"import duckdb, sys; print(duckdb.connect(sys.argv[1], read_only=True).execute({COUNT!r}).fetchone()[0])"
    return int(subprocess.check_output([sys.executable, "-c", code, path / "warehouse.duckdb"], cwd="/"))


def test_readers_do_not_wait_for_the_writer_and_keep_their_snapshot(warehouse, tmp_path):
    warehouse.load("proteome", proteome(tmp_path, "a", "MKWL", "MDEF"))
    with warehouse.folder.lock():
        assert plain_count(warehouse.path) == value(warehouse, COUNT) == 2
    earlier = warehouse.sql(COUNT)
    warehouse.load("proteome", proteome(tmp_path, "b", "MHHW"))
    warehouse.gc(grace_hours=0)
    assert earlier.rows() == [(2,)]
    assert plain_count(warehouse.path) == 3


def test_writers_at_once_all_land(warehouse, tmp_path, famhouse):
    files = [proteome(tmp_path, f"g{i}", "MKWL", "MDE" + "F" * i) for i in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda file: famhouse("load", "proteome", file), files))
    assert value(warehouse, COUNT) == 8
    assert warehouse.check().rows() == []


@pytest.mark.parametrize("limit", [0, 700, 20_000, 200_000])
def test_a_write_that_fails_part_way_loses_nothing(warehouse, tmp_path, famhouse, limit):
    """A limit on the size of files stands in for a full disk: it stops the data, or else the catalog."""
    warehouse.load("proteome", proteome(tmp_path, "a", "MKWL"))
    before = set(warehouse.path.glob("[cd]*/*/*"))
    file = proteome(tmp_path, "b", "MDEF")
    done = famhouse(
        "load", "proteome", file, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert "too large" in done.stderr or "temporary directory" in done.stderr
    assert set(warehouse.path.glob("[cd]*/*/*")) == before
    assert plain_count(warehouse.path) == 1
    warehouse.load("proteome", file)
    assert plain_count(warehouse.path) == 2


def test_a_failed_first_load_leaves_no_folder(warehouse, tmp_path):
    with pytest.raises(DataError, match="empty"):
        warehouse.load("proteome", write(tmp_path / "empty.faa", ""))
    assert not warehouse.path.exists()


def test_a_folder_of_the_users_own_is_not_taken_over(tmp_path):
    write(tmp_path / "data" / "results" / "mine.parquet", "precious")
    with pytest.raises(UsageError, match="is not a warehouse"):
        Warehouse(tmp_path).load("proteome", proteome(tmp_path, "a", "MKWL"))


@pytest.mark.parametrize("name", ["it's [a] *copy*?", "genome=x", "$cash {}"])
def test_any_folder_name_will_do(tmp_path, name):
    warehouse = Warehouse(tmp_path / name)
    warehouse.load("proteome", proteome(tmp_path, "a", "MKWL"))
    warehouse.load("proteome", proteome(tmp_path, "a", "MKWL", "MDEF"), release="2")
    assert column(warehouse, "select genome from proteins") == ["a", "a"]
    assert plain_count(warehouse.path) == 2


def test_a_copy_opens_unaided_and_publish_serves_plain_clients(warehouse, tmp_path):
    warehouse.load("proteome", proteome(tmp_path, "a", "MKWL"))
    copy = Warehouse(shutil.copytree(warehouse.path, tmp_path / "copy"))
    shutil.rmtree(warehouse.path)
    assert value(copy, COUNT) == 1
    assert "not a link" in copy.check().rows()[0][2]
    copy.publish()
    assert plain_count(copy.path) == 1


def test_a_published_root_is_remembered(warehouse, tmp_path):
    warehouse.load("proteome", proteome(tmp_path, "a", "MKWL"))
    warehouse.publish(tmp_path / "mounted")
    warehouse.load("proteome", proteome(tmp_path, "b", "MDEF"))
    warehouse.path.rename(tmp_path / "mounted")
    assert plain_count(tmp_path / "mounted") == 2


def test_the_catalog_has_every_view_with_its_comments(clustered):
    clustered.publish()
    with duckdb.connect(clustered.path / "warehouse.duckdb", read_only=True) as plain:
        columns = "from duckdb_columns() where schema_name = 'main' and not internal"
        assert {row[0] for row in plain.execute(f"select table_name {columns}").fetchall()} == set(public_views())
        assert plain.execute(f"select table_name, column_name {columns} and comment is null").fetchall() == []


@pytest.mark.program("duckdb")
def test_duckdb_1_reads_every_view(clustered):
    clustered.publish()
    script = "select version();" + "".join(f"select count(*) from (from {name} limit 5);" for name in public_views())
    command = ["duckdb", "-readonly", "-noheader", "-list", "-bail", clustered.path / "warehouse.duckdb", script]
    release, *counts = subprocess.check_output(command, text=True).split()
    assert release.startswith("v1.")
    assert counts == [str(min(5, value(clustered, f"select count(*) from {name}"))) for name in public_views()]


def test_many_loads_do_not_leave_many_files(warehouse, tmp_path):
    for i in range(11):
        warehouse.load("proteome", proteome(tmp_path, f"g{i}", "MKWL", "MDE" + "F" * i))
    warehouse.remove(genome="g3")
    assert len(warehouse.session().manifest.tables["proteins"]) <= 8
    assert warehouse.gc(grace_hours=0) > 0
    assert len(warehouse.session().manifest.tables["proteins"]) == 1
    assert sorted(column(warehouse, "select genome from genomes")) == sorted(f"g{i}" for i in range(11) if i != 3)
    assert warehouse.check().rows() == []


def test_gc_keeps_releases_and_recent_snapshots_until_they_are_given_up(warehouse, tmp_path):
    warehouse.load("proteome", proteome(tmp_path, "a", "MKWL"), release="old")
    warehouse.load("proteome", proteome(tmp_path, "b", "MDEF"))
    warehouse.load("proteome", proteome(tmp_path, "a", "MHHW"), release="new")
    warehouse.gc()
    assert warehouse.folder.snapshots()[:3] == [1, 2, 3]
    warehouse.gc(grace_hours=0)
    assert sorted(column(warehouse, "select sequence from proteins", at="old")) == ["MDEF", "MKWL"]
    with pytest.raises(DataError, match="no snapshot 1"):
        warehouse.sql(COUNT, at=1)
    warehouse.remove(snapshot="a@old")
    warehouse.gc(grace_hours=0)
    assert len(warehouse.folder.snapshots()) == 1
    assert warehouse.check().rows() == []


def test_check_names_what_is_damaged(clustered, famhouse):
    clustered.publish()
    famhouse("check")
    (proteins,), (clusters,) = (list(clustered.path.glob(f"data/{table}/*")) for table in ("proteins", "clusters"))
    proteins.chmod(0o644)
    proteins.write_bytes(proteins.read_bytes().replace(b"PAR1", b"PAR2", 1))
    clusters.unlink()
    faults = {table: (fault, affects) for table, _, fault, affects, _ in clustered.check().rows()}
    assert faults["proteins"][0] == "wrong checksum" and "proteome:sim01" in faults["proteins"][1]
    assert faults["clusters"][0] == "missing"
    assert "2 faults" in famhouse("check", status=1).stderr


def test_check_finds_a_repeated_key(clustered):
    with clustered._changing("a faulty writer") as changes:
        changes.append(changes.stage("traits", clustered.sql("from store.traits limit 1").arrow()))
    assert [row[:3] for row in clustered.check().rows()] == [("traits", "", "1 key repeated or null")]


def test_a_newer_format_is_refused(clustered):
    path = clustered.folder.snapshot_folder(clustered.folder.current()) / "manifest.json"
    path.chmod(0o644)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": version.FORMAT + 1, "novelty": 1}))
    with pytest.raises(DataError, match="written by a newer famhouse"):
        clustered.sql(COUNT)


def test_a_table_that_is_newer_than_the_warehouse_is_empty(clustered):
    path = clustered.folder.snapshot_folder(clustered.folder.current()) / "manifest.json"
    manifest = json.loads(path.read_text())
    del manifest["columns"]["taxa"]
    path.chmod(0o644)
    path.write_text(json.dumps(manifest))
    path.with_name("SHA256SUMS").unlink()
    assert value(clustered, "select count(*) from genomes") == 12


def test_a_migration_applies_once_to_old_files_only(warehouse, tmp_path, monkeypatch):
    warehouse.load("genomes", write(tmp_path / "old.tsv", "genome\tmotile\na\tyes\nb\tno\n"))
    monkeypatch.setattr(version, "FORMAT", version.FORMAT + 1)
    monkeypatch.setitem(
        version.MIGRATIONS, version.FORMAT, {"traits": "select * replace (value || '!' as value) from {}"}
    )
    values = "select value from traits order by genome"
    assert column(warehouse, values) == ["yes!", "no!"]
    warehouse.load("genomes", write(tmp_path / "new.tsv", "genome\tmotile\nb\tmaybe\nc\tno\n"))
    warehouse.gc()
    assert column(warehouse, values) == ["yes!", "maybe", "no"]
    assert column(warehouse, values, at=1) == ["yes!", "no!"]
