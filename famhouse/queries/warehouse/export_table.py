from pathlib import Path
from typing import Annotated

from famhouse.core.options import POSITIONAL
from famhouse.core.sql import Sql
from famhouse.errors import unknown
from famhouse.queries.reports import Export
from famhouse.schema.views import public_views
from famhouse.store.result import Result, last_statement
from famhouse.store.session import Session


class ExportTable(Export):
    """Write a view or a query as Parquet, CSV, TSV, JSON or xlsx, by the file's extension."""

    what: Annotated[str, "The name of a view, or a query.", POSITIONAL]

    suffix = ".tsv"

    def write(self, session: Session, path: Path) -> None:
        is_name = self.what.isidentifier()
        if is_name and self.what not in public_views():
            raise unknown("view", self.what, public_views())
        query = f"select * from {self.what}" if is_name else last_statement(session, self.what)
        Result(session, Sql(query)).write(path)
