"""Names the subfamilies, scores each split group as a hierarchy, and writes the library."""

from functools import partial

import numpy as np
import pyarrow as pa

from famhouse.analyses.common.stable_ids import name_groups
from famhouse.analyses.hierarchies.hierarchy import Hierarchy
from famhouse.analyses.hierarchies.report import Report
from famhouse.analyses.hierarchies.scorer import Scorer
from famhouse.analyses.hierarchies.scoring import SCORE_TABLES
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.methods.residues import encode_rows

WRITTEN_BY_SQL = (
    "subfamilies",
    "alignment_rows",
    "member_sequences",
    "hierarchies",
    "hierarchy_nodes",
    "hierarchy_members",
)


def write_results(work: Work) -> None:
    """Write the run's tables from `split`."""
    session = work.session
    found = Sql("select member, parent || ' ' || label as label from split where label is not null")
    before = Sql("select member, subgroup as name from store.subgroups where run = $run", run=work.run)
    session.keep("names", name_groups(work, found, before, "S"))
    session.keep("named", Sql.beside(__file__, "named"), run=work.run)
    work.write("subgroups", Sql("select *, false as is_dropout from named where subgroup is not null"))
    for table in WRITTEN_BY_SQL:
        work.write(table, Sql.beside(__file__, table, run=work.run))

    groups = session.rows(Sql.beside(__file__, "to_score"))
    scores = work.map("Scoring subfamilies", [partial(_scores, *group) for group in groups])
    for table in SCORE_TABLES if scores else ():
        work.write(table, pa.concat_tables([tables[table] for tables in scores]))


def _scores(
    alignment: str, members: list[str], rows: list[str], subfamilies: list[str | None], phyla: list[str | None]
) -> dict[str, pa.Table]:
    (names, labels), (_, phylum_of) = _numbered(subfamilies), _numbered(phyla)
    scorer = Scorer(encode_rows(rows))
    return Report(
        scorer, scorer.fit(Hierarchy.flat(labels)), alignment, alignment, ["root", *names], members, phylum_of
    ).tables()


def _numbered(values: list[str | None]) -> tuple[list[str], np.ndarray]:
    """The distinct values as they first appear, and each one's number among those: -1 for None."""
    encoded = pa.array(values, pa.string()).dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy().astype(np.int64)
