"""Reads a large text file a block at a time, so that Arrow and SQL do the work on each line."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from io import BufferedIOBase
from typing import TypeVar, cast

import numpy as np
import pyarrow as pa

from famhouse.formats.columns import strings
from famhouse.formats.files import InputFile

T = TypeVar("T")
BLOCK = 1 << 22
MAX_BLOCKS_AHEAD = 12
MAX_RECORD_BYTES = 1 << 28


@dataclass(frozen=True)
class Block:
    """Whole records of valid UTF-8, in which every line ends with a newline. `line` is the first one's number."""

    line: int
    data: bytearray
    line_ends: np.ndarray

    @classmethod
    def of(cls, line: int, data: bytearray) -> "Block":
        if not data.isascii():
            # Files that were joined with `cat` have a byte-order mark each.
            data = bytearray(data.decode("utf-8-sig").replace("\n\ufeff", "\n"), "utf-8")
        if not data.endswith(b"\n"):
            data += b"\n"
        return cls(line, data, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")))

    def lines(self) -> pa.Array:
        """Each line with its newline. The text is not copied."""
        return strings(self.data, np.concatenate([[0], self.line_ends + 1]))


def read_blocks(file: InputFile, opening: bytes = b"") -> Iterator[Block]:
    """A file's blocks. Each but the first starts at a line that starts with `opening`."""
    line, rest, is_last = 1, bytearray(), False
    with file.binary() as stream:
        while not is_last:
            data = bytearray(len(rest) + max(BLOCK, len(rest)))
            data[: len(rest)] = rest
            size = len(rest) + cast(BufferedIOBase, stream).readinto(memoryview(data)[len(rest) :])
            is_last = size == len(rest)
            del data[size:]
            if b"\r" in data:
                data += stream.read(data.endswith(b"\r"))
                data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            cut = len(data) if is_last else data.rfind(b"\n" + opening) + 1
            rest = data[cut:]
            del data[cut:]
            if len(rest) > MAX_RECORD_BYTES:
                raise file.error(line, f"this record is longer than the limit of {MAX_RECORD_BYTES >> 20} MB")
            if data:
                block = Block.of(line, data)
                line += len(block.line_ends)
                yield block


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
            if len(pending) > min(threads, MAX_BLOCKS_AHEAD):
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def numbered_lines(file: InputFile) -> Iterator[pa.Table]:
    """Tables of `line` and `text`, which ends with a newline."""
    for block in read_blocks(file):
        lines = block.lines()
        yield pa.table({"line": np.arange(len(lines)) + block.line, "text": lines})
