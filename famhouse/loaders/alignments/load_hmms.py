from collections.abc import Callable, Iterator, Sequence

from famhouse.core.sql import Sql
from famhouse.formats.files import InputFile
from famhouse.formats.hmms import read_hmms
from famhouse.loaders.loader import Load, NamedLoader

COLUMNS = {
    "model": "string",
    "accession": "string",
    "description": "string",
    "length": "int64",
    "hmm": "binary",
    "seed": "string",
}


class LoadHmms(NamedLoader):
    """Load a library of profile HMMs, such as Pfam-A.hmm. The files become one library."""

    kind = "hmms"

    def read(self, load: Load) -> None:
        files = load.files()
        write_hmms(load, *self.declare(load, files), files, lambda model: None)

    def likeness(self) -> Sql:
        return Sql("select source, model as key from store.hmms")


def write_hmms(
    load: Load, source: str, library: str, files: Sequence[InputFile], seed_of: Callable[[str], str | None]
) -> int:
    """Stage the models of some files as one library, and count those that have a seed."""

    def models() -> Iterator[tuple[object, ...]]:
        holders: dict[str, InputFile] = {}
        for file in files:
            for model in read_hmms(file):
                if model.name in holders:
                    raise file.error(None, f"{holders[model.name].name} also has a model called {model.name}")
                holders[model.name] = file
                yield *model, seed_of(model.name)

    load.spool("new_hmms", COLUMNS, models(), batch_rows=200)
    load.write("hmms", Sql("select *, $name as library from new_hmms", name=library), source)
    return int(load.session.value("select count(seed) from new_hmms"))
