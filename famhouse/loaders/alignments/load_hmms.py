import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from famhouse.core.console import log, some
from famhouse.core.sql import Sql
from famhouse.errors import InputError, UsageError
from famhouse.formats.files import InputFile, walk
from famhouse.formats.hmm_tables import UNREACHABLE, HmmTables, key_of
from famhouse.formats.hmms import is_library, read_hmms
from famhouse.loaders.loader import Load, NamedLoader

COLUMNS = {
    **{"file": "string", "line": "int64", "name": "string", "accession": "string", "description": "string"},
    **{"length": "int64", "hmm": "binary", "seed": "string", "clan": "string", "is_once": "bool"},
}
_IN_FOLDER = re.compile(
    r"(?i)(.*\.(hmm3?|h3m|lib)|ko_list|.*clans\.tsv|.*\.hmm\.dat|hmm_PGAP\.tsv)(\.(gz|bz2|xz|zst))?"
)


class LoadHmms(NamedLoader):
    """Load a library of profile HMMs, such as Pfam-A.hmm or KOfam's folder. The files become one library.

    Among them may be KOfam's ko_list, Pfam's clans, or a table with the columns model and threshold.
    """

    kind = "hmms"

    def read(self, load: Load) -> None:
        files, tables = load.files(_library_in), HmmTables()
        libraries: list[InputFile] = []
        others: list[InputFile] = []
        for file in files:
            (libraries if (is_models := is_library(file)) else others).append(file)
            if not is_models and not tables.add(file):
                raise file.error(1, "this is not a library of HMMER's profile HMMs, nor a table of thresholds or clans")
        if not libraries:
            raise UsageError("thresholds and clans are loaded with their models: give those too")
        write_hmms(load, *self.declare(load, libraries + others), libraries, lambda model: None, tables)

    def likeness(self) -> Sql:
        return Sql("select source, model as key from store.hmms")


def _library_in(folder: Path) -> list[InputFile]:
    paths = list(walk(folder))
    names = {str(path) for path in paths}
    # What hmmpress adds to a library is the same models again.
    own = [path for path in paths if not (re.search(r"\.h3[mifp]$", path.name) and str(path)[:-4] in names)]
    if not (read := [path for path in own if _IN_FOLDER.fullmatch(path.name)]):
        raise InputError(folder, None, "no file in this folder ends in .hmm or .h3m")
    if others := sorted(path.name for path in set(own) - set(read)):
        log.info(f"Passing over {some(others, 'file')} in {folder}")
    return [replace(InputFile.of(path), title=folder.resolve().name) for path in read]


def write_hmms(
    load: Load,
    source: str,
    library: str,
    files: Sequence[InputFile],
    seed_of: Callable[[str], str | None],
    tables: HmmTables,
) -> int:
    """Stage the models of some files as one library, and count those that have a seed."""

    def cutoffs(name: str, accession: str | None) -> tuple[float, float] | None:
        given = tables.cutoffs.get(key_of(name)) or tables.cutoffs.get(key_of(accession or ""))
        # KofamScan never assigns a KO that has no threshold.
        return given or ((UNREACHABLE, UNREACHABLE) if tables.is_kofam else None)

    def models() -> Iterator[tuple[object, ...]]:
        for file in files:
            for line, name, accession, description, length, has_cutoffs, hmm in read_hmms(file, cutoffs):
                if re.fullmatch(r"K\d{5}", name) and not has_cutoffs:
                    raise file.error(
                        line, f"KOfam's thresholds are not in its models, such as {name}: give ko_list too"
                    )
                if tables.cutoffs and cutoffs(name, accession) in (None, (UNREACHABLE, UNREACHABLE)):
                    outcome = "never assigned" if tables.is_kofam else "its own or the E-value applies"
                    load.problem(source, file, line, f"model with no threshold in the table, {outcome}", name)
                # A model that is in no clan competes with no other, and nor does a KO.
                clan = (
                    (tables.clans.get(key_of(accession or "")) or accession or name)
                    if tables.clans or tables.is_kofam
                    else None
                )
                description = description or tables.descriptions.get(key_of(name))
                yield file.name, line, name, accession, description, length, hmm, seed_of(name), clan, tables.is_kofam

    load.spool("hmms_read", COLUMNS, models(), batch_rows=200)
    # Libraries such as TIGRFAM give one name to several models.
    repeated = "select name from hmms_read group by name having count(*) > 1"
    named = f"select *, if(name in ({repeated}), coalesce(accession, name), name) as model from hmms_read"
    load.session.execute(f"create or replace temp view new_hmms as {named}")
    twice = (
        "select max({'file': file, 'line': line}), min(file), model from new_hmms group by model having count(*) > 1"
    )
    for last, first, model in load.session.rows(f"{twice} order by model"):
        earlier = "an earlier model" if first == last["file"] else f"a model of {first}"
        raise InputError(
            last["file"], last["line"], f"{earlier} is also called {model}, and no accession tells them apart"
        )
    rows = Sql("select *, $name as library from new_hmms", name=library)
    load.write("hmms", rows, source)
    load.write("hmm_clans", rows.within("from {} where clan is not null"), source)
    return int(load.session.value("select count(seed) from hmms_read"))
