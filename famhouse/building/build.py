"""Takes in a folder, goes through the stages, and sums up."""

import logging
import shlex
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Protocol

from famhouse.analyses.runner.ledger import read_runs
from famhouse.analyses.runner.step import Step
from famhouse.building.stages import OWN_PROTEINS, STAGES, Lacking, Stage
from famhouse.building.summary import Built
from famhouse.building.survey import Survey, changed_tables, survey
from famhouse.core.console import Checklist, counted, log, some
from famhouse.core.options import File
from famhouse.core.resources import Resources
from famhouse.core.sql import Sql
from famhouse.errors import FamhouseError, InputError, UsageError
from famhouse.formats.files import InputFile
from famhouse.formats.proteomes.forms import Forms
from famhouse.loaders.commit import Loaded
from famhouse.loaders.loader import Load, Loader
from famhouse.loaders.proteins.load_genomes import LoadGenomes
from famhouse.loaders.proteins.load_proteome import LoadProteome
from famhouse.store.folder import Folder, default_place
from famhouse.store.session import Session

_TABLE_FILES = "select distinct files[1] from store.loads where kind = 'genomes' and not is_removal"
_OWN_CHOICE = """
    select run from runs
    where is_current and analysis = $analysis and target = $target and run <> $name
        and json_array_length(parameters, 'genomes') = 0
"""


class Verbs(Protocol):
    """What a build needs of a `Warehouse`."""

    folder: Folder
    resources: Resources

    def load(self, kind: Loader, /) -> Loaded: ...
    def run(self, analysis: Step, /, *, name: str) -> str: ...
    def update(self, *, dry_run: bool = False) -> dict[str, list[str]]: ...
    def remove(self, *, source: Sequence[str]) -> None: ...
    def session(self) -> Session: ...


def build(warehouse: Verbs, folder: Path, traits: File | None, release: str | None, *, prune: bool) -> Built:
    """See `Warehouse.build`."""
    if not folder.is_dir():
        cause = "it is a file, and `build` takes the folder of the genomes" if folder.exists() else "no such folder"
        raise InputError(folder, None, cause)
    if (root := warehouse.folder.root) == folder.resolve():
        raise UsageError(f"{folder} cannot hold both the genomes and the warehouse: name another with -w")
    if isinstance(traits, str | PathLike) and str(traits) != "-" and not Path(traits).is_fifo():
        # Its whole path is recorded, so that a later build can follow it from any folder.
        traits = InputFile.of(Path(traits)).path.resolve()
    before = warehouse.folder.current() or 0
    is_default = root == Folder(default_place()).root
    built = Built(None if is_default else root.relative_to(Path.cwd()) if root.is_relative_to(Path.cwd()) else root)
    with _fewer_warnings(), Checklist() as checklist:
        work = _Build(warehouse, built, checklist)
        work.take_in(folder.resolve(), traits, release, prune=prune)
        for stage in STAGES:
            work.analyse(stage)
        work.update_the_rest()
    with warehouse.session() as session:
        built.runs = session.column("select run from store.runs where snapshot > $n order by snapshot", n=before)
        built.has_changed = session.manifest.snapshot > before
        built.next = _next_commands(session, built, before)
    return built


class _Build:
    def __init__(self, warehouse: Verbs, built: Built, checklist: Checklist) -> None:
        self.warehouse, self.built, self.checklist = warehouse, built, checklist

    @contextmanager
    def _stage(self, title: str) -> Iterator[None]:
        started = time.monotonic()
        with self.checklist.stage(title):
            yield
        self.built.seconds[title] = time.monotonic() - started

    def take_in(self, folder: Path, traits: File | None, release: str | None, *, prune: bool) -> None:
        """Load what is new or changed. A fault in a file stops the build, before any long work."""
        warehouse, built = self.warehouse, self.built
        with self._stage("Genomes"):
            with warehouse.folder.open(warehouse.resources, writing=True) as session:
                found = survey(session, folder)
                names = [*found.unchanged, *(genome.main.stem for genome in found.new + found.changed)]
                tables, known = changed_tables(session, found.strays, names) if traits is None else ([], [])
                release = release or _todays_label(session)
            for file, cause in found.left_out:
                log.warning(f"Leaving out {file.name}: {cause}")
            if found.new or found.changed:
                warehouse.load(_loader_of(found.new + found.changed, release))
            built.added, built.changed = ([g.main.stem for g in genomes] for genomes in (found.new, found.changed))
            built.removed, built.gone = [*found.renamed.values(), *found.gone * prune], found.gone * (not prune)
            if built.removed:
                warehouse.remove(source=[f"proteome:{name}" for name in built.removed])
            for table in tables if traits is None else [traits]:
                self._load_table(table)
            with warehouse.session() as session:
                built.found["Genomes"] = _genomes_found(session, found, built)
            notes = [f"traits were read from {path}" for path in tables]
            paths = [*known, traits] if isinstance(traits, Path) else known
            if strays := [str(path.relative_to(folder)) for path in found.strays if path not in paths]:
                notes.append(f"passed over {some(strays, 'file')}")
            if notes:
                built.found["Other files"] = "\n".join(notes)

    def _load_table(self, table: File) -> None:
        """Several tables are merged. But a warehouse's only one is the whole truth: what it no longer has, goes."""
        with self.warehouse.session() as session:
            earlier = session.column("select source from store.sources where kind = 'genomes'")
            files = session.column(_TABLE_FILES)
        if not isinstance(table, Path) or {Path(file).name for file in files} != {table.name}:
            self.warehouse.load(LoadGenomes(files=[table]))
            return
        loaded = self.warehouse.load(_LoadWholeTable(files=[table]))
        if dropped := sorted({*earlier} - {*loaded.sources, *loaded.unchanged}):
            self.warehouse.remove(source=dropped)

    def analyse(self, stage: Stage) -> None:
        try:
            with self.warehouse.session() as session:
                steps = stage.steps(session)
            with self._stage(stage.title):
                runs = [self._run(step) for step in steps]
                with self.warehouse.session() as session:
                    self.built.found[stage.title] = "\n".join(filter(None, (stage.found(session, r) for r in runs)))
        except Lacking as lack:
            self.built.skipped[stage.title] = str(lack)
        except FamhouseError as error:
            self.built.failed[stage.title] = str(error)

    def _run(self, step: Step) -> str:
        """A run of all genomes that the user has made current, with options of her own, keeps its place."""
        name = "-".join(filter(None, [step.analysis, step.target]))
        with self.warehouse.session() as session:
            if own := session.value(_OWN_CHOICE, analysis=step.analysis, target=step.target, name=name):
                step, name = read_runs(session)[own].step, own
        return self.warehouse.run(step, name=name)

    def update_the_rest(self) -> None:
        """Redo the stale runs that are the user's own. After a failure, that would only repeat it."""
        if not self.built.failed and self.warehouse.update(dry_run=True):
            try:
                with self._stage("Other runs"):
                    if redone := self.warehouse.update():
                        self.built.found["Other runs"] = f"redid {some(list(redone), 'run')}"
            except FamhouseError as error:
                self.built.failed["Other runs"] = str(error)


class _LoadWholeTable(LoadGenomes):
    def merged(self) -> Sql:
        return Sql("from cells")


def _loader_of(genomes: list[Forms], release: str) -> Loader:
    class LoadThese(LoadProteome):
        def genomes(self, load: Load) -> tuple[list[Forms], list[tuple[InputFile, str]]]:
            return genomes, []

        def likeness(self) -> Sql | None:
            """A file of the folder is a genome, however like another it is, as it would be in a first build."""
            return None

    return LoadThese(files=[genomes[0].main.path], release=release)


def _todays_label(session: Session) -> str:
    """The date, and for a later release of the same day `.2`, `.3` and so on."""
    used = set(session.column("select distinct release from store.loads"))
    labels = (f"{date.today()}" + f".{number}" * (number > 1) for number in count(1))
    return next(label for label in labels if label not in used)


@contextmanager
def _fewer_warnings() -> Iterator[None]:
    """A load says which runs it has made stale, but a build goes on to redo them. Nor need a warning come twice."""
    said: set[str] = set()

    def is_wanted(record: logging.LogRecord) -> bool:
        is_repeat = record.levelno > logging.INFO and record.getMessage() in said
        said.add(record.getMessage())
        return not is_repeat and not hasattr(record, "asks_for_update")

    log.addFilter(is_wanted)
    try:
        yield
    finally:
        log.removeFilter(is_wanted)


def _genomes_found(session: Session, found: Survey, built: Built) -> str:
    ((genomes, proteins),) = session.rows(f"select count(distinct genome), count(*) from {OWN_PROTEINS}")
    lines = [f"{genomes:,}, with {counted(proteins, 'protein')}"]
    changes = {
        "new": [name for name in built.added if name not in found.renamed] * (len(built.added) < genomes),
        "changed": built.changed,
        "renamed": [f"{old} to {new}" for new, old in found.renamed.items()],
        "removed, since their files are gone": [name for name in built.removed if name in found.gone],
        "left out, as said above": [Path(file.name).name for file, _ in found.left_out],
    }
    lines += [f"{what}: {some(names, 'genome')}" for what, names in changes.items() if names]
    if built.gone:
        lines.append(f"kept, although their files are gone: {some(built.gone, 'genome')}. `--prune` removes them")
    return "\n".join(lines)


def _next_commands(session: Session, built: Built, before: int) -> list[str]:
    commands = ["dashboard"]
    if before and (built.added or built.changed or built.removed):
        commands.append(f"diff {before}")
    for trait, run, focus in session.rows(Sql.beside(__file__, "a_trait")):
        commands.append(shlex.join(["query", "trait", "--trait", trait, *(["--focus", focus] if focus else run)]))
    if "Species tree" in built.found:
        commands += ["plot presence -o presence.svg", "export species-tree -o species.nwk"]
    if "Names" in built.found:
        commands.append("export table inferred_annotations -o names.xlsx")
    return [*commands, 'sql "from protein_summary limit 10"']
