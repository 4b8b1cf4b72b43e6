"""Changes to a warehouse, published together as one snapshot or not at all."""

import os
import shutil
import uuid
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from famhouse.core.sql import Sql, identifier
from famhouse.schema import version
from famhouse.schema.declare import owner_column
from famhouse.store.catalog import publish
from famhouse.store.damage import Damaged, checksum, fault_of
from famhouse.store.folder import Folder
from famhouse.store.manifest import DataFile, declared_columns, numbered_rows, scan
from famhouse.store.output import fsync
from famhouse.store.session import Session
from famhouse.store.staging import Staged, copy_to, stage

# Each file costs a reader a little, so a commit merges a table's small files once it has this many.
SMALL_FILE, MAX_SMALL_FILES = 16 << 20, 8


class Transaction:
    """The next snapshot, while the writer lock is held. `session` reads it with its changes so far."""

    def __init__(self, folder: Folder, session: Session, scratch: Path) -> None:
        self.folder, self.session, self.scratch = folder, session, scratch
        self.before = folder.manifest(folder.current())
        self.time = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        self.manifest = replace(
            self.before,
            snapshot=self.before.snapshot + 1,
            format=version.FORMAT,
            time=self.time.isoformat(),
            columns=declared_columns(),
            tables=dict(self.before.tables),
        )
        self.must_publish = self.fresh_catalog = False
        self.written: list[Path] = []
        self._faults: dict[tuple[str, str | None], str | None] = {}
        session.move_to(self.manifest)

    def changed_tables(self) -> set[str]:
        return {name for name, files in self.manifest.tables.items() if files != self.before.tables.get(name, [])}

    def publish_anyway(self, *, fresh_catalog: bool = False) -> None:
        """Publish even if no table changes. A `fresh_catalog` is built from nothing, not from the last one."""
        self.must_publish, self.fresh_catalog = True, fresh_catalog

    def rows_before(self, table: str) -> Sql:
        """A table's rows as they were before this transaction."""
        return Sql(self.session.rows_in(table, self.before.tables.get(table, [])))

    def stage(self, table: str, rows: Any, owner: str | None = None) -> Staged:
        return stage(self.session, self.scratch, table, rows, owner)

    def append(self, staged: Staged) -> None:
        """Add a file's rows to its table."""
        if staged.owners:
            self._restore(staged)
            size, path = staged.path.stat().st_size, self._take(staged.table, staged.path)
            file = DataFile(path, size, staged.checksum, staged.owners, version.FORMAT)
            self._set(staged.table, [*self._files(staged.table), file])

    def drop(self, table: str, owners: Collection[str]) -> None:
        """Remove every row of some owners."""
        self._remove(table, owners, "")

    def discard(self, table: str, join: str) -> None:
        """Remove the rows of a table, called `stored`, that a semi join leaves."""
        self._remove(table, self.manifest.owners(table), join)

    def revise(self, table: str, owners: Collection[str], staged: Sequence[Staged]) -> set[str]:
        """Make `staged` the rows of some owners, storing only the difference. Returns whose rows changed."""
        forgotten = self.forget_damaged(table, owners)
        return forgotten | self._revise(table, owners, staged)

    def _revise(self, table: str, owners: Collection[str], staged: Sequence[Staged]) -> set[str]:
        arriving = {owner for each in staged for owner in each.owners}
        leaving = self.manifest.owners(table).intersection(owners)
        if not arriving & leaving:
            self.drop(table, leaving)
            for each in staged:
                self.append(each)
            return arriving | leaving

        held = [file for file in self._files(table) if not leaving.isdisjoint(file.owners)]
        if sorted((file.checksum, file.mask or "") for file in held) == sorted((each.checksum, "") for each in staged):
            return set()

        owner = identifier(owner_column(table))
        old = f"select * from store.{table} where {owner} in (select unnest($owners))"
        new = f"select * from {scan([each.path for each in staged])}"
        self.session.keep("rows_gone", f"{old} except all {new}", owners=sorted(leaving))
        changed = set(self.session.column(f"select distinct {owner} from rows_gone"))
        same = " and ".join(
            f"stored.{name} is not distinct from rows_gone.{name}"
            for name in map(identifier, self.manifest.columns[table])
        )
        self._remove(table, changed, f"semi join rows_gone on {same}")
        added = self.stage(table, Sql(f"{new} except all {old}", owners=sorted(leaving)))
        self.append(added)
        return changed | set(added.owners)

    def compact(self, table: str, files: list[DataFile]) -> None:
        """Rewrite some of a table's files as one."""
        merged = self.stage(table, Sql(self.session.rows_in(table, files)))
        self._set(table, [file for file in self._files(table) if file not in files])
        self.append(merged)

    def merge_small_files(self) -> None:
        for table in self.changed_tables():
            small = [file for file in self._files(table) if file.size < SMALL_FILE]
            if len(small) > MAX_SMALL_FILES:
                self.compact(table, [file for file in small if not self.fault_of(file)])

    def fault_of(self, file: DataFile) -> str | None:
        """What a thorough look finds wrong with a file."""
        if (key := (file.path, file.mask)) not in self._faults:
            self._faults[key] = fault_of(self.folder.root, file, thorough=True)
        return self._faults[key]

    def check_what_leaves(self) -> None:
        """Refuse to let go of a damaged file that was read, since its rows may live on under a new checksum."""
        for table in self.changed_tables() & self.session.tables_read:
            staying = {file.path for file in self._files(table)} | self.session.set_aside
            for file in self.before.tables.get(table, []):
                if file.path not in staying and (fault := self.fault_of(file)):
                    raise Damaged(self.manifest, table, file, fault)

    def forget_damaged(self, table: str, owners: Collection[str]) -> set[str]:
        """Take some owners off the files that are set aside. Such a file stays listed until it has no owner left."""
        forgotten, kept = set(), []
        for file in self._files(table):
            if file.path in self.session.set_aside:
                forgotten |= file.owners.keys() & {*owners}
                file = replace(file, owners={owner: rows for owner, rows in file.owners.items() if owner not in owners})
            kept += [file] * bool(file.owners)
        if forgotten:
            self._set(table, kept)
        return forgotten

    def _restore(self, staged: Staged) -> None:
        """A damaged file whose very bytes are staged again is put back, which mends the older snapshots too."""
        for file in self.before.tables.get(staged.table, []):
            if file.path in self.session.set_aside and file.checksum == staged.checksum:
                fsync(copy := Path(shutil.copy(staged.path, self.scratch / "restored")))
                copy.chmod(0o444)
                (self.folder.root / file.path).parent.mkdir(parents=True, exist_ok=True)
                copy.replace(self.folder.root / file.path)

    def _files(self, table: str) -> list[DataFile]:
        return self.manifest.tables.get(table, [])

    def _set(self, table: str, files: list[DataFile]) -> None:
        self.manifest.tables[table] = files
        self.session.refresh(table)

    def _take(self, table: str, path: Path) -> str:
        target = self.folder.root / "data" / table / path.name
        target.parent.mkdir(parents=True, exist_ok=True)
        path.chmod(0o444)
        path.rename(target)
        self.written.append(target)
        return os.fspath(target.relative_to(self.folder.root))

    def _remove(self, table: str, owners: Collection[str], narrowing: str) -> None:
        """Remove the owners' rows, or those of them that the join `narrowing` leaves."""
        owners = set(owners)
        self.forget_damaged(table, owners)
        if old := [file for file in self._files(table) if file.format < version.FORMAT]:
            self.compact(table, old)
        if owners & self.manifest.owners(table):
            kept = [self._without(table, file, owners, narrowing) for file in self._files(table)]
            self._set(table, [file for file in kept if file.owners])

    def _without(self, table: str, file: DataFile, owners: set[str], narrowing: str) -> DataFile:
        if owners.isdisjoint(file.owners):
            return file
        if not narrowing and owners.issuperset(file.owners):
            return replace(file, owners={})
        root, owner = self.folder.root, identifier(owner_column(table))
        if fault := fault_of(root, file):
            raise Damaged(self.manifest, table, file, fault)
        self.session.keep(
            "rows_masked",
            f"select file_row_number, {owner} as owner from ({numbered_rows(root, file)}) as stored "
            f"{narrowing} where {owner} in (select unnest($owners))",
            owners=sorted(owners),
        )
        removed = Counter(dict(self.session.rows("select owner, count(*) from rows_masked group by 1")))
        left = dict(Counter(file.owners) - removed)
        if not removed or not left:
            return replace(file, owners=left)
        earlier = f" union all select * from {scan([root / file.mask])}" if file.mask else ""
        mask = self.scratch / f"{uuid.uuid4().hex}.mask.parquet"
        copy_to(self.session, Sql(f"select file_row_number from rows_masked{earlier} order by 1"), mask)
        return replace(file, owners=left, mask_checksum=checksum(mask), mask=self._take(table, mask))


@contextmanager
def transaction(folder: Folder, session: Session, scratch: Path, message: str) -> Iterator[Transaction]:
    """Take the writer lock, and publish what the block changed, if anything, when it ends without error."""
    with folder.lock():
        changes = Transaction(folder, session, scratch)
        changes.manifest.message = message
        try:
            yield changes
            changes.merge_small_files()
            changes.check_what_leaves()
            if changes.changed_tables() or changes.must_publish:
                for path in [*changes.written, *{path.parent for path in changes.written}]:
                    fsync(path)
                before = None if changes.fresh_catalog else changes.before
                publish(folder, changes.manifest, before, changes.changed_tables())
        finally:
            is_published = folder.current() == changes.manifest.snapshot
            needed = changes.manifest.paths() if is_published else set()
            for path in changes.written:
                if os.fspath(path.relative_to(folder.root)) not in needed:
                    path.unlink(missing_ok=True)
