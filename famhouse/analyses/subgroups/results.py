"""Writes a grouping as a run's subgroups, curves and tree, and as the hierarchy of its name."""

import numpy as np
import pyarrow as pa

from famhouse.analyses.common.stable_ids import name_groups
from famhouse.analyses.runner.work import Work
from famhouse.analyses.subgroups.automata import Levels
from famhouse.analyses.subgroups.family import Family
from famhouse.analyses.subgroups.grouping import Grouping
from famhouse.core.sql import Sql


def write_grouping(work: Work, family: Family, grouping: Grouping) -> None:
    session, members = work.session, pa.array(family.members)
    roles = {"is_dropout": grouping.is_dropout, "is_representative": grouping.is_representative}
    session.register("found", {"member": members, "label": grouping.labels} | roles)
    before = Sql("select member, subgroup as name from store.subgroups where run = $run", run=work.run)
    named = name_groups(work, Sql("select member, label from found"), before, "S")
    session.keep("named", named.within("select *, name as subgroup from {} join found using (member)"))

    names = {"run": work.run, "alignment": family.alignment}
    work.write("subgroups", Sql("select *, $alignment as alignment from named", **names))
    work.write("hierarchies", {"hierarchy": [work.run], "alignment": [family.alignment], "scheme": ["plain"]})
    work.write("hierarchy_nodes", Sql.beside(__file__, "hierarchy_nodes", **names))
    work.write("hierarchy_members", Sql("select $run as hierarchy, member, subgroup as node from named", **names))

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
