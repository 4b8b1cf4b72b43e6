"""Puts a finished file in its place."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from famhouse.errors import UsageError

_STANDARD = ("-", "/dev/stdout")


def fsync(path: Path) -> None:
    """Make a file, or the names in a folder, survive a loss of power."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def is_stream(path: Path) -> bool:
    """Whether a path is standard output, a pipe or a device, rather than a file to replace."""
    return str(path) in _STANDARD or (path.exists() and not path.is_file())


@contextmanager
def replacing(path: Path, suffix: str = "") -> Iterator[Path]:
    """A place to write, whose content goes to `path` only when the writing has succeeded.

    As with a shell's `>`, a link is followed, a pipe or a device is written to, and a file keeps its permissions.
    `-` is standard output. A stream whose name does not tell the format has that of `suffix`.
    """
    is_standard = str(path) in _STANDARD
    if not is_standard and path.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder")
    if is_stream(path):
        with tempfile.TemporaryDirectory() as folder:
            yield (partial := Path(folder, path.name if path.suffix else f"output{suffix}"))
            sys.stdout.flush()
            with partial.open("rb") as whole, open(1 if is_standard else path, "wb", closefd=not is_standard) as stream:
                shutil.copyfileobj(whole, stream)
        return
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {target.parent}")
    if target.exists() and not os.access(target, os.W_OK):
        raise UsageError(f"cannot write {path}: it is read-only")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".famhouse-") as folder:
        yield (partial := Path(folder, path.name))
        if target.exists() and not _takes_the_place_of(partial, target.stat()):
            shutil.copyfile(partial, target)
        else:
            partial.replace(target)


def _takes_the_place_of(new: Path, old: os.stat_result) -> bool:
    """Give a file another's owner and permissions. False if that fails, or the other has further names."""
    with suppress(PermissionError):
        os.chown(new, old.st_uid, old.st_gid)
        new.chmod(stat.S_IMODE(old.st_mode))
        return old.st_nlink == 1
    return False
