"""Merges small files, and deletes what no snapshot that is kept needs."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from famhouse.errors import UsageError
from famhouse.store.damage import Damaged, damaged_files
from famhouse.store.folder import HELD, MANIFEST, Folder, remove_unless_leased
from famhouse.store.manifest import DataFile
from famhouse.store.releases import RELEASES, snapshot_at
from famhouse.store.session import Session
from famhouse.store.transaction import MAX_SMALL_FILES, SMALL_FILE, Transaction

LARGE_FILE = 256 << 20
# The finished shards of a killed run wait this long for it to be resumed.
SHARD_SECONDS = 7 * 86400
# Any other name is the user's own.
_OUR_DATA = re.compile(r"[0-9a-f]{32}(\.mask)?\.parquet")
_OUR_SHARD = re.compile(r"[0-9a-f]{24}\.(parquet|[0-9a-f]{32}\.partial)")


def compact(changes: Transaction) -> None:
    """Merge each table's small files. Old snapshots keep theirs, so larger ones wait until there are many."""
    for table, file, fault in damaged_files(changes.folder.root, changes.manifest):
        raise Damaged(changes.manifest, table, file, fault)
    for table, files in list(changes.manifest.tables.items()):
        mergeable = [file for file in files if file.size < LARGE_FILE]
        if len(mergeable) <= MAX_SMALL_FILES:
            mergeable = [file for file in files if file.size < SMALL_FILE]
        if len(mergeable) > 1:
            _rewrite(changes, table, mergeable)


def rewrite_masked(changes: Transaction, table: str) -> None:
    """Write again the files that hold removed rows. One that a release keeps would only be there twice."""
    releases = _kept_for_good(changes.session) & set(changes.folder.snapshots())
    pinned = {path for snapshot in releases for path in changes.folder.manifest(snapshot).paths()}
    for file in [file for file in changes.manifest.tables.get(table, []) if file.mask and file.path not in pinned]:
        _rewrite(changes, table, [file])


def _rewrite(changes: Transaction, table: str, files: list[DataFile]) -> None:
    for file in files:
        if found := changes.fault_of(file):
            raise Damaged(changes.manifest, table, file, found)
    changes.compact(table, files)


def _kept_for_good(session: Session) -> set[int]:
    """The last snapshots of the releases that were replaced or removed, and have not been given up."""
    return set(session.column(f"select until from ({RELEASES})")) - set(session.manifest.released)


def release_snapshot(changes: Transaction, at: str | int) -> None:
    """Let `sweep` delete a snapshot that it would otherwise keep for good."""
    snapshot = snapshot_at(changes.session, at)
    if snapshot >= changes.before.snapshot:
        raise UsageError(f"{at} is not an old snapshot: to drop what is current, remove its source")
    changes.manifest.released = sorted({*changes.manifest.released, snapshot})
    changes.publish_anyway()


def sweep(folder: Folder, session: Session, grace_hours: float) -> int:
    """Delete snapshots and files that are no longer needed, and count the bytes. The caller holds the lock."""
    before = _size(folder.root)
    needed_snapshots = _kept_for_good(session)
    recently = datetime.now(UTC).replace(tzinfo=None) - timedelta(hours=grace_hours)
    snapshots = folder.snapshots()
    ended = {snapshot: folder.manifest(following).time for snapshot, following in pairwise(snapshots)}
    # Newest first, since a snapshot that stays needs the earlier ones from which its stale runs answer.
    for snapshot in reversed(snapshots):
        is_old = snapshot in ended and datetime.fromisoformat(ended[snapshot]) <= recently
        if (
            is_old
            and snapshot not in needed_snapshots
            and remove_unless_leased(folder.snapshot_folder(snapshot) / MANIFEST)
        ):
            continue
        if folder.manifest(snapshot).tables.get("stale_runs"):
            with folder.open(session.resources, snapshot) as then:
                needed_snapshots |= set(then.column("select fresh_until from store.stale_runs"))
    kept = folder.snapshots()
    for left_over in set(folder.snapshot_folders()) - set(kept):
        remove_unless_leased(folder.snapshot_folder(left_over) / MANIFEST)

    needed = {folder.root / path for snapshot in kept for path in folder.manifest(snapshot).paths()}
    for path in set(folder.root.glob("data/*/*.parquet")) - needed:
        if _OUR_DATA.fullmatch(path.name) and path.parent.name in session.manifest.columns:
            path.unlink()
    for held in folder.root.glob(f"work/scratch-*/{HELD}"):
        remove_unless_leased(held)
    for shard in folder.root.glob("work/shards/*"):
        # A run that is going on may remove its shards at any moment.
        with suppress(FileNotFoundError):
            if _OUR_SHARD.fullmatch(shard.name) and shard.stat().st_mtime < time.time() - SHARD_SECONDS:
                shard.unlink()
    return before - _size(folder.root)


def _size(root: Path) -> int:
    paths = [*root.glob("catalog/*/*"), *root.glob("data/*/*")]
    return sum(path.lstat().st_size for path in paths)
