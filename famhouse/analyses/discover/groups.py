"""Splits in shards the groups that changed since the run's last result, keeps the others', and writes them all."""

from collections import defaultdict
from functools import partial
from importlib.metadata import version

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from famhouse.analyses.common.stable_ids import name_groups
from famhouse.analyses.common.upstream import SCORE_TABLES
from famhouse.analyses.discover.settings import Settings
from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log
from famhouse.core.sql import Sql

SHARD_RESIDUES, SHARDS_PER_WORKER = 400_000, 4
# So many take about as long as a process does to start, without Kalign and with it.
PROCESS_RESIDUES, KALIGN_RESIDUES = 1_000_000, 200_000
WRITTEN_BY_SQL = (
    "subfamilies",
    "alignment_rows",
    "member_sequences",
    "hierarchies",
    "hierarchy_nodes",
    "hierarchy_members",
)
NODE_COLUMNS = {"node", "parent", "supergroup", "assigned_node"}


def discover(work: Work, pieces: Sql, settings: Settings) -> None:
    """Write the subfamilies of the groups of `pieces`, their scores, and the library."""
    session, run = work.session, work.run
    if settings.is_remote:
        work.programs["kalign"] = version("kalign-python")
    by_group = Sql.beside(__file__, "fingerprints", settings=digest_of(work.step.version, settings, work.programs))
    fingerprints = session.arrow(by_group.using(pieces=pieces))
    work.write("discover_groups", fingerprints)
    same = Sql(
        "select parent from now semi join (from store.discover_groups where run = $run) using (fingerprint)", run=run
    )
    unchanged = session.arrow(same.using(now=fingerprints))
    if len(unchanged):
        log.info(f"{run}: {len(fingerprints) - len(unchanged):,} of {counted(len(fingerprints), 'group')} changed")

    changed = Sql("from pieces anti join unchanged using (parent)").using(pieces=pieces, unchanged=unchanged)
    fresh = _split_in_shards(work, changed, fingerprints, settings)
    split = Sql.beside(__file__, "kept_rows", run=run).using(unchanged=unchanged)
    if "members" in fresh:
        split = Sql("from fresh union all from kept").using(fresh=fresh["members"], kept=split)
    named = _write_members(work, pieces, session.arrow(split))

    names = session.arrow(
        Sql("select distinct label, subgroup from named union select 'root', 'root'").using(named=named)
    )
    for table in SCORE_TABLES:
        if len(unchanged):
            kept = f"from store.{table} where run = $run and hierarchy in (select $run || '/' || parent from unchanged)"
            work.write(table, Sql(kept, run=run).using(unchanged=unchanged))
        if table in fresh:
            work.write(table, _with_names(fresh[table], names))


def _split_in_shards(work: Work, pieces: Sql, fingerprints: pa.Table, settings: Settings) -> dict[str, pa.Table]:
    """The tables of `split_batch`, for all the groups."""
    sizes = {"residues": SHARD_RESIDUES, "batches": SHARDS_PER_WORKER * work.workers}
    members = Sql.beside(__file__, "members").using(pieces=pieces)
    batches = work.session.rows(
        Sql.beside(__file__, "batches", **sizes).using(members=members, fingerprints=fingerprints)
    )
    if not batches:
        return {}
    from famhouse.analyses.discover.splitting import split_batch

    shards = [
        Shard(digest_of(work.run, key), partial(split_batch, work.run, each, settings)) for _, key, each in batches
    ]
    residues, parts = sum(size for size, *_ in batches), defaultdict(list)
    # Kalign holds the GIL throughout. The rest holds it for under half of the time, which two threads can share.
    processes = residues // KALIGN_RESIDUES if settings.is_remote else residues // PROCESS_RESIDUES * (work.threads > 2)
    for path in work.shards("Splitting groups", shards, processes=processes):
        shard = pq.ParquetFile(path).read()
        for name in shard.column_names:
            parts[name].append(pa.Table.from_struct_array(shard[name].combine_chunks().flatten()))
    return {name: pa.concat_tables(tables) for name, tables in parts.items()}


def _write_members(work: Work, pieces: Sql, split: pa.Table) -> pa.Table:
    """Name the subfamilies, write the alignments and hierarchies, and return the members with their names."""
    found = Sql("select member, label from split where label is not null").using(split=split)
    before = Sql("select member, subgroup as name from store.subgroups where run = $run", run=work.run)
    pieces = Sql("from every semi join split using (parent)").using(every=pieces, split=split)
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
    return named


def _with_names(scores: pa.Table, names: pa.Table) -> pa.Table:
    """A score table with the subfamilies' names in place of their labels."""
    for column in NODE_COLUMNS.intersection(scores.column_names):
        places = pc.index_in(scores[column], names["label"].combine_chunks(), skip_nulls=True)
        scores = scores.set_column(scores.column_names.index(column), column, names["subgroup"].take(places))
    return scores
