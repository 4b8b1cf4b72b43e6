"""The one way in which kernels are compiled, and where they are cached."""

import hashlib
import os
import re
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numba.extending
from numba.core import event
from numba.core.registry import cpu_target

from famhouse.core.cache import user_cache
from famhouse.core.console import Checklist

F = TypeVar("F", bound=Callable[..., Any])

PACKAGE = Path(__file__).parent.parent
_config: Any = numba.config
_setting_cache = threading.Lock()


class _Compiling(event.Listener):
    """Tells whoever watches a checklist why a first run is slow."""

    def on_start(self, _event: Any) -> None:
        if Checklist.current:
            Checklist.current.note("Compiling for this machine, which only the first run does")

    def on_end(self, _event: Any) -> None:
        if Checklist.current:
            Checklist.current.note("")


event.register("numba:compile", _Compiling())


def kernel(function: F) -> F:
    """Compile on first use, cache on disk, and release the GIL: callers spread the work over threads."""
    folder = _cache_folder(Path(function.__code__.co_filename))
    # Numba reads the setting once for each function, and other libraries in the process have their own use for it.
    with _setting_cache:
        theirs, _config.CACHE_DIR = _config.CACHE_DIR, str(folder)
        try:
            return cast(F, numba.njit(cache=bool(folder), nogil=True, error_model="numpy")(function))
        finally:
            _config.CACHE_DIR = theirs


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """An operation for kernels that is written as LLVM instructions. Callers omit the typing context."""
    return cast(Callable[..., Any], numba.extending.intrinsic(definition))


@cache
def _cache_folder(source: Path) -> Path | None:
    """A folder for this kind of CPU and this code; None if there is nowhere to write.

    Nodes that share a folder overwrite each other's numbered files. And Numba notices a change in a kernel's own
    file, but not in the kernels and constants that it takes from others.
    """
    if not source.is_file():
        return None
    digest = hashlib.sha256(repr(cpu_target.target_context.codegen().magic_tuple()).encode())
    for file in sorted(_imported_by(source, set())):
        digest.update(file.read_bytes())
    for base in _shared_folders():
        with suppress(OSError):
            return _writable(Path(base, "kernels", digest.hexdigest()[:16]))
    with suppress(OSError):
        private = Path(tempfile.gettempdir(), f"famhouse-kernels-{os.getuid()}")
        private.mkdir(0o700, exist_ok=True)
        # What is cached is run, so it must not lie where another user could have put it.
        if private.lstat().st_uid == os.getuid() and not private.lstat().st_mode & 0o077:
            return _writable(private / digest.hexdigest()[:16])
    return None


def _shared_folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen).absolute()
    yield PACKAGE / "__pycache__"
    yield user_cache()


def _writable(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


def _imported_by(source: Path, found: set[Path]) -> set[Path]:
    """A file, and the files of methods that it imports, directly or not."""
    found.add(source)
    for module, names in re.findall(
        r"^from famhouse\.(methods[\w.]*) import (\([^)]*|.*)", source.read_text("utf-8"), re.M
    ):
        path = PACKAGE / module.replace(".", "/")
        for file in [path.with_suffix(".py"), *(path / f"{name}.py" for name in re.findall(r"\w+", names))]:
            if file not in found and file.is_file():
                _imported_by(file, found)
    return found
