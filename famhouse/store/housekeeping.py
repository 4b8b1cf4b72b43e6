"""Merges small files, and deletes what no snapshot that is kept needs."""

import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from famhouse.errors import UsageError
from famhouse.store.folder import HELD, MANIFEST, Folder, remove_unless_leased
from famhouse.store.releases import RELEASES, snapshot_at
from famhouse.store.session import Session
from famhouse.store.transaction import MAX_SMALL_FILES, SMALL_FILE, Transaction

LARGE_FILE = 256 << 20
# The finished shards of a killed run wait this long for it to be resumed.
SHARD_SECONDS = 7 * 86400


def compact(changes: Transaction) -> None:
    """Merge each table's small files. Old snapshots keep theirs, so larger ones wait until there are many."""
    for table, files in list(changes.manifest.tables.items()):
        mergeable = [file for file in files if file.size < LARGE_FILE]
        if len(mergeable) <= MAX_SMALL_FILES:
            mergeable = [file for file in files if file.size < SMALL_FILE]
        if len(mergeable) > 1:
            changes.compact(table, mergeable)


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
    needed_snapshots = set(session.column(f"select until from ({RELEASES})")) - set(session.manifest.released)
    needed_snapshots |= set(session.column("select fresh_until from store.stale_runs"))
    recently = datetime.now(UTC).replace(tzinfo=None) - timedelta(hours=grace_hours)
    for snapshot, following in pairwise(folder.snapshots()):
        if snapshot not in needed_snapshots and datetime.fromisoformat(folder.manifest(following).time) <= recently:
            remove_unless_leased(folder.snapshot_folder(snapshot) / MANIFEST)
    kept = folder.snapshots()
    for left_over in set(folder.root.glob("catalog/[0-9]*")) - set(map(folder.snapshot_folder, kept)):
        remove_unless_leased(left_over / MANIFEST)

    needed = {folder.root / path for snapshot in kept for path in folder.manifest(snapshot).paths()}
    for path in set(folder.root.glob("data/*/*.parquet")) - needed:
        path.unlink()
    for held in folder.root.glob(f"work/scratch-*/{HELD}"):
        remove_unless_leased(held)
    for shard in folder.root.glob("work/shards/*"):
        # A run that is going on may remove its shards at any moment.
        with suppress(FileNotFoundError):
            if shard.stat().st_mtime < time.time() - SHARD_SECONDS:
                shard.unlink()
    return before - _size(folder.root)


def _size(root: Path) -> int:
    paths = [*root.glob("catalog/*/*"), *root.glob("data/*/*")]
    return sum(path.stat().st_size for path in paths)
