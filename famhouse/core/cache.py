"""Keeps between commands what is slow to work out from famhouse's own code."""

import hashlib
import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def user_cache() -> Path:
    """The user's folder for what can be made again. It need not be writable: an account may have no home at all."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path("/dev/null" if home.startswith("~") else home, "famhouse")


def cached(name: str, basis: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, which depends on `basis` alone. With no folder to write in, it is made each time."""
    path = user_cache() / f"{name}-{hashlib.sha256(os.fsencode(__file__)).hexdigest()[:12]}"
    with suppress(OSError):
        stored = path.read_bytes()
        # One digest tells both that the basis is the same and that the file is whole.
        if stored[:32] == hashlib.sha256(basis + stored[32:]).digest():
            return stored[32:]
    made, partial = make(), path.with_suffix(f".{uuid.uuid4().hex}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(hashlib.sha256(basis + made).digest() + made)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return made
