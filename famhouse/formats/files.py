"""Opens users' files: compressed or not, from a path or from standard input."""

import lzma
import re
import shutil
import sys
import tempfile
import uuid
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from xopen import xopen

from famhouse.errors import InputError

if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError

_EXTENSIONS = re.compile(r"(\.(?=\w*[A-Za-z])\w{1,9})?(\.(gz|bgz|bz2|xz|zst))?$", re.I)
_UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, ZstdError)


@dataclass(frozen=True)
class InputFile:
    """A file to read, and the name by which messages call it. `title` stands for a name that says nothing."""

    path: Path
    name: str
    title: str | None = None

    @classmethod
    def of(cls, path: Path, scratch: Path | None = None) -> "InputFile":
        """The file at `path`. Given `scratch`, `-` and pipes are saved there so as to be read twice."""
        if scratch and (str(path) == "-" or path.is_fifo()):
            is_stdin = str(path) == "-"
            with (
                tempfile.NamedTemporaryFile(dir=scratch, delete=False) as saved,
                open(sys.stdin.fileno() if is_stdin else path, "rb", closefd=not is_stdin) as stream,
            ):
                shutil.copyfileobj(stream, saved)
            return cls(Path(saved.name), "stdin" if is_stdin else str(path))
        if not path.is_file():
            raise InputError(path, None, "it is a folder, not a file" if path.is_dir() else "no such file")
        return cls(path.absolute(), str(path))

    @classmethod
    def of_frame(cls, table: Any, scratch: Path) -> "InputFile":
        """A data frame or an Arrow table, saved in `scratch` as a table with tabs. An index of names is a column."""
        frame = table.to_pandas() if hasattr(table, "to_pandas") else table
        # Without this, whole numbers in a column with gaps are written as 1.0.
        frame = frame.convert_dtypes()
        for name in frame.columns[frame.dtypes == "object"]:
            frame[name] = frame[name].map(lambda cell: ";".join(map(str, cell)) if _is_list(cell) else cell)
        has_header, has_index = (
            any(axis.names) or axis.inferred_type != "integer" for axis in (frame.columns, frame.index)
        )
        path = scratch / f"{uuid.uuid4().hex}.tsv"
        frame.to_csv(path, sep="\t", header=has_header, index=has_index)
        return cls(path, "the data frame", "frame")

    @property
    def stem(self) -> str:
        """The file's name less its extensions: `E.coli_K12.v2.faa.gz` gives `E.coli_K12.v2`."""
        name = Path(self.name).name
        return self.title or _EXTENSIONS.sub("", name, count=1) or name

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(self.name, line, cause)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The file as text, with a byte-order mark dropped and every line ending as a newline."""
        with self._reading(), xopen(self.path, "rt", encoding="utf-8-sig", threads=0) as file:
            yield file

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed."""
        with self._reading(), xopen(self.path, "rb", threads=0) as file:
            yield cast(IO[bytes], file)

    def uncompressed(self, scratch: Path) -> Path:
        """The file's path, or that of a copy in `scratch` if it is compressed."""
        with self.binary() as content, self.path.open("rb") as raw:
            if content.read(64) == raw.read(64):
                return self.path
        with self.binary() as content, tempfile.NamedTemporaryFile(dir=scratch, delete=False) as plain:
            shutil.copyfileobj(content, plain, 1 << 20)
        return Path(plain.name)

    def head(self, size: int = 1 << 16) -> str:
        """The start of the file, by which its format is told. An empty file or a web page is refused."""
        with self.binary() as content:
            start = content.read(262)
        if start.startswith(b"PK\x03\x04") or start.endswith(b"\0ustar"):
            raise self.error(None, "this is an archive or a workbook: unpack it, or save the sheet as CSV")
        with self.text() as file:
            head = file.read(size)
        if not head.strip():
            raise self.error(1, "the file is empty")
        if re.match(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html|head|body)\b", head, re.I):
            raise self.error(1, "this is a web page, not data: the download probably failed")
        return head

    @contextmanager
    def _reading(self) -> Iterator[Any]:
        try:
            yield
        except UnicodeDecodeError:
            raise self.error(self._first_undecodable_line(), "this is not UTF-8 text: save it as UTF-8") from None
        except _UNREADABLE as error:
            # An error with a number is the system's, such as a full disk, and not this file's fault.
            if isinstance(error, OSError) and error.errno:
                raise
            raise self.error(None, f"the file is cut short or damaged ({error}): fetch it again") from None

    def _first_undecodable_line(self) -> int | None:
        with xopen(self.path, "rt", encoding="utf-8", errors="replace", threads=0) as file:
            return next((number for number, line in enumerate(file, 1) if "\ufffd" in line), None)


def _is_list(cell: object) -> bool:
    return isinstance(cell, Collection) and not isinstance(cell, str | bytes)


def data_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    with file.text() as text:
        for number, line in enumerate(text, 1):
            if (line := line.strip()) and line[0] != "#":
                yield number, line


def matching_lines(file: InputFile, row: re.Pattern[str], what: str) -> Iterator[tuple[int, re.Match[str]]]:
    for number, line in data_lines(file):
        if not (match := row.fullmatch(line)):
            raise file.error(number, f"this is not a row of {what}: the file may be cut short")
        yield number, match


def walk(folder: Path, seen: set[Path] | None = None) -> Iterator[Path]:
    """The files below a folder that are not hidden. Links are followed, but each folder is entered once."""
    seen = {folder.resolve()} if seen is None else seen
    for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path)):
        if path.name.startswith((".", "__MACOSX")):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in seen:
            seen.add(path.resolve())
            yield from walk(path, seen)
