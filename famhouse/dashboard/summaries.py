"""The tables that take a pass over every protein. Each is worked out once for a snapshot, and pages look rows up."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from famhouse.core.console import log
from famhouse.core.sql import Sql
from famhouse.dashboard.reader import Reader
from famhouse.errors import FamhouseError
from famhouse.warehouse import Warehouse

_prepared: set[tuple[Path, int]] = set()

_CLUSTERS = """
    select cluster, gene, description, kind, genomes, proteins
    from cluster_summary where run = $run order by genomes desc, proteins desc, cluster
"""
_FAMILIES = """
    select family, description as name, superfamily, superfamily_name, gene, protein_name, genomes, proteins, domains,
        doubtful, confidence
    from family_summary where run = $run order by genomes desc, proteins desc, family
"""
_FOUND_FAMILIES = """
    select family, description as name
    from (select distinct run, unnest([superfamily, family]) as family from store.trusted_domains)
    left join store.family_names using (run, family)
    where run in (select run from runs where is_current) and family is not null
    group by all order by all
"""
_TREES = "select run from runs where analysis = 'species-tree' and (parameters ->> 'clusters') = $run"


def totals(reader: Reader) -> dict[str, Any]:
    return reader.row(Sql.beside(__file__, "totals"))


def has_tree(reader: Reader) -> bool:
    """Whether the current clustering's tree is kept. Inferring it can take minutes, which no page should."""
    return any(reader.column(_TREES, run=run) for run in reader.runs("clusters"))


def genomes_and_references(reader: Reader) -> list[str]:
    return reader.column("select distinct genome from store.proteins order by genome")


def family_names(reader: Reader) -> pa.Table:
    return reader.sql(_FOUND_FAMILIES)


def genomes(reader: Reader) -> pa.Table:
    return reader.sql("from genome_summary order by genome")


def clusters(reader: Reader, run: str) -> pa.Table:
    return reader.sql(_CLUSTERS, run=run)


def families(reader: Reader, run: str) -> pa.Table:
    return reader.sql(_FAMILIES, run=run)


def row_of(rows: pa.Table, column: str, value: str) -> dict[str, Any]:
    """The row with a value; empty if there is none."""
    return next(iter(rows.filter(pc.field(column) == value).to_pylist()), {})


def prepare(warehouse: Warehouse) -> None:
    """Start to work out the newest snapshot's summaries, and what pages open with, unless that is done."""
    if (key := (warehouse.path, warehouse.folder.current())) not in _prepared:
        _prepared.add(key)
        threading.Thread(target=_prepare, args=(warehouse,), daemon=True).start()


def _prepare(warehouse: Warehouse) -> None:
    started = time.monotonic()
    with suppress(FamhouseError), closing(Reader(warehouse)) as reader:
        tasks: list[Callable[[], object]] = [partial(totals, reader)]
        tasks += [partial(reader.plot, "presence")] * has_tree(reader)
        tasks += [partial(reader.query, "completeness"), partial(genomes, reader), partial(family_names, reader)]
        tasks += [partial(clusters, reader, run) for run in reader.runs("clusters")]
        tasks += [partial(families, reader, run) for run in reader.runs("families")]
        tasks += [partial(reader.plot, "cluster-sizes", run=run) for run in reader.runs("clusters")]
        tasks += [partial(reader.query, "core-clusters")]
        tasks += [partial(reader.plot, name) for name in ("genome-content", "pangenome")]
        for task in tasks:
            # The page that wants it will say what is wrong. And a newer snapshot has a thread of its own.
            with suppress(FamhouseError):
                if warehouse.folder.current() == reader.snapshot:
                    task()
        log.info(f"Summed up snapshot {reader.snapshot} in {time.monotonic() - started:.1f} s")
