"""Finds what is damaged in a warehouse."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator

import duckdb
import pyarrow as pa

from famhouse.core.console import counted, progress
from famhouse.core.sql import identifier
from famhouse.errors import DataError
from famhouse.schema.declare import key_columns, owner_column
from famhouse.store.folder import CATALOG, MANIFEST, Folder
from famhouse.store.manifest import DataFile
from famhouse.store.session import Session
from famhouse.store.staging import checksum

Fault = tuple[str, str, str, str]


def faults(folder: Folder, session: Session) -> pa.Table:
    """A row (table, file, fault, affects) for each fault in the kept snapshots' files or the current keys."""
    found = list(_file_faults(folder))
    damaged = {table for table, *_ in found}
    for table, files in session.manifest.tables.items():
        if files and table not in damaged:
            found += _key_faults(session, table, files)
    found += _catalog_faults(folder)
    columns = ["table", "file", "fault", "affects"]
    return pa.table({name: pa.array([fault[i] for fault in found], pa.string()) for i, name in enumerate(columns)})


def _file_faults(folder: Folder) -> Iterator[Fault]:
    files: dict[str, tuple[str, DataFile, int]] = {}
    for snapshot in folder.snapshots():
        try:
            manifest = folder.manifest(snapshot)
        except DataError:
            yield (
                "",
                f"catalog/{folder.snapshot_folder(snapshot).name}/{MANIFEST}",
                "unreadable",
                f"snapshot {snapshot}",
            )
            continue
        for table, listed in manifest.tables.items():
            files |= {path: (table, file, snapshot) for file in listed for path in file.checksums}
    for path, (table, file, snapshot) in progress(files.items(), "Checking files", len(files)):
        affects = f"{', '.join(sorted(filter(None, file.owners)))} up to snapshot {snapshot}".strip()
        if not (folder.root / path).exists():
            yield table, path, "missing", affects
        elif checksum(folder.root / path) != file.checksums[path]:
            yield table, path, "wrong checksum", affects


def _key_faults(session: Session, table: str, files: list[DataFile]) -> Iterator[Fault]:
    listed = sum((Counter(file.owners) for file in files), Counter[str]())
    stored = dict(session.rows(f"select {identifier(owner_column(table))}, count(*) from store.{table} group by 1"))
    for owner in sorted({owner for owner, _ in listed.items() ^ stored.items()}, key=str):
        yield table, "", f"{stored.get(owner, 0):,} rows where the manifest has {listed[owner]:,}", owner
    if key := list(map(identifier, key_columns(table))):
        is_null = " or ".join(f"{name} is null" for name in key)
        broken = f"select {', '.join(key)} from store.{table} group by all having count(*) > 1 or {is_null}"
        for count, example in session.rows(f"select count(*), min(whole_key::varchar) from ({broken}) as whole_key"):
            if count:
                yield table, "", f"{counted(count, 'key')} repeated or null", example


def _catalog_faults(folder: Folder) -> Iterator[Fault]:
    link = folder.root / CATALOG
    if not link.is_symlink():
        yield "", CATALOG, "not a link: `famhouse publish` mends it", "plain DuckDB clients"
        return
    try:
        # A copy, since this process may have the catalog itself open with other settings.
        with tempfile.TemporaryDirectory() as scratch:
            duckdb.connect(shutil.copy(link, scratch), read_only=True).close()
    except (duckdb.Error, FileNotFoundError):
        yield "", CATALOG, "unreadable: `famhouse publish` mends it", "plain DuckDB clients"
