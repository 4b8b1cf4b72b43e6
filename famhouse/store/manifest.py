"""A snapshot's list of files."""

import glob
import json
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from famhouse.core.sql import identifier, literal
from famhouse.errors import DataError
from famhouse.schema import version


@dataclass(frozen=True)
class DataFile:
    """One Parquet file of a table. Paths are relative to the warehouse.

    `owners` counts its live rows by owner. `mask`, if there is one, is a Parquet file of the row numbers
    that later releases removed.
    """

    path: str
    size: int
    checksum: str
    owners: dict[str, int]
    format: int
    mask: str | None = None
    mask_checksum: str | None = None

    @property
    def checksums(self) -> dict[str, str | None]:
        """The checksum of each file on disk that it stands for."""
        return {self.path: self.checksum} | ({self.mask: self.mask_checksum} if self.mask else {})


@dataclass
class Manifest:
    """Everything that a reader needs to open a snapshot.

    `columns` repeats the tables' declarations, so that a reader need not import SQLAlchemy. `root` is where
    plain clients see the folder, if `publish --root` has said. `catalog_stamp` tells whether the snapshot's
    DuckDB catalog can serve as the start of the next. `released` lists the snapshots that `gc` would keep for
    good, had the user not removed them.
    """

    snapshot: int = 0
    format: int = field(default_factory=lambda: version.FORMAT)
    time: str = ""
    message: str = ""
    root: str | None = None
    catalog_stamp: str = ""
    released: list[int] = field(default_factory=list)
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    tables: dict[str, list[DataFile]] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: bytes, origin: Path) -> "Manifest":
        try:
            fields = json.loads(text)
            if fields["format"] > version.FORMAT:
                raise DataError(
                    f"{origin.parents[2]} is in format {fields['format']}, written by a newer famhouse. "
                    f"This one reads up to format {version.FORMAT}: upgrade famhouse."
                )
            tables = {name: [DataFile(**file) for file in files] for name, files in fields["tables"].items()}
            return cls(**fields | {"tables": tables})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise DataError(f"{origin} is damaged ({error}): restore it from a backup") from None

    def dumps(self) -> str:
        return json.dumps(self, default=vars)

    def owners(self, table: str) -> set[str]:
        """Everyone who has rows in a table."""
        return {owner for file in self.tables.get(table, ()) for owner in file.owners}

    def paths(self) -> set[str]:
        """Every file that the snapshot needs."""
        return {path for files in self.tables.values() for file in files for path in file.checksums}


def declared_columns() -> dict[str, dict[str, str]]:
    """The columns of every table that this famhouse declares."""
    from famhouse.schema.declare import column_types, declared

    return {name: column_types(name) for name in declared()}


def pattern(path: Path) -> str:
    """A path as DuckDB's readers take it, whatever characters its folders have in their names."""
    return literal(glob.escape(str(path)))


def scan(paths: list[Path], options: str = "") -> str:
    """A table function over Parquet files. A relative path is under `root`, a parameter of the catalog's macros."""
    listed = ", ".join(pattern(path) if path.is_absolute() else f"root || '/' || {pattern(path)}" for path in paths)
    return f"read_parquet([{listed}], hive_partitioning = false{options})"


def numbered_rows(root: Path, file: DataFile) -> str:
    """A query for a file's live rows, each with its `file_row_number`."""
    rows = f"select * from {scan([root / file.path], ', file_row_number = true')}"
    return f"{rows} anti join {scan([root / file.mask])} as mask using (file_row_number)" if file.mask else rows


def rows_of(root: Path, table: str, files: list[DataFile], columns: dict[str, str]) -> str:
    """A query for the live rows of some of a table's files."""
    parts = []
    plain = sorted((file for file in files if not file.mask), key=lambda file: file.format)
    for written_as, group in groupby(plain, key=lambda file: file.format):
        parts.append((f"select * from {scan([root / file.path for file in group])}", written_as))
    parts += [(numbered_rows(root, file), file.format) for file in files if file.mask]
    if not parts:
        nulls = ", ".join(f"null::{kind} as {identifier(name)}" for name, kind in columns.items())
        return f"select {nulls} where false"
    names = ", ".join(map(identifier, columns))
    return "\nunion all\n".join(
        f"select {names} from ({version.migrated(table, rows, written_as)})" for rows, written_as in parts
    )
