"""The built-in search: spaced seeds, an ungapped filter, a chained filter, and banded Smith-Waterman.

Every stage looks at two sequences alone and treats them alike, so a pair's hit is the same in any search, whichever
of them is the query, and on any number of threads.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from famhouse.core import stop
from famhouse.core.console import progress
from famhouse.core.limits import MAX_LENGTH
from famhouse.methods.arrays import Counts, Indices
from famhouse.methods.search import candidates
from famhouse.methods.search.candidates import MAX_SEQUENCES, Candidates
from famhouse.methods.search.extension import FIELDS, best_alignments
from famhouse.methods.search.hits import HITS
from famhouse.methods.search.pool import SCALE, Pool, filter_scores, pool_of
from famhouse.methods.search.scores import score_table
from famhouse.methods.search.seeds import PARTITIONS, Index, index_of
from famhouse.methods.search.significance import bits_and_evalues, odds_table, thresholds
from famhouse.methods.search.ungapped import similar_places

# Chosen one after another, each to hit the most simulated ungapped alignments that those before it missed.
SHAPES = (
    *("1100101011111", "1111001101101", "1101000010011111", "11100010001011101"),
    *("1010010101001111", "101100100111101", "1101100001100111", "110111101101"),
    *("101010100101111", "110100011101101", "110001100011111", "11101000100101101"),
    *("1100010110001111", "10100110111101", "1101001001001111", "10111000000111101"),
)
# Pairs are aligned in one task for so many residues of the smaller side.
TASK_RESIDUES, MAX_TASKS = 20_000, 512


@dataclass(frozen=True)
class Sensitivity:
    """How many shapes are used; the bits in a seed; the ungapped filter's score; the chained filter's slack."""

    shapes: int
    seed_bits: int
    min_ungapped: int
    slack: int


# The cheapest setting that found over 99% of DIAMOND's pairs at E < 1e-10, on a sample of bacterial proteins.
STANDARD = Sensitivity(shapes=8, seed_bits=17, min_ungapped=68, slack=15)
# And one that finds as many homologues among SCOPe's domains as DIAMOND at its most sensitive.
SENSITIVE = Sensitivity(shapes=16, seed_bits=14, min_ungapped=55, slack=30)


def search(
    queries: Sequence[str],
    subjects: Sequence[str] | None = None,
    sensitivity: Sensitivity = STANDARD,
    threads: int = 1,
) -> Iterator[pa.RecordBatch]:
    """The best local alignment of each query and subject that are similar, by their places in the two lists.

    Without `subjects`, each unordered pair of queries is given once, and each query with itself. Positions count from
    1 and are inclusive. The E-value is the pair's chance, times the sequences in a database of fixed size.
    """
    sequences = [*queries, *(subjects or ())]
    if len(sequences) > MAX_SEQUENCES or max(map(len, sequences), default=0) > MAX_LENGTH:
        raise ValueError(f"one search takes {MAX_SEQUENCES:,} sequences, of up to {MAX_LENGTH:,} residues")
    if not queries or (subjects is not None and not subjects):
        return
    workers = ThreadPoolExecutor(threads)

    def in_parallel(task: Callable[..., Any], *arguments: Iterable[Any]) -> list[Any]:
        stop.check()
        return list(workers.map(task, *arguments))

    try:
        pool = pool_of(sequences, in_parallel)
        by_rank, owners = candidates.ranking(pool)
        piles = _seeded(pool, len(queries), by_rank, owners, sensitivity, in_parallel)
        align = partial(_aligned, pool, len(queries), by_rank, sensitivity.slack)
        yield from progress(workers.map(align, piles), "Aligning", len(piles))
    finally:
        workers.shutdown(cancel_futures=True)


def _seeded(
    pool: Pool, queries: int, by_rank: Indices, owners: Counts, setting: Sensitivity, in_parallel: Callable[..., Any]
) -> list[Candidates]:
    """The candidates of all shapes, in piles that can be aligned apart."""
    edges = [*pool.starts, pool.starts[-1] + pool.lengths[-1]]
    small, large = sorted([range(edges[0], edges[queries]), range(edges[queries], edges[-1])], key=len)
    is_same = queries == len(by_rank)
    residues = np.cumsum(pool.lengths[by_rank])
    tasks = residues * min(MAX_TASKS, 1 + len(small or large) // TASK_RESIDUES) // (residues[-1] + 1)
    cuts = candidates.first_of(np.flatnonzero(np.diff(tasks)) + 1)

    def split(ordered: Candidates) -> list[Candidates]:
        return np.split(ordered, np.searchsorted(ordered, cuts))

    def filtered(rows: Index, lanes: Index, step: int, first: int) -> list[Candidates]:
        scores, least = filter_scores(), setting.min_ungapped
        found = similar_places(pool.windows, rows, lanes, is_same, first, first + step, scores, least)
        return split(candidates.merged(candidates.from_places(found, owners)))

    piles = split(candidates.with_themselves(np.arange(queries if is_same else 0)))
    step = 4 if len(large) > 1 << 20 else 32
    for shape in progress(SHAPES[: setting.shapes], "Seeding", setting.shapes):
        index = partial(
            index_of, pool.seeds, shape=shape, information=SCALE * setting.seed_bits, in_parallel=in_parallel
        )
        rows = index(large if is_same else small, partner=None)
        lanes = rows if is_same else index(large, partner=rows)
        found = in_parallel(partial(filtered, rows, lanes, step), range(0, PARTITIONS, step))
        piles = in_parallel(candidates.merged, piles, *found)
    return [pile for pile in piles if len(pile)]


def _aligned(pool: Pool, queries: int, by_rank: Indices, slack: int, pile: Candidates) -> pa.RecordBatch:
    classes, min_scores = thresholds()
    rows, scores = best_alignments(pile, pool, by_rank, score_table(), odds_table(), thresholds(), slack)
    is_turned = rows[:, 0] >= queries
    rows[is_turned] = rows[is_turned][:, [1, 0, 4, 5, 2, 3, 6, 7]]
    hits: dict[str, Any] = dict(zip(FIELDS, rows.T, strict=True))
    bits, hits["evalue"] = bits_and_evalues(scores, min_scores[tuple(classes[pool.lengths[rows[:, :2].T]])])
    hits["bitscore"] = bits.astype(np.float32)
    hits["identity"] = np.round(100 * hits.pop("identical") / hits.pop("length"), 1).astype(np.float32)
    hits["subject"] = hits["subject"] - queries * (queries < len(by_rank))
    return pa.record_batch(hits, schema=HITS)
