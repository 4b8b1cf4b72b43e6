"""Runs SQL that is not trusted: it cannot write, read outside the warehouse, or run without limit.

No one of DuckDB's own guards is enough, so there are three:

- The parse tree may only select. `with x as (copy ...) select 1` counts as a SELECT, the files that may be read
  may be overwritten too, and table functions such as `query` run SQL that the tree does not show.
- The connection may open only the snapshot's files, and its settings are locked.
- The query runs in a process of its own, which the system limits. DuckDB does not count the memory of one huge
  value, and cannot be interrupted while it makes it.
"""

import glob
import json
import resource
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from famhouse.core.resources import Resources
from famhouse.errors import DataError, FamhouseError, UsageError
from famhouse.store.folder import Folder
from famhouse.store.history import open_snapshot
from famhouse.store.limited import MAX_THREADS, run_limited
from famhouse.store.result import last_statement, sql_errors
from famhouse.store.session import Session

READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
TABLE_FUNCTIONS = {
    *("range", "generate_series", "unnest", "json_each", "json_tree"),
    *("duckdb_columns", "duckdb_views", "duckdb_functions"),
}
MAX_QUERY_LENGTH = 100_000
_REFUSED = 3


@dataclass(frozen=True)
class Limits:
    """What one query may take. `memory`, and `size` of its result, are in bytes."""

    seconds: float = 30
    rows: int = 100_000
    size: int = 256 << 20
    memory: int = 4 << 30


def confined_rows(session: Session, query: str, limits: Limits) -> tuple[pa.Table, bool]:
    """The first rows of a query on a session's snapshot, and whether they are all of them."""
    if len(query) > MAX_QUERY_LENGTH:
        raise UsageError(f"the query is longer than {MAX_QUERY_LENGTH:,} characters")
    memory = min(limits.memory, session.resources.memory)
    request = {
        "root": str(session.root),
        "snapshot": session.manifest.snapshot,
        "threads": min(session.resources.threads, MAX_THREADS),
        "query": query,
        "limits": asdict(limits) | {"memory": memory},
    }
    done = run_limited([__name__], json.dumps(request).encode(), limits.seconds, memory, "query")
    if done.returncode == _REFUSED:
        raise DataError(done.stdout.decode())
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise DataError(f"the query's process failed, perhaps at its {memory >> 20:,} MB of memory. {last_words}")
    rows = pa.ipc.open_stream(done.stdout).read_all()
    return rows.slice(0, limits.rows), len(rows) <= limits.rows


def require_select(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    """Refuse anything but one statement that only selects."""
    statements = connection.extract_statements(query)
    if len(statements) != 1:
        raise UsageError("give one statement" if statements else "the query is empty")
    refusal = UsageError("only a SELECT is allowed here (and a PIVOT must list its values with IN)")
    tree = json.loads(connection.execute("select json_serialize_sql(?)", [query]).fetchall()[0][0])
    if tree["error"]:
        raise refusal
    for node in _nodes(tree):
        kind = node.get("type")
        if isinstance(kind, str) and kind.endswith("_NODE") and kind not in READING_NODES:
            raise refusal
        if kind == "TABLE_FUNCTION" and (name := node["function"].get("function_name")) not in TABLE_FUNCTIONS:
            raise UsageError(f"{name}() is not allowed here: only the warehouse's views can be read")


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes(branch)


def _confine(session: Session) -> None:
    files = [str(session.root / path) for path in sorted(session.manifest.paths())]
    # With no folder to spill to, memory is a limit on disk space too.
    session.connection.execute("set temp_directory = ''")
    session.connection.execute("set allowed_paths = $files", {"files": [*files, *map(glob.escape, files)]})
    session.connection.execute("set enable_external_access = false; set lock_configuration = true")


def _first_rows(session: Session, query: str, limits: Limits) -> pa.Table:
    """One row more than the limit, if there is one, so that the caller can tell."""
    rows = session.connection.sql(last_statement(session, query)).limit(limits.rows + 1).to_arrow_table()
    if rows.nbytes > limits.size:
        raise DataError(f"the result is larger than {limits.size >> 20:,} MB: select less, or use the command line")
    return rows


def _answer(root: str, snapshot: int, threads: int, query: str, limits: dict[str, Any]) -> pa.Table:
    allowed = Limits(**limits)
    with sql_errors(), open_snapshot(Folder(Path(root)), Resources(threads, allowed.memory), snapshot) as session:
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        require_select(session.connection, query)
        session.create_views(query)
        _confine(session)
        return _first_rows(session, query, allowed)


def _serve() -> None:
    try:
        rows = _answer(**json.load(sys.stdin))
    except (FamhouseError, OSError, MemoryError, RecursionError, pa.ArrowException) as error:
        sys.stdout.buffer.write((str(error) or "out of memory")[:10_000].encode())
        sys.exit(_REFUSED)
    with pa.ipc.new_stream(sys.stdout.buffer, rows.schema) as stream:
        stream.write_table(rows)


if __name__ == "__main__":
    _serve()
