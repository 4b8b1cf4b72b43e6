import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from famhouse.core.sql import literal
from famhouse.errors import unknown
from famhouse.queries.reports import Export
from famhouse.schema.views import public_views
from famhouse.store.catalog import PORTABLE, comment_on
from famhouse.store.session import Session


class ExportDuckdb(Export):
    """Write one self-contained DuckDB file, for Superset, Metabase or R. DuckDB 1.0 and later open it.

    Each public view becomes a table, with its comments.
    """

    views: Annotated[Sequence[str], "Only these views. Default: all but `hits`."] = ()
    hits: Annotated[bool, "Include `hits`, which is often larger than all the rest."] = False

    def write(self, session: Session, path: Path) -> None:
        for name in sorted(set(self.views) - set(public_views())):
            raise unknown("view", name, public_views())
        names = sorted(set(self.views or set(public_views()) - {"hits"}) | ({"hits"} if self.hits else set()))
        # Built elsewhere, since DuckDB cannot write in a folder with `?` in its name.
        with tempfile.TemporaryDirectory() as scratch:
            built = Path(scratch, "export.duckdb")
            session.connection.execute(f"attach {literal(built)} as export ({PORTABLE})")
            for name in names:
                session.execute(f"create table export.{name} as select * from {name}")
            session.connection.execute("use export; begin")
            for name in names:
                comment_on(session.connection, "table", name)
            session.connection.execute("commit; checkpoint export; use memory; detach export")
            shutil.move(built, path)
