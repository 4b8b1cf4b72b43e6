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
from famhouse.store.staging import checksum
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


def apply(load: Load, checksums: dict[Path, str], changes: Transaction) -> Loaded:
    """Replace each source's rows with those that were read."""
    loader, session = load.loader, changes.session
    known = dict(session.rows("select source, release from store.sources"))
    differing: set[str] = set()
    for table in source_tables() - INCIDENTAL - loader.derived_tables:
        differing |= changes.revise(table, load.sources, [s for s in load.staged if s.table == table])
    fresh = [
        source
        for id, source in load.sources.items()
        if id in differing or id not in known or loader.release not in (None, known[id])
    ]
    if not loader.merges():
        _check_releases(load, [s for s in fresh if s.id in known and not _is_read_again(load, s, checksums)])
    ids = [source.id for source in fresh]
    unchanged = sorted(load.sources.keys() - ids)
    if not fresh:
        return Loaded([], unchanged, {}, {})

    for table in INCIDENTAL:
        changes.revise(table, load.sources, [s for s in load.staged if s.table == table])
    add_sequences(changes, [s for s in load.staged if s.table == "sequences"])
    _check_rivals(load, [source for source in fresh if source.is_named_by_file and source.id not in known], known)
    _record(load, fresh, checksums, changes)
    refresh_derived(changes, ids)

    rows: Counter[str] = Counter()
    for staged in load.staged:
        if staged.table not in INCIDENTAL | {"organisms"}:
            rows[staged.table] += sum(staged.owners.get(id, 0) for id in ids)
    problems = "select problem, count(*) from load_problems where source in (select unnest($ids)) group by 1"
    return Loaded(ids, unchanged, dict(+rows), dict(sorted(session.rows(problems, ids=ids))))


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
