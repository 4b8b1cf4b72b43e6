"""Reads a family from the warehouse, aligning it if need be, and writes its subgroups, curves, tree and hierarchy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from famhouse.analyses.common.stable_ids import name_groups
from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.methods.alignment import Task, align_family, match_columns
from famhouse.methods.arrays import Codes
from famhouse.methods.residues import encode_rows
from famhouse.methods.subgroups.automata import Levels
from famhouse.methods.subgroups.grouping import Grouping


@dataclass(frozen=True)
class Family:
    """An alignment's name, its members in the order of their names, and their rows."""

    alignment: str
    members: list[str]
    codes: Codes


def read_family(work: Work, alignment: str, members: Sql, places: Sql | None) -> Family:
    """The family of these members. If it has to be aligned, the alignment is stored under the run's name.

    Without `places`, its rows have those of the set that they came from, so that a new genome changes nothing here.
    """
    session, rows = work.session, members.within("select member, ordinal, aligned, sequence from {}")
    work.claim_name("hierarchies", "hierarchy")
    if session.value(rows.within("select bool_or(aligned is null) from {}")):
        work.claim_name("alignment_rows", "alignment")
        sequences = session.column(rows.within("select distinct sequence from {} order by 1"))
        work.programs.update(kalign=version("kalign-python"), pyhmmer=version("pyhmmer"))
        a3m = align_family(sequences, partial(_as_shards, work))
        found = {"sequence": sequences, "aligned": list(map(match_columns, a3m)), "inserted": a3m}
        rows = Sql("select member, ordinal, a3m.* from family join a3m using (sequence)").using(family=rows, a3m=found)
        own = "select $own as alignment, * replace (nullif(inserted, aligned) as inserted) from {}"
        work.write("alignment_rows", rows.within(own, own=work.run))
        if places:
            own = "select $own as alignment, member, genome, protein, start, stop from {}"
            work.write("member_sequences", places.within(own, own=work.run))
        else:
            work.write("aligned_sets", {"alignment": [alignment]})
        alignment = work.run
    names, aligned = zip(*session.rows(rows.within("select member, aligned from {} order by member")), strict=True)
    return Family(alignment, list(names), encode_rows(aligned))


def _as_shards(work: Work, description: str, tasks: Sequence[Task], threaded: bool) -> list[Any]:
    shards = [Shard(digest_of(task.func.__name__, work.programs, *task.args), partial(_table, task)) for task in tasks]
    paths = work.shards(description, shards, threaded=threaded)
    return [value for path in paths for value in pq.ParquetFile(path).read()["value"].to_pylist()]


def _table(task: Task, threads: int) -> pa.Table:
    return pa.table({"value": task(threads)})


def write_grouping(work: Work, family: Family, grouping: Grouping) -> None:
    members = pa.array(family.members)
    roles = {"is_dropout": grouping.is_dropout, "is_representative": grouping.is_representative}
    found = pa.table({"member": members, "label": grouping.labels} | roles)
    before = Sql("select member, subgroup as name from store.subgroups where run = $run", run=work.run)
    named = name_groups(work, Sql("select member, label from found").using(found=found), before, "S")
    named = named.within("select *, name as subgroup from {} join found using (member)").using(found=found)

    names = {"run": work.run, "alignment": family.alignment}
    work.write("subgroups", named.within("select *, $alignment as alignment from {}", **names))
    work.write("hierarchies", {"hierarchy": [work.run], "alignment": [family.alignment], "scheme": ["plain"]})
    work.write("hierarchy_nodes", Sql.beside(__file__, "hierarchy_nodes", **names).using(named=named))
    placed = "select $run as hierarchy, member, if(is_dropout, 'root', subgroup) as node from {}"
    work.write("hierarchy_members", named.within(placed, **names))
    described = Sql("from store.subgroup_descriptions semi join named using (subgroup) where run = $run", run=work.run)
    work.write("subgroup_descriptions", described.using(named=named))

    tree = grouping.tree
    nodes = {
        "node": np.arange(len(tree)),
        "parent": pa.array([None, *tree.parents[1:]], pa.int64()),
        "member": members.take(pa.array(tree.rows, mask=~tree.is_tip)),
        "length": tree.lengths,
    }
    work.write("subgroup_trees", nodes)
    if grouping.levels:
        work.write("subgroup_levels", _level_rows(family.alignment, grouping.levels))


def _level_rows(alignment: str, levels: Levels) -> dict[str, object]:
    level = np.arange(1, len(levels.ass) + 1)
    curves = {
        "ass": levels.ass,
        "ass_representatives": levels.ass_representatives,
        "t_value": levels.t_value,
        "threshold": np.where(level == levels.chosen, levels.threshold(), np.nan),
    }
    return {name: pa.array(values, mask=np.isnan(values)) for name, values in curves.items()} | {
        "alignment": [alignment] * len(level),
        "level": level,
        "subgroups": levels.subgroups,
        "is_chosen": level == levels.chosen,
    }
