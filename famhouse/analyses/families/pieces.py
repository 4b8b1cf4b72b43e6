"""Cuts work on Arrow tables into shards."""

import math
import pickle
import uuid
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike
from pyarrow import feather

from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.core.sql import Sql
from famhouse.store.damage import checksum

# Shards are short, so that a kill loses little. A brief job is cut finer, so that its workers end together.
MAX_SECONDS, MIN_SECONDS, SHARDS_PER_WORKER = 4.0, 0.2, 4


def in_shards(
    work: Work,
    description: str,
    compute: Callable[..., pa.Table],
    rows: pa.Table,
    seconds: ArrayLike,
    *shared: pa.Table,
    per_worker: int = SHARDS_PER_WORKER,
) -> Sql:
    """The results of `compute(some of the rows, *shared)`, over all the rows. `seconds` guesses each row's cost.

    Tables reach a shard as files, which spares a Dask scheduler from carrying them. `per_worker` is the
    shards that a worker gets of a brief job: fewer, if each must first index what is shared.
    """
    spent = np.cumsum(seconds)
    each = spent[-1] / work.workers if len(rows) else 0
    rounds = math.ceil(min(max(each / MAX_SECONDS, per_worker), each / MIN_SECONDS))
    cuts = np.linspace(0, each * work.workers, rounds * work.workers + 1)[1:-1]
    bounds = [0, *sorted({*(np.searchsorted(spent, cuts) + 1).tolist(), len(rows)})]
    files = [_spill(work, table) for table in (rows, *shared)]
    key = digest_of(pickle.dumps(compute), *map(checksum, files))
    shards = [Shard(digest_of(key, span), partial(_compute_part, compute, files, *span)) for span in pairwise(bounds)]
    results = work.shards(description, shards)
    for file in files:
        file.unlink()
    return rows_in(results)


def _spill(work: Work, table: pa.Table) -> Path:
    path = work.scratch / f"{uuid.uuid4().hex}.arrow"
    feather.write_feather(table.combine_chunks(), path, compression="uncompressed")
    return path


def _compute_part(compute: Callable[..., pa.Table], files: list[Path], first: int, stop: int, threads: int) -> pa.Table:
    rows, *shared = (feather.read_table(file, memory_map=True) for file in files)
    return compute(rows[first:stop], *shared)
