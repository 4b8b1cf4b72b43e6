"""Identifies a visitor's sequences in a process of its own, since a kernel cannot be interrupted."""

import pyarrow as pa
import pyarrow.parquet as pq

from famhouse.errors import DataError, UsageError
from famhouse.store.confined import MAX_QUERY_LENGTH, Limits
from famhouse.store.limited import MAX_THREADS, run_limited
from famhouse.store.session import Session


def confined_identify(session: Session, fasta: str, limits: Limits) -> pa.Table:
    if len(fasta) > MAX_QUERY_LENGTH:
        raise UsageError(f"that is over {MAX_QUERY_LENGTH:,} characters: use `famhouse identify FILE`")
    words = ["famhouse", "-q", "-w", str(session.root), "identify", "-", "--format", "parquet"]
    words += ["--at", f"#{session.manifest.snapshot}", "--threads", str(min(session.resources.threads, MAX_THREADS))]
    memory = min(limits.memory, session.resources.memory)
    done = run_limited(words, fasta.encode(), limits.seconds, memory, "search")
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = last_words.removeprefix("famhouse: ").removeprefix("stdin, ")
        raise DataError(cause or f"the search failed, perhaps at its {memory >> 20:,} MB of memory")
    return pq.read_table(pa.BufferReader(done.stdout))
