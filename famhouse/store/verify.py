"""Finds what is damaged in a warehouse."""

import glob
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa

from famhouse.core.console import counted, progress
from famhouse.core.sql import identifier
from famhouse.errors import DataError
from famhouse.schema.declare import key_columns, owner_column
from famhouse.store.damage import checksum, remedy
from famhouse.store.folder import CATALOG, MANIFEST, Folder
from famhouse.store.manifest import DataFile, Manifest
from famhouse.store.session import Session

Fault = tuple[str, str, str, str, str]
COLUMNS = ("table", "file", "fault", "affects", "remedy")
_RESTORE, _PUBLISH = "restore it from a backup", "use `famhouse publish`"
_GIVE_UP = f"{_RESTORE}, or give that snapshot up with `famhouse remove --snapshot` and `famhouse gc --grace-hours 0`"


def faults(folder: Folder, session: Session) -> pa.Table:
    """A row for each fault in the kept snapshots' files or the current keys."""
    found = list(_file_faults(folder, session.manifest.snapshot))
    damaged = {table for table, *_ in found}
    for table, files in session.manifest.tables.items():
        if files and table not in damaged:
            found += _key_faults(session, table, files)
    found += _catalog_faults(folder, session.manifest)
    return pa.table({name: pa.array([fault[i] for fault in found], pa.string()) for i, name in enumerate(COLUMNS)})


def _file_faults(folder: Folder, current: int) -> Iterator[Fault]:
    files: dict[str, tuple[str, DataFile, Manifest]] = {}
    for snapshot in folder.snapshots():
        place, affects = folder.snapshot_folder(snapshot).relative_to(folder.root), f"snapshot {snapshot}"
        if not folder.is_intact(snapshot, CATALOG):
            mend = _PUBLISH if snapshot == current else _GIVE_UP
            yield "", f"{place}/{CATALOG}", "wrong checksum", f"plain DuckDB clients of {affects}", mend
        try:
            manifest = folder.manifest(snapshot)
        except DataError:
            yield (
                "",
                f"{place}/{MANIFEST}",
                "unreadable",
                affects,
                f"{_RESTORE}, or delete {place} and use `famhouse gc`",
            )
            continue
        for table, listed in manifest.tables.items():
            files |= {path: (table, file, manifest) for file in listed for path in file.checksums}
    for path, (table, file, manifest) in progress(files.items(), "Checking files", len(files)):
        is_there = (folder.root / path).exists()
        if not is_there or checksum(folder.root / path) != file.checksums[path]:
            fault = "wrong checksum" if is_there else "missing"
            affects = f"{', '.join(sorted(filter(None, file.owners)))} up to snapshot {manifest.snapshot}".strip()
            yield (
                table,
                path,
                fault,
                affects,
                _GIVE_UP if manifest.snapshot < current else remedy(manifest, table, file, fault),
            )


def _key_faults(session: Session, table: str, files: list[DataFile]) -> Iterator[Fault]:
    listed = sum((Counter(file.owners) for file in files), Counter[str]())
    stored = dict(session.rows(f"select {identifier(owner_column(table))}, count(*) from store.{table} group by 1"))
    for owner in sorted({owner for owner, _ in listed.items() ^ stored.items()}, key=str):
        yield table, "", f"{stored.get(owner, 0):,} rows where the manifest has {listed[owner]:,}", owner, _RESTORE
    if key := list(map(identifier, key_columns(table))):
        is_null = " or ".join(f"{name} is null" for name in key)
        broken = f"select {', '.join(key)} from store.{table} group by all having count(*) > 1 or {is_null}"
        for count, example in session.rows(f"select count(*), min(whole_key::varchar) from ({broken}) as whole_key"):
            if count:
                yield table, "", f"{counted(count, 'key')} repeated or null", example, _RESTORE


def _catalog_faults(folder: Folder, manifest: Manifest) -> Iterator[Fault]:
    link, clients = folder.root / CATALOG, "plain DuckDB clients"
    if not link.is_symlink():
        yield "", CATALOG, "not a link", clients, _PUBLISH
        return
    try:
        # A copy, since this process may have the catalog itself open with other settings.
        with (
            tempfile.TemporaryDirectory() as scratch,
            duckdb.connect(shutil.copy(link, scratch), read_only=True) as copy,
        ):
            ((root,),) = copy.execute("select store.root()").fetchall()
    except (duckdb.Error, FileNotFoundError, UnicodeError):
        yield "", CATALOG, "unreadable", clients, _PUBLISH
        return
    if root != glob.escape(str(Path(manifest.root or folder.root))):
        yield "", CATALOG, f"written for {root}", f"{clients} that attach it", _PUBLISH
