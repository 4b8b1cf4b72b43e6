"""Aligns and splits each group in shards, and writes the results."""

from functools import partial
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from famhouse.analyses.common.stable_ids import name_groups
from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.core.sql import Sql
from famhouse.methods.alignment import MIN_OCCUPANCY, align_family, match_columns, with_insertions
from famhouse.methods.hierarchies.hierarchy import Hierarchy
from famhouse.methods.hierarchies.report import Report
from famhouse.methods.hierarchies.scorer import Scorer
from famhouse.methods.residues import encode_rows
from famhouse.methods.subgroups.subfamilies import supported_subfamilies

SHARD_RESIDUES = 400_000
ROWS = pa.schema(
    dict.fromkeys(["parent", "member", "aligned", "inserted"], pa.string())
    | {"label": pa.int64(), "is_representative": pa.bool_(), "shuffled_llr": pa.float64()}
)
# A group's name, and its members' names, sequences and genomes.
Group = tuple[str, list[str], list[str], list[list[str]]]
WRITTEN_BY_SQL = (
    "subfamilies",
    "alignment_rows",
    "member_sequences",
    "hierarchies",
    "hierarchy_nodes",
    "hierarchy_members",
)


def split_groups(work: Work, pieces: Sql, min_size: int, shuffles: int, seed: int) -> Sql:
    """The members of each group that has supported subfamilies, with their rows. `label` is null outside those."""
    members = Sql.beside(__file__, "members").using(pieces=pieces)
    batches = work.session.column(Sql.beside(__file__, "batches", residues=SHARD_RESIDUES).using(members=members))
    settings = min_size, shuffles, seed
    work.programs["kalign"] = version("kalign-python")
    shards = [Shard(digest_of(work.programs, settings, each), partial(_split, each, *settings)) for each in batches]
    if not shards:
        return Sql("from no_rows").using(no_rows=ROWS.empty_table())
    return rows_in(work.shards("Splitting groups", shards))


def _split(groups: list[Group], min_size: int, shuffles: int, seed: int, threads: int) -> pa.Table:
    tables = [ROWS.empty_table()]
    for parent, members, sequences, genomes in groups:
        rows = with_insertions(align_family(sequences), MIN_OCCUPANCY)
        aligned = list(map(match_columns, rows))
        if found := supported_subfamilies(encode_rows(aligned), genomes, min_size, shuffles, seed):
            labels, is_representative, shuffled = found
            columns = {
                "parent": [parent] * len(rows),
                "member": members,
                "aligned": aligned,
                "inserted": [None if row == plain else row for row, plain in zip(rows, aligned, strict=True)],
                "label": pa.array(labels, mask=labels < 0),
                "is_representative": is_representative,
                "shuffled_llr": pa.array(shuffled, mask=labels < 0),
            }
            tables.append(pa.table(columns, ROWS))
    return pa.concat_tables(tables)


def write_results(work: Work, pieces: Sql, split: Sql) -> None:
    """Name the subfamilies, score each split group as a hierarchy, and write the library."""
    found = split.within("select member, parent || ' ' || label as label from {} where label is not null")
    before = Sql("select member, subgroup as name from store.subgroups where run = $run", run=work.run)
    tables = {
        "members": Sql.beside(__file__, "members"),
        "split": split,
        "names": name_groups(work, found, before, "S"),
    }
    named = work.session.arrow(Sql.beside(__file__, "named", run=work.run).using(pieces=pieces, **tables))
    subgroups = Sql("select *, false as is_dropout from named where subgroup is not null")
    work.write("subgroups", subgroups.using(named=named))
    for table in WRITTEN_BY_SQL:
        work.write(table, Sql.beside(__file__, table, run=work.run).using(named=named, pieces=pieces))

    groups = work.session.rows(Sql.beside(__file__, "to_score").using(named=named))
    scores = work.map("Scoring subfamilies", [partial(_scores, *group) for group in groups])
    for table in scores[0] if scores else ():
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
