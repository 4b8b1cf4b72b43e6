"""Aligns each group and splits it, in shards."""

import re
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from famhouse.analyses.discover.paralogues import find_subfamilies
from famhouse.analyses.discover.support import against_shuffled
from famhouse.analyses.runner.shards import Shard
from famhouse.analyses.runner.step import digest_of
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.analyses.subgroups.align import LEAST_FILLED, MOST_ALIGNED, align, align_to_model, model_of_sample
from famhouse.analyses.subgroups.models import with_insertions
from famhouse.analyses.subgroups.representatives import members_by_label, representative
from famhouse.core.sql import Sql
from famhouse.methods.residues import encode_rows

if TYPE_CHECKING:
    from famhouse.analyses.discover.run_discover import Discover

SHARD_RESIDUES = 400_000
ROWS = pa.schema(
    dict.fromkeys(["parent", "member", "aligned", "inserted"], pa.string())
    | {"label": pa.int64(), "is_representative": pa.bool_(), "shuffled_llr": pa.float64()}
)
# A group's name, and its members' names, sequences and genomes.
Group = tuple[str, list[str], list[str], list[list[str]]]


def split_groups(work: Work, step: "Discover") -> None:
    """Make the table `split`: the members of each group that has a supported subfamily.

    `label` numbers the group's subfamilies, and is null for a member of none.
    """
    session = work.session
    session.keep("pieces", step.pieces())
    session.keep("members", Sql.beside(__file__, "members"))
    batches = session.rows(Sql.beside(__file__, "batches"), residues=SHARD_RESIDUES)
    settings = step.min_subfamily, step.shuffles, step.seed
    work.programs["kalign"] = version("kalign-python")
    shards = [
        Shard(digest_of(work.programs, settings, groups), partial(_split_all, groups, *settings))
        for (groups,) in batches
    ]
    session.register("no_rows", ROWS.empty_table())
    session.keep("split", rows_in(work.shards("Splitting groups", shards)) if shards else Sql("from no_rows"))


def _split_all(groups: list[Group], least: int, shuffles: int, seed: int, threads: int) -> pa.Table:
    found = (_split(*group, least, shuffles, seed) for group in groups)
    return pa.concat_tables([ROWS.empty_table(), *(pa.table(columns, ROWS) for columns in found if columns)])


def _split(
    parent: str,
    members: list[str],
    sequences: list[str],
    genomes: list[list[str]],
    least: int,
    shuffles: int,
    seed: int,
) -> dict[str, Any] | None:
    if len(sequences) <= MOST_ALIGNED:
        rows = with_insertions(align(sequences), LEAST_FILLED)
    else:
        rows = align_to_model(model_of_sample(sequences), sequences)
    aligned = [re.sub("[a-z]+", "", row) for row in rows]
    codes = encode_rows(aligned)
    found = find_subfamilies(codes, genomes, least, seed)
    is_large = np.bincount(found) >= least
    if is_large.sum() < 2:
        return None
    labels = np.where(is_large, is_large.cumsum() - 1, -1)[found]
    llrs, shuffled = against_shuffled(codes, labels, shuffles, seed)
    is_supported = llrs > np.maximum(shuffled, 0)
    if is_supported.sum() < 2:
        return None
    is_outside = (labels < 0) | ~is_supported[labels]
    is_representative = np.zeros(len(rows), np.bool_)
    is_representative[[representative(codes, own) for own in members_by_label(found)]] = True
    return {
        "parent": [parent] * len(rows),
        "member": members,
        "aligned": aligned,
        "inserted": [None if row == plain else row for row, plain in zip(rows, aligned, strict=True)],
        "label": pa.array(labels, mask=is_outside),
        "is_representative": is_representative & ~is_outside,
        "shuffled_llr": pa.array(shuffled[labels], mask=is_outside),
    }
