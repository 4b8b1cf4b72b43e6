"""Damage is never hidden, names its remedy, and is repaired by that remedy. Clean-up spares what is not ours."""

import errno
import fcntl
import os
import random
import shutil
import subprocess
from contextlib import suppress

import duckdb
import pytest

from famhouse import DataError, FamhouseError, Warehouse
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from tests.store.test_snapshots import plain_count, proteome
from tests.support import SEEDS, value, write

VIEWS = ("proteins", "annotations", "traits", "hits", "family_assignments")


@pytest.fixture(scope="module")
def _built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    files = write_simulation(Design(genomes=4, families=5, split_families=1, modules=1, divergence=0.1), folder)
    loads = [
        *(("proteome", [file], {}) for file in files.proteomes),
        *((kind, [getattr(files, kind)], {}) for kind in ("genomes", "annotations")),
        ("hierarchy", [files.library, files.classification], {"name": "domains"}),
    ]
    warehouse = Warehouse(folder / "warehouse")
    for kind, given, options in loads:
        warehouse.load(kind, *given, **options)
    warehouse.run("families", hierarchy="domains")
    warehouse.run("clusters")
    warehouse.run("clusters", inflation=3)
    return warehouse, loads, contents(warehouse)


@pytest.fixture
def built(_built, tmp_path):
    copy = Warehouse(shutil.copytree(_built[0].path, tmp_path / "warehouse", symlinks=True))
    copy.publish()
    return copy


def contents(warehouse):
    groups = "select list(protein order by protein) from clusters where run = 'clusters' group by cluster order by 1"
    return [warehouse.sql(query).rows() for query in (groups, *(f"from {view} order by all" for view in VIEWS))]


def file_of(warehouse, table):
    path = warehouse.path / warehouse.session().manifest.tables[table][0].path
    path.chmod(0o644)
    return path


def flip(path, chance):
    data = bytearray(path.read_bytes())
    data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    path.chmod(0o644)
    path.write_bytes(data)


def is_reported(warehouse, path):
    try:
        return any(path.parent.name in row[1] for row in warehouse.check().rows())
    except DataError as error:
        return str(path.parent) in str(error)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("table", ["proteins", "runs", "clusters", "manifest.json", "warehouse.duckdb", "any"])
def test_a_flipped_bit_is_reported_after_any_command(built, _built, tmp_path, table, seed):
    chance = random.Random(f"{table} {seed}")
    table = (
        chance.choice(sorted(key for key, files in built.session().manifest.tables.items() if files))
        if table == "any"
        else table
    )
    path = built.folder.snapshot_folder(built.folder.current()) / table if "." in table else file_of(built, table)
    flip(path, chance)
    # Enough genomes for a commit to merge their files.
    more = [proteome(tmp_path, f"g{i}", "MKWLEDHRTYPQ" + "F" * i) for i in range(5 if table == "proteins" else 1)]
    commands = [*(lambda file=file: built.load("proteome", file) for file in more), built.update, built.gc]
    chance.shuffle(commands)
    for command in commands:
        with suppress(FamhouseError, duckdb.Error):
            command()
    assert is_reported(built, path)
    with suppress(FamhouseError, duckdb.Error):
        built.gc(grace_hours=0)
    # Only the catalog is made afresh from other files, so only its fault may go with its snapshot.
    assert is_reported(built, path) or table == "warehouse.duckdb"


@pytest.mark.parametrize("table", ["clusters", "family_domains", "searched_hits", "links", "runs"])
def test_update_repairs_what_was_computed(built, _built, table):
    built.gc(grace_hours=0) if table != "runs" else built.run("clusters")
    file_of(built, table).write_bytes(b"PAR1")
    with pytest.raises(DataError, match=r"damaged \(wrong size\).*`famhouse update`"):
        built.sql(f"from store.{table}").rows()
    built.update()
    assert contents(built) == _built[2]
    assert built.update() == {}
    built.gc(grace_hours=0)
    assert built.check().rows() == []


@pytest.mark.parametrize(("table", "is_merged"), [("proteins", True), ("sequences", True), ("annotations", False)])
def test_loading_again_repairs_what_was_loaded(built, _built, tmp_path, table, is_merged):
    if is_merged:
        built.gc(grace_hours=0)
    file_of(built, table).unlink()
    for command in (built.update, built.status, built.gc, lambda: contents(built)):
        with pytest.raises(DataError, match=r"damaged \(missing\).* load .* again"):
            command()
    for kind, given, options in _built[1][:4] if is_merged else _built[1][5:6]:
        built.load(kind, *given, **options)
    built.update()
    assert contents(built) == _built[2]
    if is_merged:
        built.gc(grace_hours=0)
    assert built.check().rows() == []


def test_other_content_does_not_pass_for_a_repair(built, tmp_path):
    file_of(built, "traits").unlink()
    with pytest.raises(DataError, match="damaged"):
        built.load("genomes", write(tmp_path / "more.tsv", "genome\tsize\nsim1\t3\n"))


def test_gc_spares_the_users_own_files(built):
    names = ["data/mine/a.parquet", "data/proteins/export.parquet", "catalog/2024/notes.txt", "work/shards/todo"]
    for name in names:
        os.utime(write(built.path / name, "precious"), (0, 0))
    built.gc(grace_hours=0)
    assert [(built.path / name).read_text() for name in names] == ["precious"] * 4


def test_gc_locks_as_nfs_requires(built, monkeypatch):
    def flock(file, operation, real=fcntl.flock):
        if operation & fcntl.LOCK_EX and fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(errno.EBADF, "Bad file descriptor")
        real(file, operation)

    monkeypatch.setattr(fcntl, "flock", flock)
    write(built.path / "work/scratch-dead/held", "")
    built.gc(grace_hours=0)
    assert len(built.folder.snapshots()) == 1 and not (built.path / "work/scratch-dead").exists()


def test_a_backup_reads_its_own_files(warehouse, tmp_path):
    warehouse.load("proteome", proteome(tmp_path, "a", "MKWL"))
    backup = Warehouse(shutil.copytree(warehouse.path, tmp_path / "back[up]", symlinks=True))
    shutil.rmtree(warehouse.path)
    assert plain_count(backup.path) == 1
    assert [row[2:] for row in backup.check().rows()] == [
        (f"written for {warehouse.path}", "plain DuckDB clients that attach it", "use `famhouse publish`")
    ]
    backup.publish()
    assert backup.check().rows() == []


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("cannot mount a tmpfs here")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_loses_nothing(small_disk, simulated):
    """Each command is tried with more and more room, so that it fails at one write after another."""
    warehouse, filler, failures = Warehouse(small_disk / "warehouse"), small_disk / "filler", 0
    warehouse.load("proteome", simulated.proteomes[0])
    for command in (
        lambda: warehouse.load("proteome", simulated.proteomes[1]),
        lambda: warehouse.run("clusters"),
        warehouse.gc,
    ):
        for room in (0, 8 << 10, 40 << 10, 300 << 10, None):
            if room is not None:
                filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
            try:
                command()
            except (OSError, DataError, duckdb.IOException):
                failures += 1
                assert room is not None
            assert warehouse.check().rows() == []
            filler.unlink(missing_ok=True)
    assert failures >= 9
    assert value(warehouse, "select count(*) from clusters") == plain_count(warehouse.path)
