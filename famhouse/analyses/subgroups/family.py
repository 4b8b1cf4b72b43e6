"""Reads a run's family from the warehouse, and aligns it if it is not aligned."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from famhouse.analyses.runner.shards import Shard
from famhouse.analyses.runner.step import digest_of
from famhouse.analyses.runner.work import Work
from famhouse.analyses.subgroups.align import MOST_ALIGNED, align, align_to_model, model_of_sample
from famhouse.analyses.subgroups.similarity import Codes
from famhouse.core.sql import Sql
from famhouse.methods.residues import encode_rows
from famhouse.methods.trees import Tree
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.subgroups.run_subgroups import Subgroups

SHARD_SEQUENCES = 500


@dataclass(frozen=True)
class Family:
    """An alignment's name, its members in the order of their names, and their rows."""

    alignment: str
    members: list[str]
    codes: Codes


def read_family(work: Work, step: "Subgroups") -> Family:
    """The step's family. If it has to be aligned, the alignment is stored under the run's name."""
    session = work.session
    session.keep("family", step.members().within("select member, ordinal, aligned, sequence from {}"))
    work.claim_name("hierarchies", "hierarchy")
    alignment = str(step.alignment)
    if session.value("select bool_or(aligned is null) from family"):
        work.claim_name("alignment_rows", "alignment")
        alignment, sequences = work.run, session.column("select distinct sequence from family order by 1")
        a3m = _aligned(work, sequences)
        matched = [re.sub("[a-z]+", "", row) for row in a3m]
        session.register("rows", {"sequence": sequences, "aligned": matched, "inserted": a3m})
        session.keep("family", "select member, ordinal, rows.* from family join rows using (sequence)")
        own = "select $run as alignment, * replace (nullif(inserted, aligned) as inserted) from family"
        work.write("alignment_rows", Sql(own, run=work.run))
        places = "select $own as alignment, member, genome, protein, start, stop from {}"
        work.write("member_sequences", step.places().within(places, own=work.run))
    members, rows = zip(*session.rows("select member, aligned from family order by member"), strict=True)
    return Family(alignment, list(members), encode_rows(rows))


def read_tree(session: Session, nodes: Sql, members: Sequence[str]) -> Tree | None:
    """The tree with these nodes, over the places of its tips among `members`."""
    rows = session.rows(nodes.within("select coalesce(parent, -1), coalesce(length, 0), member from {} order by node"))
    if not rows:
        return None
    place = {member: number for number, member in enumerate(members)}
    parent, length, tips = zip(*rows, strict=True)
    return Tree.of(parent, length, [place.get(member, -1) for member in tips], 0)


def _aligned(work: Work, sequences: list[str]) -> list[str]:
    """A row in A3M for each of some distinct sequences."""
    work.programs["kalign"] = version("kalign-python")
    if len(sequences) <= MOST_ALIGNED:
        return _computed(work, "Aligning", [(_align_all, sequences)], threaded=True)
    work.programs["pyhmmer"] = version("pyhmmer")
    (model,) = _computed(work, "Aligning a sample", [(_model, sequences)], threaded=True)
    parts = [sequences[start : start + SHARD_SEQUENCES] for start in range(0, len(sequences), SHARD_SEQUENCES)]
    return _computed(work, "Aligning to its HMM", [(_align_part, model, part) for part in parts], threaded=False)


def _computed(
    work: Work, description: str, calls: list[tuple[Callable[..., pa.Table], *tuple[Any, ...]]], *, threaded: bool
) -> list[Any]:
    shards = [Shard(digest_of(call.__name__, work.programs, *given), partial(call, *given)) for call, *given in calls]
    paths = work.shards(description, shards, threaded=threaded)
    return [value for path in paths for value in pq.ParquetFile(path).read()["value"].to_pylist()]


def _align_all(sequences: list[str], threads: int) -> pa.Table:
    return pa.table({"value": align(sequences, threads)})


def _model(sequences: list[str], threads: int) -> pa.Table:
    return pa.table({"value": [model_of_sample(sequences, threads)]})


def _align_part(model: bytes, sequences: list[str], threads: int) -> pa.Table:
    return pa.table({"value": align_to_model(model, sequences)})
