"""Extends a hit set to cover the pairs that a run needs."""

import math
import shutil
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, product
from pathlib import Path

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
from famhouse.methods.search.engines import ENGINES
from famhouse.methods.search.plan import Cohort, missing_pairs, missing_rectangles

# Among thirty diverse bacteria, one pair of sequences in 1,500 is a hit. A hit takes 30 bytes, and is on disk
# twice while it is published.
BYTES_PER_PAIR = 2 * 30 / 1500
MAX_DAYS = 30
# The built-in search takes about this much memory for each residue of a block, most of it for large families' pairs.
BYTES_PER_RESIDUE = 100
BOTH_WAYS = Sql.beside(__file__, "both_ways").text


@dataclass(frozen=True)
class Block:
    """Sequences in the order of their digests."""

    digests: NDArray[np.int64]
    lengths: NDArray[np.int32]

    @cached_property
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
    is_ours = ENGINES[engine].is_ours
    rectangles = _plan(work, hit_set, sequences, is_ours)
    if not rectangles:
        return
    _estimate(work, engine, rectangles)
    work.programs[engine] = programs.program_version(engine)
    shards = [shard for queries, subjects in rectangles for shard in _shards(work, engine, queries, subjects)]
    for path in work.shards("Searching", shards, threaded=True):
        work.extend("searched_hits", rows_in([path]).within(BOTH_WAYS if is_ours else "from {}"), hit_set)

    known = set(work.session.column("select distinct block from store.search_blocks where hit_set = $s", s=hit_set))
    for name, block in {block.name: block for rectangle in rectangles for block in rectangle}.items():
        if name not in known:
            work.extend("search_blocks", {"block": [name] * len(block.digests), "digest": block.digests}, hit_set)
    tiles = {"query_block": [q.name for q, _ in rectangles], "subject_block": [s.name for _, s in rectangles]}
    work.extend("search_tiles", tiles, hit_set)


def _plan(work: Work, hit_set: str, sequences: Sql, is_unordered: bool) -> list[tuple[Block, Block]]:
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
    missing = (missing_pairs if is_unordered else missing_rectangles)(cohorts, tiles)
    return [(block(queries), block(subjects)) for queries, subjects in missing]


def _estimate(work: Work, name: str, rectangles: list[tuple[Block, Block]]) -> None:
    """Say what the search will take, and refuse one that cannot finish."""
    engine = ENGINES[name]
    if not engine.is_installed:
        raise UsageError(
            f"{engine.program} is not on PATH: install it (Debian: {engine.package}), "
            "or search afresh with `famhouse run search --engine builtin`"
        )
    shares = [(q, s, 2 if engine.is_ours and q.name == s.name else 1) for q, s in rectangles]
    pairs = sum(len(q.digests) * len(s.digests) // share for q, s, share in shares)
    seconds = sum(q.residues * s.residues / share for q, s, share in shares) / engine.rate / work.workers
    size, free = pairs * BYTES_PER_PAIR * (1 + engine.is_ours), shutil.disk_usage(work.scratch).free
    if size > free or seconds > MAX_DAYS * 86400:
        raise DataError(
            f"searching {pairs:.1e} pairs of sequences with {name} would take {_duration(seconds)} and about "
            f"{size / 1e9:,.0f} GB, with {free / 1e9:,.0f} GB free. Search less: use --focus or --genomes, "
            "or `famhouse run clusters --representatives`."
        )
    log.info(f"Searching {pairs:,} pairs of sequences with {name}: {_duration(seconds)}")
    if not engine.is_ours and seconds > 60:
        log.info("`famhouse run search --engine builtin` is several times as fast, and later runs keep to it")


def _duration(seconds: float) -> str:
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return f"about {counted(round(seconds / size), unit)}"
    return "under a minute"


def _shards(work: Work, engine: str, queries: Block, subjects: Block) -> list[Shard]:
    memory = work.shard_memory
    if ENGINES[engine].is_ours:
        tiles = _tiles(
            queries, subjects, min(ENGINES[engine].shard_residues, memory // BYTES_PER_RESIDUE), work.machines
        )
    else:
        # A shard pays for indexing its subjects, so a search of a few subjects is not worth cutting up.
        cells = ENGINES[engine].shard_residues * 40_000_000
        parts = math.ceil(queries.residues * subjects.residues / cells / work.machines) * work.machines
        tiles = [(part, subjects) for part in queries.split(parts)]
    return [
        Shard(
            digest_of(engine, ours.name, theirs.name),
            partial(programs.search, engine, _write_block(work, ours), _write_block(work, theirs), memory),
        )
        for ours, theirs in tiles
    ]


def _tiles(one: Block, other: Block, max_residues: int, machines: int) -> list[tuple[Block, Block]]:
    """A rectangle, or a triangle, in pieces that fit in memory and keep every machine busy. Large ones are quickest."""
    from famhouse.methods.search.candidates import MAX_SEQUENCES

    def parts(block: Block) -> int:
        return math.ceil(max(block.residues / max_residues, 2 * len(block.digests) / MAX_SEQUENCES))

    if one.name == other.name:
        blocks = one.split(max(parts(one), math.ceil(math.sqrt(2 * machines - 1))))
        # Those on the diagonal are half the work, so they go last.
        return [*combinations(blocks, 2), *zip(blocks, blocks, strict=True)]
    small, large = sorted([one, other], key=lambda block: block.residues)
    return list(product(small.split(parts(small)), large.split(max(parts(large), math.ceil(machines / parts(small))))))


def _write_block(work: Work, block: Block) -> Path:
    path = work.scratch / f"{block.name}.parquet"
    if not path.exists():
        work.session.register("block_digests", pa.table({"digest": block.digests}))
        rows = "select digest, sequence from store.sequences semi join block_digests using (digest) order by digest"
        pq.write_table(work.session.arrow(rows), path, compression="none", use_dictionary=False, write_statistics=False)
    return path
