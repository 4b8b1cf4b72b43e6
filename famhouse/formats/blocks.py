"""Reads a large text file a block at a time, so that Arrow and SQL do the work on each line."""

import codecs
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa

from famhouse.formats.files import InputFile

T = TypeVar("T")
BLOCK = 1 << 23
MOST_BLOCKS_AHEAD = 12
LONGEST_RECORD = 1 << 28


@dataclass(frozen=True)
class Block:
    """Whole records of valid UTF-8, in which every line ends with a newline. `line` is the first one's number."""

    line: int
    data: bytes

    def line_ends(self) -> np.ndarray:
        """The position of each newline."""
        return np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n"))

    def lines(self) -> pa.StringArray:
        """Each line with its newline. The text is not copied."""
        return strings(self.data, np.concatenate([[0], self.line_ends() + 1]))


def strings(data: bytes | pa.Buffer, offsets: np.ndarray) -> pa.StringArray:
    """The pieces of `data` between consecutive offsets."""
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data))


def read_blocks(file: InputFile, opening: bytes = b"") -> Iterator[Block]:
    """A file's blocks. Each but the first starts at a line that starts with `opening`."""
    line, rest = 1, b""
    with file.binary() as stream:
        chunk = stream.read(BLOCK).removeprefix(codecs.BOM_UTF8)
        while chunk:
            following = stream.read(max(BLOCK, len(rest)))
            if following and chunk.endswith(b"\r"):
                chunk, following = chunk[:-1], b"\r" + following
            if b"\r" in chunk:
                chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            cut = chunk.rfind(b"\n" + opening) + 1 if following else len(chunk)
            if cut:
                data, rest = b"".join([rest, memoryview(chunk)[:cut]]), chunk[cut:]
                if not data.isascii():
                    # Files that were joined with `cat` have a byte-order mark each.
                    data = data.decode().replace("\n\ufeff", "\n").encode()
                yield Block(line, data if data.endswith(b"\n") else data + b"\n")
                line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            elif len(rest := rest + chunk) > LONGEST_RECORD:
                raise file.error(line, f"this record is longer than the limit of {LONGEST_RECORD >> 20} MB")
            chunk = following


def read_chunks(file: InputFile) -> Iterator[str]:
    """A file's text in pieces that may end anywhere, for formats that need have no lines."""
    with file.text() as text:
        yield from iter(lambda: text.read(BLOCK), "")


def parsed_blocks(file: InputFile, opening: bytes, parse: Callable[[InputFile, Block], T], threads: int) -> Iterator[T]:
    """`parse` of each block, in order. Only a few blocks are read ahead."""
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[T]] = deque()
        for block in read_blocks(file, opening):
            pending.append(pool.submit(parse, file, block))
            if len(pending) > min(threads, MOST_BLOCKS_AHEAD):
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def numbered_lines(file: InputFile) -> Iterator[pa.Table]:
    """Tables of `line` and `text`, which ends with a newline."""
    for block in read_blocks(file):
        lines = block.lines()
        yield pa.table({"line": np.arange(len(lines)) + block.line, "text": lines})
