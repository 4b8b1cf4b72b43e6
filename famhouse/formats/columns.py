"""Takes text apart a whole Arrow column at a time, which is many times quicker than a record at a time."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def strings(data: bytearray | np.ndarray, offsets: np.ndarray) -> pa.Array:
    """The pieces of `data` between consecutive offsets. The text is not copied."""
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data))


def nonempty(texts: pa.Array) -> pa.Array:
    """The texts, with null for an empty one."""
    return pc.if_else(pc.equal(texts, ""), None, texts)


def captured(texts: pa.Array, pattern: str) -> pa.Array:
    """What the one named group of a regular expression matches in each text, or null."""
    return pc.struct_field(pc.extract_regex(texts, pattern), 0)


@dataclass(frozen=True)
class Items:
    """Texts that each belong to one of `records` records. `owners` says which, and never descends."""

    values: pa.Array
    owners: np.ndarray
    records: int

    @classmethod
    def of(cls, texts: pa.Array) -> "Items":
        """One text for each record."""
        return cls(texts, np.arange(len(texts)), len(texts))

    def where(self, is_kept: pa.Array | np.ndarray) -> "Items":
        mask = np.asarray(is_kept)
        return self if mask.all() else Items(self.values.filter(mask), self.owners[mask], self.records)

    def without(self, text: str) -> "Items":
        return self.where(pc.invert(pc.match_substring(self.values, text)))

    def trimmed(self, characters: str = " \t") -> "Items":
        """Each text less these characters at its ends, unless nothing is left."""
        values = pc.ascii_trim(self.values, characters)
        return Items(values, self.owners, self.records).where(pc.not_equal(values, ""))

    def split(self, separator: str) -> "Items":
        parts = pc.split_pattern(self.values, separator)
        return Items(parts.flatten(), np.repeat(self.owners, np.diff(parts.offsets)), self.records)

    def field(self, separator: str, index: int) -> "Items":
        """What precedes the first separator (0), follows it (1) or follows the last (-1).

        A text with no separator has only a field 0.
        """
        parts = pc.split_pattern(self.values, separator, max_splits=1, reverse=index < 0)
        offsets = parts.offsets.to_numpy()
        has_field = np.diff(offsets) > abs(index)
        return Items(parts.flatten().take(offsets[:-1][has_field] + abs(index)), self.owners[has_field], self.records)

    def captured(self, pattern: str) -> "Items":
        values = captured(self.values, pattern)
        return Items(values, self.owners, self.records).where(values.is_valid())

    def merged(self, others: Iterable["Items"]) -> "Items":
        parts = [self, *others]
        owners = np.concatenate([part.owners for part in parts])
        order = np.argsort(owners, kind="stable")
        return Items(pa.concat_arrays([part.values for part in parts]).take(order), owners[order], self.records)

    def _offsets(self) -> np.ndarray:
        return np.concatenate([[0], np.bincount(self.owners, minlength=self.records).cumsum()]).astype(np.int32)

    def lists(self) -> pa.Array:
        """Each record's texts."""
        return pa.ListArray.from_arrays(self._offsets(), self.values)

    def squeezed(self) -> pa.Array:
        """Each record's texts joined, with no white space."""
        joined = pc.binary_join(self.lists(), "")
        _, offsets, data = (np.frombuffer(buffer or b"", np.uint8) for buffer in joined.buffers())
        bounds = offsets.view(np.int32)[: len(joined) + 1]
        is_kept = data[: bounds[-1]] > ord(" ")
        return strings(data[: bounds[-1]][is_kept], bounds - np.searchsorted(np.flatnonzero(~is_kept), bounds))

    def first(self) -> pa.Array:
        """Each record's first text, or null."""
        offsets = self._offsets()
        return self.values.take(pa.array(offsets[:-1], mask=np.diff(offsets) == 0))

    def after_first(self) -> "Items":
        return self.where(np.diff(self.owners, prepend=-1) == 0)
