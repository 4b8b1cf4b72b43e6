"""What a page reads through: one snapshot, so that a load in mid-page changes nothing, and a cache."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import pyarrow as pa
import streamlit as st

from famhouse.core.sql import Sql
from famhouse.lookup import serving_as
from famhouse.store.result import Result
from famhouse.warehouse import Warehouse

T = TypeVar("T")


@st.cache_resource(max_entries=200, ttl="1h", show_spinner="Reading the warehouse")
def _remembered(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


class Reader:
    """The verbs of `Warehouse` on the snapshot that was newest when the page was asked for. Rows are Arrow tables."""

    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        with warehouse.session() as session:
            self.snapshot, self._time = session.manifest.snapshot, session.manifest.time

    def _cached(self, compute: Callable[[], T], *key: object) -> T:
        # A snapshot never changes. Its time tells it from that of a warehouse rebuilt in the same place.
        return cast(T, _remembered(repr((self.warehouse.path, self.snapshot, self._time, key)), compute))

    def sql(self, query: str | Sql, /, **parameters: Any) -> pa.Table:
        if isinstance(query, Sql):
            return self.sql(query.text, **query.parameters, **parameters)
        return self._cached(
            lambda: self.warehouse.sql(query, at=self.snapshot, **parameters).arrow(), query, parameters
        )

    def column(self, query: str, /, **parameters: Any) -> list[Any]:
        return list(self.sql(query, **parameters).column(0).to_pylist())

    def row(self, query: str | Sql, /, **parameters: Any) -> dict[str, Any]:
        """The first row of a query; empty if it has none."""
        return next(iter(self.sql(query, **parameters).slice(0, 1).to_pylist()), {})

    def runs(self, analysis: str) -> list[str]:
        """The current runs of an analysis, newest first."""
        query = "select run from runs where is_current and analysis in $analyses order by snapshot desc"
        return self.column(query, analyses=serving_as(analysis))

    def query(self, name: str, /, **options: Any) -> pa.Table:
        return self._cached(lambda: self.warehouse.query(name, at=self.snapshot, **options).arrow(), name, options)

    def confined_sql(self, query: str) -> tuple[pa.Table, bool]:
        def answer() -> tuple[pa.Table, bool]:
            result, is_whole = self.warehouse.confined_sql(query, at=self.snapshot)
            return result.arrow(), is_whole

        return self._cached(answer, "confined", query)

    def diff(self, old: int, new: int) -> pa.Table:
        return self._cached(lambda: self.warehouse.diff(old, new, rows=True).arrow(), "diff", old, new)

    def plot(self, name: str, /, **options: Any) -> dict[str, Any]:
        """A figure's Vega-Lite specification."""

        def draw() -> str:
            return str(self.warehouse.plot(name, at=self.snapshot, **options).to_json(validate=False, indent=None))

        return dict(json.loads(self._cached(draw, "plot", name, options)))

    def file(self, rows: pa.Table, name: str) -> bytes:
        """Rows as a file, in the format of its name."""
        return _written(name, Result(self.warehouse.session(self.snapshot), rows).write)

    def export(self, export: str, name: str, /, **options: Any) -> bytes:
        return _written(name, lambda path: self.warehouse.export(export, path, at=self.snapshot, **options))


def _written(name: str, write: Callable[[Path], None]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, name))
        return Path(folder, name).read_bytes()
