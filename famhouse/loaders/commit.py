"""Reads a load's files, then publishes its sources under the rules for releases."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError
from famhouse.loaders.derived import refresh_derived, source_tables
from famhouse.loaders.loader import Load, Source
from famhouse.loaders.proteins.protein_loader import add_sequences
from famhouse.store.damage import Damaged, checksum, sources_of
from famhouse.store.manifest import Manifest
from famhouse.store.transaction import Transaction

# These hold file names and line numbers, which differ between two savings of the same content.
INCIDENTAL = {"problems", "mentions", "term_mentions", "genome_rows"}
PROBLEM_COLUMNS = {
    "source": "string",
    "file": "string",
    "line": "int64",
    "problem": "string",
    "detail": "string",
}


@dataclass(frozen=True)
class Loaded:
    """What a load did: the sources that it published, those that it found unchanged, and its problems by kind."""

    sources: list[str]
    unchanged: list[str]
    rows: dict[str, int]
    problems: dict[str, int]

    def report(self) -> None:
        if self.unchanged:
            log.info(f"Already loaded, with the same content: {_listed(self.unchanged)}")
        if self.sources:
            rows = ", ".join(f"{table.replace('_', ' ')} {count:,}" for table, count in self.rows.items())
            log.info(f"Loaded {_listed(self.sources)}: {rows or 'no rows'}")
        for problem, count in self.problems.items():
            log.warning(f"{problem}: {counted(count, 'case')}, listed in the view load_problems")


def _listed(sources: list[str]) -> str:
    return ", ".join(sources) if len(sources) <= 3 else f"{sources[0]} and {len(sources) - 1:,} more"


def read_files(load: Load) -> dict[Path, str]:
    """Stage a load's rows, and return the checksum of each file."""
    given = [file for file in load.loader.files if isinstance(file, Path)]
    with ThreadPoolExecutor(1) as pool:
        early = {path.absolute(): pool.submit(checksum, path) for path in given if path.is_file()}
        load.loader.read(load)
        if load.problems:
            load.spool("new_problems", PROBLEM_COLUMNS, load.problems)
            load.write("problems", Sql("from new_problems"))
        paths = {file.path for source in load.sources.values() for file in source.files}
        return {path: early[path].result() if path in early else checksum(path) for path in paths}


def is_overtaken(load: Load, basis: Manifest, read: set[str], changes: Transaction) -> bool:
    """Whether a load must be read again, now that no one else can write: what it `read` has changed or is damaged."""
    session, manifest = load.session, changes.manifest
    own = [
        (table, file) for table, files in manifest.tables.items() for file in files if file.owners.keys() & load.sources
    ]
    unnoticed = {file.path for table, file in own if sources_of(manifest, table, file) and changes.fault_of(file)}
    unnoticed -= session.set_aside
    session.put_aside(session.set_aside | unnoticed)
    return bool(unnoticed) or any(basis.tables.get(table) != changes.before.tables.get(table) for table in read)


def _repaired(load: Load, checksums: dict[Path, str], changes: Transaction) -> set[str]:
    """The sources whose damaged files this load replaces. Other content than they had needs --release.

    Any other load is refused if it reads a damaged file.
    """
    session, manifest, repaired = changes.session, changes.manifest, set()
    damaged = [
        (table, file) for table, files in manifest.tables.items() for file in files if file.path in session.set_aside
    ]
    for table, file in damaged:
        for id in load.sources.keys() & sources_of(manifest, table, file):
            earlier = session.column("select checksums from store.loads where source = $id", id=id)
            given = [checksums[file.path] for file in load.sources[id].files]
            if earlier and given not in earlier and not load.loader.release:
                raise Damaged(manifest, table, file, changes.fault_of(file) or "")
            repaired.add(id)
    for table, file in damaged if not repaired else ():
        if table in session.tables_read - {"loads"}:
            raise Damaged(manifest, table, file, changes.fault_of(file) or "")
    if not repaired:
        session.put_aside(())
    return repaired


def _drop_replaced(changes: Transaction, repaired: set[str]) -> None:
    """Let go of the damaged sequences and records of loads, once nothing more can come to replace them."""
    session, tables = changes.session, changes.manifest.tables
    if not session.rows("from store.proteins anti join store.sequences using (digest) limit 1"):
        changes.forget_damaged("sequences", [""])
    present = {owner for table in tables.keys() - {"loads"} for owner in changes.manifest.owners(table)}
    changes.forget_damaged("loads", repaired | changes.manifest.owners("loads") - present)
    log.info(f"Replaced the damaged rows of {_listed(sorted(repaired))}")


def apply(load: Load, checksums: dict[Path, str], changes: Transaction) -> Loaded:
    """Replace each source's rows with those that were read."""
    loader, session = load.loader, changes.session
    known = dict(session.rows("select source, release from store.sources"))
    repaired = _repaired(load, checksums, changes)
    differing = set(repaired)
    for table in source_tables() - INCIDENTAL - loader.derived_tables:
        differing |= changes.revise(table, load.sources, [s for s in load.staged if s.table == table])
    fresh = [
        source
        for id, source in load.sources.items()
        if id in differing or id not in known or loader.release not in (None, known[id])
    ]
    if not loader.merges():
        replaced = [source for source in fresh if source.id in known.keys() - repaired]
        _check_releases(load, [source for source in replaced if not _is_read_again(load, source, checksums)])
    ids = [source.id for source in fresh]
    unchanged = sorted(load.sources.keys() - ids)
    if not fresh:
        return Loaded([], unchanged, {}, {})

    for table in INCIDENTAL:
        changes.revise(table, load.sources, [s for s in load.staged if s.table == table])
    add_sequences(changes, [s for s in load.staged if s.table == "sequences"])
    _check_rivals(load, [source for source in fresh if source.is_named_by_file and source.id not in known], known)
    # A repair is no new release.
    if recorded := [source for source in fresh if source.id not in repaired & known.keys() or loader.release]:
        _record(load, recorded, checksums, changes)
    refresh_derived(changes, ids)
    if repaired:
        _drop_replaced(changes, repaired)

    rows: Counter[str] = Counter()
    for staged in load.staged:
        if staged.table not in INCIDENTAL | {"organisms"}:
            rows[staged.table] += sum(staged.owners.get(id, 0) for id in ids)
    problems = "select problem, count(*) from load_problems where source in (select unnest($ids)) group by 1"
    is_plain = all(s.table in ("proteins", "sequences", "organisms", "genes") or not s.owners for s in load.staged)
    return Loaded(ids, unchanged, dict(+rows), {} if is_plain else dict(sorted(session.rows(problems, ids=ids))))


def _is_read_again(load: Load, source: Source, checksums: dict[Path, str]) -> bool:
    """Whether the files and options are those of the source's last load. A newer famhouse may read more from them."""
    last = "select checksums, options from store.loads where source = $source order by load desc limit 1"
    given = ([checksums[file.path] for file in source.files], _options(load))
    return not load.loader.release and load.session.rows(last, source=source.id) == [given]


def _options(load: Load) -> str:
    return json.dumps({name: v for name, v in vars(load.loader).items() if name != "files" and v}, default=str)


def _check_releases(load: Load, replaced: list[Source]) -> None:
    release, option = load.loader.release, load.loader.naming_option
    if replaced and release is None:
        raise DataError(
            f"{replaced[0].id} is already loaded, with other content than {replaced[0].files[0].name}. "
            f"To replace it, add --release LABEL. To keep both, give this one another name with {option}."
        )
    used = "select source from store.loads where release = $release and source in (select unnest($ids))"
    if source := load.session.value(used, release=release, ids=[source.id for source in replaced]):
        raise DataError(f"{source} already has a release {release!r}: give this one a new label")


def _check_rivals(load: Load, newcomers: list[Source], known: dict[str, str | None]) -> None:
    older = [id for id in known if id.startswith(f"{load.loader.kind}:") and id not in load.sources]
    if not newcomers or not older or not (likeness := load.loader.likeness()):
        return
    rivals = Sql.beside(__file__, "rivals", newcomers=[source.id for source in newcomers], older=older)
    for newcomer, rival in load.session.rows(rivals.using(likeness=likeness)):
        option, source = load.loader.naming_option.split()[0], load.sources[newcomer]
        raise UsageError(
            f"{source.files[0].name} looks like another release of {rival}. To replace that, add "
            f"{option} {rival.partition(':')[2]} --release LABEL. To keep both, add {option} {source.name}."
        )


def _record(load: Load, sources: list[Source], checksums: dict[Path, str], changes: Transaction) -> None:
    rows = [
        {
            "source": source.id,
            "load": changes.manifest.snapshot,
            "kind": source.kind,
            "name": source.name,
            "release": load.loader.release,
            "is_removal": False,
            "files": [file.name for file in source.files],
            "checksums": [checksums[file.path] for file in source.files],
            "options": _options(load),
            "row_count": sum(s.owners.get(source.id, 0) for s in load.staged if s.table not in INCIDENTAL),
            "loaded_at": changes.time,
        }
        for source in sources
    ]
    # Bound as a parameter: Arrow would import pandas, which takes longer than many a load.
    changes.append(changes.stage("loads", Sql("select unnest($rows, max_depth := 2)", rows=rows)))
