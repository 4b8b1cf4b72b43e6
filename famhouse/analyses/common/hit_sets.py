"""Extends a hit set to cover the pairs that a run needs."""

import math
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.core.console import counted, log
from famhouse.core.limits import MAX_LENGTH
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError
from famhouse.methods.search import programs
from famhouse.methods.search.engines import ENGINES, Name
from famhouse.methods.search.plan import Cohort, missing_rectangles

# Among thirty diverse bacteria, one pair of sequences in 1,500 is a hit. A hit takes 30 bytes, and is on disk
# twice while it is published.
BYTES_PER_PAIR = 2 * 30 / 1500
MAX_DAYS = 30


@dataclass(frozen=True)
class Block:
    """Sequences in the order of their digests."""

    digests: NDArray[np.int64]
    lengths: NDArray[np.int32]

    @property
    def name(self) -> str:
        return digest_of(self.digests.tobytes())

    @property
    def residues(self) -> int:
        return int(self.lengths.sum())

    def split(self, parts: int) -> "list[Block]":
        parts = min(parts, len(self.digests))
        return list(map(Block, np.array_split(self.digests, parts), np.array_split(self.lengths, parts)))


def extend_hit_set(work: Work, engine: str, sequences: Sql) -> None:
    """Search the pairs among `sequences` (digest, length, is_focus, is_query, is_subject) that a hit set lacks."""
    hit_set = f"search:{engine}"
    rectangles = _plan(work, hit_set, sequences)
    if not rectangles:
        return
    _estimate(work, cast(Name, engine), rectangles)
    work.programs[engine] = programs.program_version(engine)
    shards = [shard for queries, subjects in rectangles for shard in _shards(work, engine, queries, subjects)]
    for path in work.shards("Searching", shards, threaded=True):
        work.extend("searched_hits", rows_in([path]), hit_set)

    known = set(work.session.column("select distinct block from store.search_blocks where hit_set = $s", s=hit_set))
    for name, block in {block.name: block for rectangle in rectangles for block in rectangle}.items():
        if name not in known:
            work.extend("search_blocks", {"block": [name] * len(block.digests), "digest": block.digests}, hit_set)
    tiles = {"query_block": [q.name for q, _ in rectangles], "subject_block": [s.name for _, s in rectangles]}
    work.extend("search_tiles", tiles, hit_set)


def _plan(work: Work, hit_set: str, sequences: Sql) -> list[tuple[Block, Block]]:
    session = work.session
    session.keep("wanted_sequences", sequences)
    if skipped := session.value("select count(*) from wanted_sequences where length > $n", n=MAX_LENGTH):
        log.warning(f"Skipping {counted(skipped, 'sequence')} of over {MAX_LENGTH:,} residues")
    session.keep("cohorts", Sql.beside(__file__, "cohorts"), hit_set=hit_set, longest=MAX_LENGTH)
    described = session.rows(
        "select distinct cohort, blocks, is_focus, is_query, is_subject from cohorts order by cohort"
    )
    tiles = session.rows("select query_block, subject_block from store.search_tiles where hit_set = $s", s=hit_set)
    members = session.arrays("select digest, length, cohort from cohorts order by digest")

    def block(cohorts: list[int]) -> Block:
        chosen = np.isin(members["cohort"], cohorts)
        return Block(members["digest"][chosen], members["length"][chosen])

    cohorts = [Cohort(frozenset(blocks), *part) for _, blocks, *part in described]
    return [(block(queries), block(subjects)) for queries, subjects in missing_rectangles(cohorts, tiles)]


def _estimate(work: Work, name: Name, rectangles: list[tuple[Block, Block]]) -> None:
    """Say what the search will take, and refuse one that cannot finish."""
    engine = ENGINES[name]
    if not engine.is_installed:
        raise UsageError(
            f"{engine.program} is not on PATH: install it (Debian: {engine.package}), "
            "or search afresh with `famhouse run search --engine phmmer`"
        )
    pairs = sum(len(queries.digests) * len(subjects.digests) for queries, subjects in rectangles)
    seconds = sum(q.residues * s.residues for q, s in rectangles) / engine.rate / work.workers
    size, free = pairs * BYTES_PER_PAIR, shutil.disk_usage(work.scratch).free
    if size > free or seconds > MAX_DAYS * 86400:
        raise DataError(
            f"searching {pairs:.1e} pairs of sequences with {name} would take {_duration(seconds)} and about "
            f"{size / 1e9:,.0f} GB, with {free / 1e9:,.0f} GB free. Search less: use --focus or --genomes, "
            "or `famhouse run clusters --representatives`."
        )
    log.info(f"Searching {pairs:,} pairs of sequences with {name}: {_duration(seconds)}")
    if name == "phmmer" and seconds > 60 and not ENGINES["diamond"].is_installed:
        log.info("With DIAMOND on PATH, --engine diamond would be about 200 times as fast")


def _duration(seconds: float) -> str:
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return f"about {counted(round(seconds / size), unit)}"
    return "under a minute"


def _shards(work: Work, engine: str, queries: Block, subjects: Block) -> list[Shard]:
    # A shard pays for indexing its subjects, so a search of a few subjects is not worth cutting up.
    cells = ENGINES[cast(Name, engine)].shard_residues * 40_000_000
    parts = math.ceil(queries.residues * subjects.residues / cells / work.machines) * work.machines
    subject_file, memory = _write_block(work, subjects), work.session.resources.memory
    return [
        Shard(
            digest_of(engine, part.name, subjects.name),
            partial(programs.search, engine, _write_block(work, part), subject_file, memory),
        )
        for part in queries.split(parts)
    ]


def _write_block(work: Work, block: Block) -> Path:
    path = work.scratch / f"{block.name}.parquet"
    if not path.exists():
        work.session.register("block_digests", pa.table({"digest": block.digests}))
        rows = "select digest, sequence from store.sequences semi join block_digests using (digest) order by digest"
        pq.write_table(work.session.arrow(rows), path)
    return path
