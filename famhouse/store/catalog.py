"""Writes a snapshot's DuckDB catalog, which plain clients open, and swaps it in."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from famhouse.core.cache import cached
from famhouse.core.sql import identifier, literal
from famhouse.schema.comments import column_comment
from famhouse.schema.declare import declared
from famhouse.schema.views import public_views, view, view_files
from famhouse.store.damage import checksum
from famhouse.store.folder import CATALOG, MANIFEST, SUMS, Folder
from famhouse.store.manifest import DataFile, Manifest, pattern, rows_of
from famhouse.store.output import fsync
from famhouse.store.relations import all_relations, definition
from famhouse.store.session import OFFLINE

# DuckDB 1.x, which BI tools embed, opens only this storage version.
PORTABLE = "storage_version 'v1.0.0'"


def publish(folder: Folder, manifest: Manifest, before: Manifest | None, changed: set[str]) -> None:
    """Make `manifest` the current snapshot. The caller holds the writer lock.

    The catalog starts from that of `before`, if it is given and has the same views.
    """
    target = folder.snapshot_folder(manifest.snapshot)
    # Whatever is there was left by a writer that died before it could swap the link.
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    link = folder.root / f"{CATALOG}.next"
    try:
        # Built elsewhere, since DuckDB cannot write in a folder with `?` in its name.
        with tempfile.TemporaryDirectory() as scratch:
            _write_catalog(Path(scratch, CATALOG), folder, manifest, before, changed)
            shutil.copyfile(Path(scratch, CATALOG), target / CATALOG)
        (target / "manifest.next").write_text(manifest.dumps(), encoding="utf-8")
        sums = f"{checksum(target / 'manifest.next')}  {MANIFEST}\n{checksum(target / CATALOG)}  {CATALOG}\n"
        (target / SUMS).write_text(sums, encoding="utf-8")
        for file in list(target.iterdir()):
            fsync(file)
            file.chmod(0o444)
        (target / "manifest.next").rename(target / MANIFEST)
        for path in (target, target.parent, *folder.root.glob("data")):
            fsync(path)
        link.unlink(missing_ok=True)
        link.symlink_to((target / CATALOG).relative_to(folder.root))
    except BaseException:
        shutil.rmtree(target, ignore_errors=True)
        raise
    link.replace(folder.root / CATALOG)
    fsync(folder.root)


def _write_catalog(path: Path, folder: Folder, manifest: Manifest, before: Manifest | None, changed: set[str]) -> None:
    before = before or Manifest()
    previous = folder.snapshot_folder(before.snapshot) / CATALOG
    definitions = [manifest.columns, [view(name).sql for name in view_files()]]
    manifest.catalog_stamp = hashlib.sha256(repr(definitions).encode()).hexdigest()
    # Binding every view takes far longer than copying a catalog and redefining what changed.
    is_fresh = manifest.catalog_stamp != before.catalog_stamp or not folder.is_intact(before.snapshot, CATALOG)
    if is_fresh:
        basis = repr([manifest.catalog_stamp, declared(), duckdb.__version__]).encode() + Path(__file__).read_bytes()
        path.write_bytes(cached("catalog", basis, lambda: _empty_catalog(path, manifest)))
    else:
        shutil.copyfile(previous, path)
    with _editing(path) as connection:
        for table in manifest.tables if is_fresh else changed:
            connection.execute(_files_macro(table, manifest.tables[table], manifest))
        connection.execute(f"create or replace macro store.root() as {_root(folder, manifest)}")


@contextmanager
def _editing(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    with duckdb.connect(config=OFFLINE | {"threads": 1}) as connection:
        connection.execute(f"attach {literal(path)} as catalog ({PORTABLE}); use catalog; begin")
        yield connection
        # Closing alone can leave a write-ahead log behind on a full disk, and not say so.
        connection.execute("commit; checkpoint catalog; use memory; detach catalog")


def _empty_catalog(path: Path, manifest: Manifest) -> bytes:
    with _editing(path) as connection:
        _create_views(connection, manifest)
    return path.read_bytes()


def _root(folder: Folder, manifest: Manifest) -> str:
    """Where a plain client finds the data: beside the catalog that it opened, so that a copy reads its own files.

    A file's path must be a constant, and the default folder for spilling is the one constant that has the catalog's.
    A client that attaches the catalog, or names another such folder, reads where the warehouse was last written.
    """
    if manifest.root:
        return pattern(Path(manifest.root))
    own = literal(f"/{folder.snapshot_folder(manifest.snapshot).relative_to(folder.root)}/{CATALOG}.tmp")
    spill = "current_setting('temp_directory')"
    beside = rf"regexp_replace(left({spill}, -length({own})), '[*?[]', '[\0]', 'g')"
    return f"case when ends_with({spill}, {own}) then {beside} else {pattern(folder.root)} end"


def _files_macro(table: str, files: list[DataFile], manifest: Manifest) -> str:
    """A stored table is a view of this macro. With a parameter, it can name files that only a client sees."""
    rows = rows_of(Path(), table, files, manifest.columns[table])
    return f"create or replace macro store.files_of_{table}(root) as table {rows}"


def _create_views(connection: duckdb.DuckDBPyConnection, manifest: Manifest) -> None:
    connection.execute("create schema store; create macro store.root() as ''")
    for table in manifest.columns:
        connection.execute(_files_macro(table, [], manifest))
        connection.execute(f"create view store.{table} as select * from store.files_of_{table}(store.root())")
    for name in filter(view_files().__contains__, all_relations(manifest)):
        connection.execute(definition(name))
    for name in public_views():
        comment_on(connection, "view", name)


def comment_on(connection: duckdb.DuckDBPyConnection, kind: str, name: str) -> None:
    """Attach the descriptions of a public view and its columns to the view or table of its name."""
    statements = [f"comment on {kind} {name} is {literal(view(name).comment)}"]
    for column, *_ in connection.execute(f"describe {name}").fetchall():
        if comment := column_comment(name, column):
            statements.append(f"comment on column {name}.{identifier(column)} is {literal(comment)}")
    connection.execute(";".join(statements))
