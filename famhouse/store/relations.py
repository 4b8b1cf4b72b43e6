"""Which stored tables and views a statement needs, and the SQL that defines each."""

import re
from collections.abc import Iterable

from famhouse.core.sql import without_comments
from famhouse.schema.views import view, view_files
from famhouse.store.manifest import Manifest, declared_columns

# A statement that looks at the catalog itself needs every view in place.
_INTROSPECTION = re.compile(r"\b(show|information_schema|pg_catalog|pragma|duckdb_\w+|sqlite_\w+|query_table)\b")


def all_relations(manifest: Manifest) -> list[str]:
    """Every stored table and view, each after those that it reads."""
    return with_dependencies(manifest, [*(f"store.{name}" for name in manifest.columns), *view_files()])


def relations_in(manifest: Manifest, sql: str) -> list[str]:
    """The tables and views that a statement may read, each after those that it reads in turn."""
    text = without_comments(sql).lower().replace('"', "")
    if _INTROSPECTION.search(text):
        return all_relations(manifest)
    return with_dependencies(manifest, re.findall(r"(?:store\.)?\w+", text))


def with_dependencies(manifest: Manifest, names: Iterable[str]) -> list[str]:
    """Those of `names` that are tables or views, each after those that it reads."""
    ordered: dict[str, None] = {}

    def visit(name: str, above: tuple[str, ...]) -> None:
        if name in ordered or name in above:
            return
        if name in view_files():
            for read in view(name).reads:
                visit(read, (*above, name))
            ordered[name] = None
        elif name.startswith("store."):
            if name.removeprefix("store.") not in manifest.columns:
                # The table may be newer than the snapshot, in which it is then empty.
                manifest.columns = declared_columns() | manifest.columns
            if name.removeprefix("store.") in manifest.columns:
                ordered[name] = None

    for name in names:
        visit(name, ())
    return list(ordered)


def definition(name: str) -> str:
    """The statement that creates a view."""
    return f"create or replace view {name} as\n{view(name).sql}"
