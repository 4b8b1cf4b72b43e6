"""Compares a folder with what the warehouse has loaded, by the files' checksums."""

import json
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from famhouse.core.console import log, some
from famhouse.errors import InputError
from famhouse.formats.files import InputFile
from famhouse.formats.proteomes.folders import genomes_in, named_apart
from famhouse.formats.proteomes.forms import Forms
from famhouse.formats.tables import read_rows
from famhouse.loaders.identifiers.genomes import match_genomes
from famhouse.loaders.proteins.load_genomes import header_of
from famhouse.store.damage import checksum
from famhouse.store.session import Session

TABLE_ENDINGS, MAX_TABLE_BYTES = (".tsv", ".csv", ".tab", ".txt"), 20 << 20
_SOURCES = """
    select kind, name, files, checksums, options
    from store.loads semi join store.sources using (source, load) where kind <> 'genomes' order by source
"""
_TABLES = "select files[1], arg_max(checksums[1], load) from store.loads where kind = 'genomes' group by 1"


@dataclass(frozen=True)
class Known:
    """A source as it was last loaded. It `is_plain` if it is one genome that was read with no option."""

    name: str
    paths: list[Path]
    checksums: list[str]
    is_plain: bool

    def may_be_replaced_by(self, path: Path, folder: Path) -> bool:
        """Not while its own file is still there in another folder: then the two may be different genomes."""
        own = self.paths[0]
        return own.is_relative_to(folder) or own.parent.resolve() == path.parent.resolve() or not own.exists()

    def holds(self, checksums: list[str]) -> bool:
        return checksums == self.checksums if self.is_plain else not {*checksums}.isdisjoint(self.checksums)


@dataclass
class Survey:
    """A folder's genomes by what has become of their files. `renamed` gives the old name of some of the `new`."""

    new: list[Forms] = field(default_factory=list)
    changed: list[Forms] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    gone: list[str] = field(default_factory=list)
    left_out: list[tuple[InputFile, str]] = field(default_factory=list)
    strays: list[Path] = field(default_factory=list)


def survey(session: Session, folder: Path) -> Survey:
    """What differs between an absolute folder and the warehouse."""
    found = Survey()
    genomes, found.strays = genomes_in(folder, lambda *skipped: found.left_out.append(skipped), session.root)
    known = [_known(*row) for row in session.rows(_SOURCES)]
    by_path = {_real(path): source for source in known for path in source.paths}
    by_name = {source.name: source for source in known if source.is_plain}
    taken = set(session.column("select distinct genome from store.proteins"))
    paths = [file.path for genome in genomes for file in genome.used]
    with ThreadPoolExecutor(session.resources.threads) as pool:
        sums = dict(zip(paths, pool.map(checksum, paths), strict=True))

    for genome in named_apart(genomes):
        name, checksums = genome.main.stem, [sums[file.path] for file in genome.used]
        source = by_path.get(_real(genome.main.path)) or by_name.get(name)
        if source is None and name not in taken:
            found.new.append(genome)
        elif source and source.holds(checksums):
            found.unchanged.append(source.name)
        elif source and source.is_plain and source.may_be_replaced_by(genome.main.path, folder):
            found.changed.append(genome.titled(source.name))
        else:
            found.left_out.append((genome.main, _clash(genome, source)))

    met = {*found.unchanged, *(genome.main.stem for genome in found.changed)}
    found.gone = [name for name, source in by_name.items() if name not in met and _is_gone(source, folder)]
    gone = {tuple(by_name[name].checksums): name for name in found.gone}
    for genome in found.new:
        if old := gone.pop(tuple(sums[file.path] for file in genome.used), None):
            found.renamed[genome.main.stem] = old
            found.gone.remove(old)
    found.strays = [path for path in found.strays if _real(path) not in by_path]
    return found


def _real(path: Path) -> Path:
    """One spelling of a file's path. Links to one file are still different genomes."""
    return path.parent.resolve() / path.name


def _known(kind: str, name: str, files: list[str], checksums: list[str], options: str) -> Known:
    given = json.loads(options).keys() - {"release"}
    is_plain = kind == "proteome" and (not given or (given == {"genome"} and len(files) == 1))
    return Known(name, [Path(file).absolute() for file in files], checksums, is_plain)


def _is_gone(source: Known, folder: Path) -> bool:
    """Whether a source came from the folder, or from where that was before it was moved, and has lost its file."""
    return folder.name in source.paths[0].parts[:-1] and not source.paths[0].exists()


def _clash(genome: Forms, source: Known | None) -> str:
    name = source.name if source else genome.main.stem
    if source and _real(genome.main.path) in map(_real, source.paths):
        return f"it has changed since it was loaded as {name} with options: load it so again, with --release"
    other = f" from {source.paths[0]}" if source else ""
    return (
        f"{name} is loaded{other}, with other content. To keep both, rename this file. To replace that, "
        "use `famhouse load proteome` with --release"
    )


def changed_tables(session: Session, strays: Sequence[Path], genomes: Collection[str]) -> tuple[list[Path], list[Path]]:
    """The tables of genomes to load when none is named, and all that are accounted for.

    Those that were loaded before are followed. Failing them, a folder's one table that lists its genomes is taken.
    """
    if earlier := {Path(file): last for file, last in session.rows(_TABLES) if file}:
        there = [path for path in earlier if path.is_absolute() and path.is_file()]
        moved = [path for path in strays if path not in earlier and path.name in {each.name for each in earlier}]
        changed = [path for path in there if checksum(path) != earlier[path]]
        changed += [path for path in moved if checksum(path) not in earlier.values() and _lists(path, genomes)]
        return changed, there + moved
    tables = [path for path in strays if _lists(path, genomes)]
    if len(tables) > 1:
        log.warning(f"{some([path.name for path in tables], 'table')} each list the genomes: choose with --traits")
    return (tables, tables) if len(tables) == 1 else ([], [])


def _lists(path: Path, genomes: Collection[str]) -> bool:
    """Whether a file is a table with a row for each of half the genomes, or whose rows are mostly those."""
    if path.suffix.lower() in TABLE_ENDINGS and path.is_file() and path.stat().st_size <= MAX_TABLE_BYTES:
        with suppress(InputError):
            header = header_of(file := InputFile.of(path))
            names = [cells[header.names.index("genome")] for _, cells in read_rows(file, header)]
            fitting = len({*names} & {*genomes}) + len(match_genomes(names, genomes))
            is_table = len(header.names) > 1 and len({*names}) == len(names)
            return is_table and 2 * fitting >= min(len(names), len(genomes)) > 0
    return False
