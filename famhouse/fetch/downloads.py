"""Gets a published file, whole, from its service or from a mirror.

The cache holds `https://HOST/PATH` as `HOST/PATH`, and a mirror is laid out the same way. So a copy of the cache
is a mirror.
"""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pooch
import requests

from famhouse.core.console import log, progress
from famhouse.errors import DataError, UsageError

RETRIES, TIMEOUT_SECONDS, CHUNK_BYTES = 3, 60, 1 << 20
# The service is busy, and may answer later.
_BUSY = (408, 429)


class NotPublished(DataError):
    """There is nothing at an address."""


class Downloads:
    """`mirror` is an address or a folder to use in place of the services."""

    def __init__(self, mirror: str | None = None) -> None:
        self.cache = Path(os.environ.get("FAMHOUSE_DOWNLOADS") or pooch.os_cache("famhouse") / "downloads")
        self._address = mirror.rstrip("/") if mirror and re.match("https?://", mirror) else None
        self._folder = Path(mirror).expanduser() if mirror and not self._address else None
        if self._folder and not self._folder.is_dir():
            raise UsageError(f"--mirror must be a folder or an http(s) address, and {mirror} is neither")
        pooch.get_logger().disabled = True

    def file(self, place: str, md5: str | None = None) -> Path:
        """The file at `HOST/PATH`. The cache serves one whose checksum is known; any other is fetched afresh."""
        if self._folder:
            return self._from_folder(self._folder / place, md5)
        target = self.cache / (f"{place}index.html" if place.endswith("/") else place)
        target.parent.mkdir(parents=True, exist_ok=True)
        url = f"{self._address}/{place}" if self._address else f"https://{place}"
        with tempfile.TemporaryDirectory(dir=target.parent) as fresh:
            registry, urls = {target.name: md5 and f"md5:{md5}"}, {target.name: url}
            source = pooch.Pooch(target.parent if md5 else fresh, "", registry, urls, retry_if_failed=RETRIES)
            try:
                shutil.move(source.fetch(target.name, downloader=_download), target)
            except (ValueError, requests.RequestException) as error:
                cause = "its checksum is not the published one" if "MD5" in str(error) else error
                raise DataError(f"could not fetch {url}: {cause}. Try again later, or use --mirror.") from None
        return target

    def text(self, place: str) -> str:
        return self.file(place).read_text(encoding="utf-8", errors="replace")

    def names_in(self, place: str) -> list[str]:
        """The names of the folders in one whose address ends in a slash."""
        if self._folder:
            return sorted(path.name for path in (self._folder / place).glob("*/"))
        return sorted({unquote(name) for name in re.findall(r'href="([^"/]+)/"', self.text(place))})

    def _from_folder(self, path: Path, md5: str | None) -> Path:
        if not path.is_file():
            raise NotPublished(f"the mirror has no file {path}")
        fault = "its checksum is not the published one" if md5 and pooch.file_hash(str(path), "md5") != md5 else None
        if fault := fault or _incomplete(path, path.name):
            raise DataError(f"{path} cannot be used: {fault}")
        return path


def _download(url: str, output: str, _source: Any) -> None:
    """A downloader for pooch, which tries again after a ValueError or a failed request."""
    name = url.rpartition("/")[2]
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as reply, Path(output).open("wb") as file:
        if 400 <= reply.status_code < 500 and reply.status_code not in _BUSY:
            raise (NotPublished if reply.status_code == 404 else DataError)(f"{url} answers {reply.status_code}")
        reply.raise_for_status()
        if chunks := int(reply.headers.get("content-length", 0)) // CHUNK_BYTES:
            log.info(f"Fetching {name}: {chunks:,} MB")
        file.writelines(progress(reply.iter_content(CHUNK_BYTES), name, chunks))
    if fault := _incomplete(Path(output), name):
        raise ValueError(fault)
    # Others may share the cache.
    Path(output).chmod(0o644)


def _incomplete(path: Path, name: str) -> str | None:
    """Why a file is not whole, as far as that shows with no checksum."""
    if not (size := path.stat().st_size):
        return "it is empty"
    with path.open("rb") as file:
        file.seek(size - 1)
        is_cut = name.endswith((".fa", ".obo", "-stable.txt", "2go")) and file.read() != b"\n"
    return "it stops in mid-line" if is_cut else None
