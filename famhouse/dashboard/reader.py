"""What a page reads through: one snapshot, so that a load in mid-page changes nothing, and a cache."""

import json
import logging
import tempfile
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

import pyarrow as pa
import streamlit as st

from famhouse.core.console import log
from famhouse.core.sql import Sql, literal
from famhouse.lookup import NotRunError, how_to_run, serving_as
from famhouse.queries.profiles.labels import Labelled
from famhouse.store.result import Result
from famhouse.warehouse import Warehouse

T = TypeVar("T")
_STALE = "select run from runs where is_stale and is_current order by run"


class _Warnings(logging.Handler):
    """Those of one thread, since other visitors' pages are drawn at the same time."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.thread, self.said = threading.get_ident(), list[str]()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            self.said.append(record.getMessage())


@st.cache_resource(max_entries=300, show_spinner=False)
def _remembered(key: str, _compute: Callable[[], Any]) -> tuple[Any, list[str]]:
    log.addHandler(warnings := _Warnings())
    try:
        return _compute(), warnings.said
    finally:
        log.removeHandler(warnings)


class Reader:
    """The verbs of `Warehouse` on the snapshot that was newest when the page was asked for. Rows are Arrow tables.

    What the command line would print as a warning goes to `warn`, once, also when the answer is a remembered one.
    """

    def __init__(self, warehouse: Warehouse, warn: Callable[[str], None] = lambda _: None) -> None:
        self.warehouse, self._warn, self._said = warehouse, warn, set[str]()
        self._session = warehouse.session()
        self.snapshot = self._session.manifest.snapshot

    def close(self) -> None:
        self._session.close()

    def remembered(self, compute: Callable[[], T], *key: object) -> T:
        # A snapshot never changes. Its time tells it from that of a warehouse rebuilt in the same place.
        value, warnings = _remembered(
            repr((self.warehouse.path, self.snapshot, self._session.manifest.time, key)), compute
        )
        for warning in warnings:
            if warning not in self._said:
                self._said.add(warning)
                self._warn(warning)
        return cast(T, value)

    def sql(self, query: str | Sql, /, **parameters: Any) -> pa.Table:
        if isinstance(query, Sql):
            return self.sql(query.text, **query.parameters, **parameters)
        return self.remembered(lambda: self._session.arrow(query, **parameters), query, parameters)

    def column(self, query: str, /, **parameters: Any) -> list[Any]:
        return list(self.sql(query, **parameters).column(0).to_pylist())

    def row(self, query: str | Sql, /, **parameters: Any) -> dict[str, Any]:
        """The first row of a query; empty if it has none."""
        return next(iter(self.sql(query, **parameters).slice(0, 1).to_pylist()), {})

    def runs(self, analysis: str) -> list[str]:
        """The current runs of an analysis, newest first."""
        query = "select run from runs where is_current and analysis in $analyses order by snapshot desc"
        return self.column(query, analyses=serving_as(analysis))

    def stale_runs(self) -> list[str]:
        return self.column(_STALE)

    def needed(self, analysis: str) -> list[str]:
        """The current runs of an analysis, or else the error that names the command to run."""
        if runs := self.runs(analysis):
            return runs
        raise NotRunError(f"this needs {self.how_to_run(analysis)} first")

    def how_to_run(self, analysis: str) -> str:
        return how_to_run(self._session, "orthogroups" if analysis == "clusters" else analysis)

    def query(self, name: str, /, **options: Any) -> pa.Table:
        return self.remembered(lambda: self.warehouse.query(name, at=self.snapshot, **options).arrow(), name, options)

    def is_of_numbers(self, trait: str) -> bool:
        return self.remembered(lambda: Labelled(trait=trait).numbers(self._session) is not None, "numbers", trait)

    def labels(self, **options: Any) -> Mapping[str, float]:
        """Each genome's number, or whether it has a trait, as the options of `query trait` say to read that."""
        asked = Labelled(**options)
        return self.remembered(lambda: asked.numbers(self._session) or asked.labels(self._session), asked)

    def confined_sql(self, query: str) -> tuple[pa.Table, bool]:
        def answer() -> tuple[pa.Table, bool]:
            result, is_whole = self.warehouse.confined_sql(query, at=self.snapshot)
            return result.arrow(), is_whole

        return self.remembered(answer, "confined", query)

    def identify(self, fasta: str) -> pa.Table:
        return self.remembered(lambda: self.warehouse.confined_identify(fasta, at=self.snapshot).arrow(), fasta)

    def snapshot_at(self, name: str) -> int:
        """The snapshot that a number, a release's label or `source@label` means."""
        with self.warehouse.session(name) as session:
            return session.manifest.snapshot

    def diff(self, old: int, new: int) -> pa.Table:
        return self.remembered(lambda: self.warehouse.diff(old, new, rows=True).arrow(), "diff", old, new)

    def plot(self, name: str, /, **options: Any) -> dict[str, Any]:
        """A figure's Vega-Lite specification."""

        def draw() -> str:
            return str(self.warehouse.plot(name, at=self.snapshot, **options).to_json(validate=False, indent=None))

        return dict(json.loads(self.remembered(draw, "plot", name, options)))

    # A download is made when its button is pressed, after the page is done, so these open sessions of their own.

    def file(self, rows: pa.Table, format: str) -> bytes:
        """Rows as a file. A spreadsheet needs the byte-order mark to read a CSV as UTF-8."""
        content = _written(f"rows.{format}", Result(self.warehouse.session(self.snapshot), rows).write)
        return "\N{BYTE ORDER MARK}".encode() * (format == "csv") + content

    def image(self, name: str, /, **options: Any) -> bytes:
        return _written("figure.svg", lambda path: self.warehouse.plot(name, path, at=self.snapshot, **options))

    def export(self, export: str, name: str, /, **options: Any) -> bytes:
        return _written(name, lambda path: self.warehouse.export(export, path, at=self.snapshot, **options))

    def fasta(self, rows: pa.Table, genome: str | None) -> bytes:
        """The proteins of some rows, which are of one genome or else have a column of them."""
        genomes = [genome] * len(rows) if genome else rows["genome"].to_pylist()
        pairs = [pair for pair in zip(genomes, rows["protein"].to_pylist(), strict=True) if all(pair)]
        values = ", ".join(f"({literal(genome)}, {literal(protein)})" for genome, protein in pairs)
        return self.export("fasta", "proteins.faa", query=f"from (values {values}) as chosen (genome, protein)")


def _written(name: str, write: Callable[[Path], object]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, name))
        return Path(folder, name).read_bytes()
