"""Reads a large text file a block at a time, so that Arrow and SQL do the work on each line."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from famhouse.formats.files import InputFile

BLOCK = 1 << 23
LONGEST_RECORD = 1 << 28


@dataclass(frozen=True)
class Block:
    """Whole records of valid UTF-8, in which every line ends with a newline. `line` is the first one's number."""

    line: int
    data: bytes

    def lines(self) -> pa.StringArray:
        """Each line with its newline. The text is not copied."""
        ends = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n")) + 1
        return strings(self.data, np.concatenate([[0], ends]))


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


def numbered_lines(file: InputFile) -> Iterator[pa.Table]:
    """Tables of `line` and `text`, which ends with a newline."""
    for block in read_blocks(file):
        lines = block.lines()
        yield pa.table({"line": np.arange(len(lines)) + block.line, "text": lines})
