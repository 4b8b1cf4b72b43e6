"""Each focus protein's best hit in each other genome.

This is NumPy rather than SQL because there is about one group to a row, where hashing takes three times as long.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from famhouse.methods.arrays import Flags, Floats, Indices, Singles
from famhouse.methods.profiles.matrix import Cells

# Once the hits outnumber the cells by so many, those that can no longer matter are dropped.
HITS_AT_ONCE = 8_000_000
_CELL = ("items", "places")


@dataclass(frozen=True)
class Hits:
    """Hits between a focus protein (`item`) and a sequence (`subject`) of another genome (`place`)."""

    item: NDArray[np.int32]
    place: NDArray[np.int32]
    subject: Indices
    bitscore: Singles
    evalue: Floats

    @classmethod
    def read(cls, batches: pa.RecordBatchReader, shape: tuple[int, int]) -> "Hits":
        """The hits, or at least those that are the best of their cell or of their subject."""
        held, room = [batches.schema.empty_table()], shape[0] * shape[1] + HITS_AT_ONCE
        for batch in batches:
            held.append(pa.table(batch))
            if (room := room - len(batch)) < 0:
                hits = cls._of(held)
                matters = hits.reciprocity() == 1
                matters[hits.best_of_cells(shape)] = True
                held, room = [pa.concat_tables(held).filter(matters)], HITS_AT_ONCE
        return cls._of(held)

    @classmethod
    def _of(cls, tables: Iterable[pa.Table]) -> "Hits":
        whole = pa.concat_tables(tables)
        return cls(*(whole[field.name].to_numpy() for field in fields(cls)))

    def take(self, rows: NDArray[Any]) -> "Hits":
        return Hits(*(getattr(self, field.name)[rows] for field in fields(self)))

    def reciprocity(self) -> Singles:
        """Each hit's score as a share of the best that any focus protein has with its subject."""
        # Sorting values is many times quicker than sorting rows, so first sift out the subjects with one hit.
        ranked, may_repeat = np.sort(self.subject), np.zeros(1 << (4 * len(self.subject)).bit_length(), np.bool_)
        may_repeat[ranked[1:][ranked[1:] == ranked[:-1]] & len(may_repeat) - 1] = True
        (rows,) = may_repeat[self.subject & len(may_repeat) - 1].nonzero()
        order = rows[np.argsort(self.subject[rows])]
        subjects, scores, shares = self.subject[order], self.bitscore[order], np.ones_like(self.bitscore)
        (starts,) = np.diff(subjects, prepend=-1).nonzero()
        shares[order] = scores / np.maximum.reduceat(scores, starts).repeat(np.diff(starts, append=len(order)))
        return shares

    def best_of_cells(self, shape: tuple[int, int]) -> NDArray[np.int32]:
        """The row of each cell's best hit, in reading order: by bit score, then E-value, then the subject's digest."""
        cell = self.item * np.int64(shape[1]) + self.place
        rows = np.arange(len(cell), dtype=np.int32)
        winners = np.full(shape[0] * shape[1], -1, np.int32)
        winners[cell] = rows
        is_rivalled = np.zeros(len(winners), np.bool_)
        is_rivalled[cell[winners[cell] != rows]] = True
        rivals = rows[is_rivalled[cell]]
        ranked = rivals[np.lexsort((self.subject[rivals], self.evalue[rivals], -self.bitscore[rivals], cell[rivals]))]
        firsts = ranked[np.diff(cell[ranked], prepend=-1) != 0]
        winners[cell[firsts]] = firsts
        return winners[winners >= 0]


@dataclass(frozen=True)
class BestHits:
    """The best hit in each cell. `reciprocity` is 1 where no other focus protein fits the subject better.

    `is_remote` where a profile found it. `support`, from 0 to 1, is what orthogroups or gene order say for it.
    """

    cells: Cells
    subjects: Indices
    bitscores: Singles
    evalues: Floats
    reciprocity: Singles
    is_remote: Flags
    support: Singles

    @classmethod
    def among(cls, hits: Hits, is_wanted: Flags, items: int, threads: int) -> "BestHits":
        """The best hits in the wanted genomes, which are numbered afresh."""
        with ThreadPoolExecutor(threads) as pool:
            reciprocity = pool.submit(hits.reciprocity)
            rows = pool.submit(hits.best_of_cells, (items, len(is_wanted))).result()
            rows = rows[is_wanted[hits.place].take(rows)].astype(np.intp)
            places = (is_wanted.cumsum(dtype=np.int32) - np.int32(1))[hits.place]
            columns = [hits.item, places, hits.subject, hits.bitscore, hits.evalue, reciprocity.result()]
            item, place, *values = pool.map(lambda column: column.take(rows), columns)
        unaided = {"is_remote": np.zeros(len(item), np.bool_), "support": np.zeros(len(item), np.float32)}
        return cls(Cells((items, int(is_wanted.sum())), item, place), *values, **unaided)  # type: ignore[arg-type]

    def with_remote(self, hits: Hits) -> "BestHits":
        """With the best of some hits of profiles, all of which lie in cells that are empty."""
        more = self.among(hits, np.ones(self.cells.shape[1], np.bool_), self.cells.shape[0], threads=1)
        more.is_remote[:] = True
        items, places = (np.concatenate([getattr(each.cells, name) for each in (self, more)]) for name in _CELL)
        order = np.lexsort((places, items))
        values = (np.concatenate([getattr(each, field.name) for each in (self, more)]) for field in fields(self)[1:])
        return BestHits(Cells(self.cells.shape, items[order], places[order]), *(each[order] for each in values))

    def supported(self, triples: Indices, weight: float) -> "BestHits":
        """With more support for the hits that are among some rows of (item, place, subject)."""
        item, place, subject = triples.T
        cell = self.cells.table(np.arange(1, len(self.subjects) + 1, dtype=np.int32))[item, place] - 1
        cell, subject = cell[cell >= 0], subject[cell >= 0]
        cell, support = cell[self.subjects[cell] == subject], self.support.copy()
        support[cell] += weight * (1 - support[cell])
        return replace(self, support=support)
