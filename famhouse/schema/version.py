"""The version of the warehouse format, and the way from each older one to the next."""

FORMAT = 1

# For each format, the stored tables that it changed: a query that gives the table's rows in that format from
# `{}`, its rows in the format before. A new table needs no entry. Files are never rewritten for a
# migration: they are read through these queries, so old snapshots keep opening too.
MIGRATIONS: dict[int, dict[str, str]] = {}


def migrated(table: str, rows: str, written_as: int) -> str:
    """The query `rows`, over files of an older format, brought up to the present one."""
    for version in range(written_as + 1, FORMAT + 1):
        if step := MIGRATIONS.get(version, {}).get(table):
            rows = step.replace("{}", f"({rows})")
    return rows
