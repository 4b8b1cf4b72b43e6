"""Searches some sequences against the whole warehouse, and asks each current run about them. Nothing is stored."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

from famhouse.analyses.runner.ledger import Run, read_runs
from famhouse.analyses.runner.shards import Executor
from famhouse.analyses.runner.work import Work
from famhouse.core.limits import MAX_LENGTH
from famhouse.core.sql import Sql
from famhouse.methods.search import builtin
from famhouse.methods.search.hits import HITS
from famhouse.store.session import Session

BLOCK_SEQUENCES = 150_000
# The analyses that can examine a sequence, with how the answers of several current runs make one.
_LAST = "last(columns(* exclude digest))"
EXAMINING = {"annotate": _LAST, "families": "flatten(list(domains)) as domains", "discover": _LAST}


def identify(session: Session, given: pa.Table) -> pa.Table:
    """A row for each of the sequences (digest, name, length, sequence), whose digests are -1, -2 and so on."""
    with tempfile.TemporaryDirectory() as folder:
        sequences, hits = Sql("from given").using(given=given), _search(session, given)
        rows = Sql.beside(__file__, "nearest").using(sequences=sequences, found=hits)
        current = [run for run in read_runs(session).values() if run.is_current]
        for analysis, merged in EXAMINING.items():
            runs = [run for run in current if run.analysis == analysis]
            if said := [_examined(session, run, sequences, hits, Path(folder)) for run in runs]:
                more = Sql(f"select digest, {merged} from said group by digest").using(said=pa.concat_tables(said))
                rows = Sql("from so_far left join more using (digest)").using(so_far=rows, more=more)
        return session.arrow(rows.within("select * exclude (digest) from {} order by digest desc"))


def _examined(session: Session, run: Run, sequences: Sql, hits: Sql, scratch: Path) -> pa.Table:
    work = Work(run.step, run.run, list(run.upstream), session, scratch, Executor(session.resources.threads))
    work.shard_folder = scratch
    return session.arrow(run.step.examine(work, sequences, hits))


def _search(session: Session, given: pa.Table) -> Sql:
    """The hits against every loaded sequence, as rows of `store.sequence_hits`."""
    loaded = session.arrow("select digest, sequence from store.sequences where strlen(sequence) <= $n", n=MAX_LENGTH)
    queries, found = given["sequence"].to_pylist(), [HITS.empty_table()]
    for first in range(0, len(loaded), BLOCK_SEQUENCES):
        block = loaded.slice(first, BLOCK_SEQUENCES)
        for batch in builtin.search(queries, block["sequence"].to_pylist(), threads=session.resources.threads):
            named = {
                "query": -1 - batch["query"].to_numpy().astype(np.int64),
                "subject": block["digest"].take(batch["subject"]),
            }
            found.append(pa.table({name: batch[name] for name in batch.column_names} | named, schema=HITS))
    return Sql("from searched").using(searched=pa.concat_tables(found))
