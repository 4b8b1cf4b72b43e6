"""What a loader is, and what it is given to work with."""

import json
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, cast

from famhouse.core.options import POSITIONAL, Command, File
from famhouse.core.sql import Sql, is_table
from famhouse.errors import UsageError
from famhouse.formats.files import InputFile
from famhouse.store.manifest import pattern, scan
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pyarrow as pa

    from famhouse.store.staging import Staged

BATCH_ROWS, FEW_ROWS, ROW_GROUP_BYTES = 4000, 40_000, 8 << 20


class Loader(Command):
    """A `load` command. `read` turns files into the rows of one or more sources."""

    files: Annotated[Sequence[File], "Files, plain or compressed; - is standard input.", POSITIONAL]
    source: Annotated[str | None, "The source's name, by which a later release replaces it."] = None
    release: Annotated[str | None, "A label for this release. Needed to replace a source's content."] = None

    kind: ClassVar[str]
    # The option that names a source, for messages.
    naming_option: ClassVar[str] = "--source"
    # Tables in which `loaders.derived`, not `read`, gives this kind of source its rows.
    derived_tables: ClassVar[frozenset[str]] = frozenset()

    def read(self, load: "Load") -> None:
        raise NotImplementedError

    def likeness(self) -> Sql | None:
        """Rows of (source, key) by which a new release under a new file name is told from a new source.

        A source that is named only by its file, and shares most keys with an older one, is refused.
        """
        return None

    def merges(self) -> bool:
        """Whether a source's content may change without `--release`."""
        return False


class NamedLoader(Loader):
    """A loader of something that later commands refer to by a name."""

    name: Annotated[str | None, "The name by which other commands refer to it. By default, the file's."] = None

    naming_option = "--name"

    def declare(self, load: "Load", files: Sequence[InputFile]) -> tuple[str, str]:
        """Declare the files as a source, and return its identifier and its name."""
        return load.source(self.name, files), self.name or self.source or files[0].stem


@dataclass(frozen=True)
class Source:
    """What one load gives, and a later release replaces whole."""

    kind: str
    name: str
    files: tuple[InputFile, ...]
    is_named_by_file: bool

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.name}"


class Load:
    """A load in progress, outside the writer lock. `session` reads the warehouse as it was at the start."""

    def __init__(self, loader: Loader, session: Session, scratch: Path) -> None:
        self.loader, self.session, self.scratch = loader, session, scratch
        self.opened: dict[object, InputFile] = {}
        self.sources: dict[str, Source] = {}
        self.staged: list[Staged] = []
        self.problems: list[tuple[str, str, int | None, str, str]] = []

    def open(self, file: File) -> InputFile:
        if is_table(file):
            return InputFile.of_frame(file, self.scratch)
        # A pipe can be read only once, and a load may be read twice.
        if file not in self.opened:
            self.opened[file] = InputFile.of(cast(Path, file), self.scratch)
        return self.opened[file]

    def files(self, in_folder: Callable[[Path], list[InputFile]] | None = None) -> list[InputFile]:
        """The loader's files. `in_folder` gives those that a folder stands for."""
        return [
            file
            for given in self.loader.files
            for file in (
                in_folder(given) if in_folder and isinstance(given, Path) and given.is_dir() else [self.open(given)]
            )
        ]

    def source(self, name: str | None, files: Sequence[InputFile]) -> str:
        """Declare a source and return its identifier. `--source` overrides `name`; the default is the file's."""
        given = self.loader.source or name
        source = Source(self.loader.kind, given or files[0].stem, tuple(files), given is None)
        if other := self.sources.get(source.id):
            raise UsageError(
                f"{other.files[0].name} and {files[0].name} would both be {source.name!r}: "
                f"load them one at a time, each with its own {self.loader.naming_option}"
            )
        self.sources[source.id] = source
        return source.id

    def each_source(self, name: str | None, files: Sequence[InputFile]) -> Iterator[tuple[str, InputFile]]:
        """Each file with its source: one for all of them if it is named, else one for each."""
        for group in [files] if name or self.loader.source else [[file] for file in files]:
            source = self.source(name, group)
            yield from ((source, file) for file in group)

    def write(self, table: str, rows: Any, source: str | None = None) -> None:
        """Add rows to a table: see `stage`. Without `source`, they have a `source` column of their own."""
        from famhouse.store.staging import stage

        self.staged.append(stage(self.session, self.scratch, table, rows, source))

    def write_term_mentions(self, uses: Sql) -> None:
        """Note where each GO term is first used, given rows of (source, term, file, line)."""
        first = "select source, term, unnest(min({'file': file, 'line': line})) from {} group by source, term"
        self.write("term_mentions", uses.within(first))

    def problem(self, source: str, file: InputFile, line: int | None, problem: str, detail: str) -> None:
        """Record something that could not be taken as it stood."""
        self.problems.append((source, file.name, line, problem, detail))

    def spool(
        self, view: str, columns: dict[str, str], rows: Iterable[Sequence[Any]], batch_rows: int = BATCH_ROWS
    ) -> int:
        """Stream tuples to disk, for SQL to read as `view`, and count them.

        `columns` maps each name to an Arrow type: `string`, `int64`, `double`, `bool`, `binary` or `string[]`.
        """
        rows = iter(rows)
        first = list(islice(rows, FEW_ROWS)) if "binary" not in columns.values() else None
        if first is not None and len(first) < FEW_ROWS:
            return self._spool_few(view, columns, first)
        import pyarrow as pa

        schema = pa.schema(
            (name, pa.list_(pa.type_for_alias(kind[:-2])) if kind.endswith("[]") else pa.type_for_alias(kind))
            for name, kind in columns.items()
        )
        rows = chain(first or (), rows)
        batches = iter(lambda: list(islice(rows, batch_rows)), [])
        tables = (pa.table(list(zip(*batch, strict=True)), schema=schema) for batch in batches)
        return self.spool_tables(view, chain([schema.empty_table()], tables))

    def _spool_few(self, view: str, columns: dict[str, str], rows: list[Sequence[Any]]) -> int:
        """Through JSON, since importing Arrow, and with it pandas, takes longer than all the rest of a small load."""
        name = f"rows_{uuid.uuid4().hex}"
        path, types = self.scratch / name, {key: f"{kind}[]" for key, kind in columns.items()}
        path.write_text(json.dumps(dict(zip(columns, zip(*rows, strict=True), strict=False)), default=list))
        options = f"columns = {types}, maximum_object_size = {path.stat().st_size + 1}, hive_partitioning = false"
        self.session.keep(name, f"select unnest(columns(*)) from read_json({pattern(path)}, {options})")
        self.session.execute(f"create or replace temp view {view} as from {name}")
        return len(rows)

    def spool_tables(self, view: str, tables: Iterable["pa.Table"]) -> int:
        """Like `spool`, for one or more Arrow tables of the same columns."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        path, tables = self.scratch / f"{uuid.uuid4().hex}.parquet", iter(tables)
        held = [next(tables)]
        count, size = len(held[0]), 0
        plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
        with pq.ParquetWriter(path, held[0].schema, **plain) as writer:
            for table in tables:
                # DuckDB reads many small row groups slowly.
                if size >= ROW_GROUP_BYTES:
                    writer.write_table(pa.concat_tables(held))
                    held, size = [], 0
                held.append(table)
                count, size = count + len(table), size + table.get_total_buffer_size()
            writer.write_table(pa.concat_tables(held))
        self.session.execute(f"create or replace temp view {view} as select * from {scan([path])}")
        return count
