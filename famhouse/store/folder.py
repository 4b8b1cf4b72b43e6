"""The warehouse folder: its snapshots, its lock and its scratch space.

warehouse.duckdb -> catalog/<snapshot>/warehouse.duckdb    swapping this link is the commit
catalog/<snapshot>/manifest.json                           what famhouse itself reads
catalog/<snapshot>/SHA256SUMS                              the checksums of those two
data/<table>/<name>.parquet                                immutable
work/                                                      files on their way in
"""

import fcntl
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from famhouse.core.console import log
from famhouse.core.resources import Resources
from famhouse.errors import DataError, UsageError
from famhouse.schema import version
from famhouse.store.damage import checksum
from famhouse.store.manifest import Manifest, declared_columns
from famhouse.store.session import Session

CATALOG = "warehouse.duckdb"
MANIFEST = "manifest.json"
SUMS = "SHA256SUMS"
HELD = "held"


def default_place() -> Path:
    """The warehouse of a command that names none."""
    return Path(os.environ.get("FAMHOUSE_WAREHOUSE") or "warehouse")


def remove_unless_leased(path: Path) -> bool:
    """Remove a file and its folder, unless a living process holds a lease on the file."""
    # NFS grants an exclusive lock only on a file that is open for writing.
    try:
        with suppress(FileNotFoundError):
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
            with path.open("r+") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                path.unlink()
    except (BlockingIOError, PermissionError):
        return False
    shutil.rmtree(path.parent, ignore_errors=True)
    return True


def _lease(path: Path) -> IO[str]:
    file = path.open(encoding="utf-8")
    fcntl.flock(file, fcntl.LOCK_SH)
    return file


class Folder:
    """A warehouse on disk, which need not exist yet."""

    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()

    def snapshot_folder(self, snapshot: int) -> Path:
        return self.root / "catalog" / f"{snapshot:06d}"

    def snapshot_folders(self) -> list[int]:
        """The numbers of the snapshots' folders, whole or not."""
        names = [path.name for path in self.root.glob("catalog/*")]
        return sorted(int(name) for name in names if re.fullmatch(r"[0-9]{6}|[1-9][0-9]{6}", name))

    def _on_disk(self) -> list[int]:
        return [number for number in self.snapshot_folders() if (self.snapshot_folder(number) / MANIFEST).exists()]

    def current(self) -> int:
        """The number of the newest snapshot; 0 before the first."""
        link = self.root / CATALOG
        if link.is_symlink():
            return int(link.readlink().parent.name)
        # A copy that followed or dropped the link. A manifest is written last, so the newest is whole.
        return max(self._on_disk(), default=0)

    def snapshots(self) -> list[int]:
        """The snapshots that can still be read, oldest first."""
        current = self.current()
        return [number for number in self._on_disk() if number <= current]

    def require(self) -> None:
        if not self.current():
            raise UsageError(
                f"there is no warehouse at {self.root}. Start one with `famhouse build`, or name another with -w."
            )

    def manifest(self, snapshot: int) -> Manifest:
        if snapshot == 0:
            return Manifest()
        path = self.snapshot_folder(snapshot) / MANIFEST
        manifest = Manifest.parse(path.read_bytes(), path)
        if not self.is_intact(snapshot, MANIFEST):
            raise DataError(
                f"{path} does not match {SUMS} beside it: restore both from a backup, "
                f"or delete {SUMS} to trust the manifest as it is"
            )
        return manifest

    def is_intact(self, snapshot: int, name: str) -> bool:
        """Whether a snapshot's manifest or catalog is there, and has its checksum if one was recorded."""
        path = self.snapshot_folder(snapshot) / name
        try:
            return f"{checksum(path)}  {name}\n".encode() in path.with_name(SUMS).read_bytes()
        except FileNotFoundError:
            return path.exists()

    def open(self, resources: Resources, snapshot: int | None = None, *, writing: bool = False) -> Session:
        """A session on a snapshot, by default the newest. `gc` spares the snapshot while it is open.

        Only a session for `writing` opens a warehouse that does not exist yet.
        """
        if not writing:
            self.require()
        number = self.current() if snapshot is None else snapshot
        try:
            lease = _lease(self.snapshot_folder(number) / MANIFEST) if number else None
            manifest = self.manifest(number)
        except FileNotFoundError:
            if snapshot is None and self.current() != number:
                return self.open(resources, writing=writing)
            if number == self.current():
                raise DataError(
                    f"{self.snapshot_folder(number) / MANIFEST} is missing: restore it from a backup"
                ) from None
            raise DataError(f"{self.root} has no snapshot {number}: `famhouse log` lists them") from None
        if writing or manifest.format < version.FORMAT:
            manifest.columns = declared_columns()
        return Session(self.root, manifest, resources, lease)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock of a process that dies."""
        with (self.root / "writer.lock").open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                log.info("Waiting for another writer to publish")
                fcntl.flock(file, fcntl.LOCK_EX)
            yield

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A private folder on the warehouse's own file system, removed afterwards."""
        self._refuse_foreign_folder()
        existed = self.root.exists()
        (self.root / "work").mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=self.root / "work", prefix="scratch-"))
        try:
            # The lease is taken before the file has the name by which `gc` looks for abandoned folders.
            (folder / "new").touch()
            with _lease(folder / "new"):
                (folder / "new").rename(folder / HELD)
                yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            if not existed:
                # A first load that failed leaves no folder behind; these fail if anything is in them.
                with suppress(OSError):
                    (self.root / "work").rmdir()
                    self.root.rmdir()

    def _refuse_foreign_folder(self) -> None:
        """`gc` clears out these names, so they must not be the user's own."""
        if (self.root / "writer.lock").exists() or self.current():
            return
        taken = [name for name in ("data", "catalog", CATALOG) if (self.root / name).exists()]
        taken += [f"work/{path.name}" for path in self.root.glob("work/*") if not path.match("scratch-*")]
        if taken:
            raise UsageError(f"{self.root} is not a warehouse, and holds {taken[0]}: name a new folder with -w")
