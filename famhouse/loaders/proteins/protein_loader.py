"""What the loaders of proteins share: where a file's proteins go, how they are cleaned, and their sequences."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, NamedTuple

from famhouse.core.console import progress
from famhouse.core.limits import MAX_LENGTH
from famhouse.core.sql import Sql
from famhouse.errors import DataError, InputError, UsageError
from famhouse.formats.files import InputFile
from famhouse.loaders.loader import Load, Loader
from famhouse.store.manifest import scan

if TYPE_CHECKING:
    import pyarrow as pa

    from famhouse.store.staging import Staged
    from famhouse.store.transaction import Transaction


class Place(NamedTuple):
    """Where a file's proteins go. `is_named` says whether the user chose the genome's name."""

    source: str
    file: str
    genome: str
    is_reference: bool
    is_named: bool


class ProteinLoader(Loader):
    """A loader whose files hold proteins."""

    genome: Annotated[str | None, "Load all the files as this one genome."] = None
    reference: Annotated[str | None, "Load them as this reference: proteins to learn from, not a genome."] = None
    split: Annotated[bool, "Make a genome of each organism in the files."] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(map(bool, [self.genome, self.reference, self.split])) > 1:
            raise UsageError("give only one of --genome, --reference and --split")

    def tables(self, load: Load, file: InputFile) -> Iterable["pa.Table"]:
        """A file's proteins, with at least the columns line, protein, accession, taxid, organism and sequence."""
        raise NotImplementedError

    def earlier_places(self) -> str:
        """A query for the (genome, is_reference, is_named) that `$source` has now."""
        raise NotImplementedError

    def read_proteins(self, load: Load, files: list[InputFile]) -> Sql:
        """The cleaned proteins, each with its source and genome. Their sequences and problems are staged."""
        import pyarrow as pa

        places, session = list(self._places(load, files)), load.session
        session.register("places", pa.Table.from_pylist([p._asdict() | {"place": i} for i, p in enumerate(places)]))
        load.spool_tables("raw_proteins", self._numbered(load, files))
        session.keep("examined", Sql.beside(__file__, "examine_proteins"))
        cleaned = (
            "select * replace (coalesce(mended, sequence) as sequence) from raw_proteins join examined using (serial)"
        )
        session.execute(f"create temp view cleaned as {cleaned}")
        placed = Sql.beside(__file__, "split_proteins") if self.split else Sql("from cleaned join places using (place)")
        session.execute(placed.within("create temp view new_proteins as {}"))
        for file, line, cause in session.rows(Sql.beside(__file__, "refusals", is_split=self.split)):
            raise InputError(file, line, cause)
        load.write("problems", Sql.beside(__file__, "protein_problems", max_length=MAX_LENGTH))
        load.write("organisms", Sql.beside(__file__, "organisms"))
        load.write("sequences", Sql.beside(__file__, "distinct_sequences"), "")
        return Sql("from new_proteins")

    def _numbered(self, load: Load, files: list[InputFile]) -> Iterator["pa.Table"]:
        """The files' proteins, each with the number of its file as `place` and its own as `serial`."""
        import numpy as np

        count = 0
        for place, file in enumerate(progress(files, "Reading proteins", len(files))):
            before = count
            for table in self.tables(load, file):
                serials = np.arange(count, count := count + len(table))
                yield table.append_column("serial", [serials]).append_column("place", [np.full(len(table), place)])
            if count == before:
                raise file.error(1, "the file holds no proteins")

    def _places(self, load: Load, files: list[InputFile]) -> Iterator[Place]:
        name = self.genome or self.reference
        for source, file in load.each_source(name, files):
            if name:
                yield Place(source, file.name, name, bool(self.reference), True)
            elif self.source and len(earlier := load.session.rows(self.earlier_places(), source=source)) == 1:
                # A later release goes where its source went, unless it is told otherwise.
                yield Place(source, file.name, *earlier[0])
            else:
                yield Place(
                    source, file.name, self.source if self.source and len(files) == 1 else file.stem, False, False
                )


def add_sequences(changes: "Transaction", staged: "list[Staged]") -> None:
    """Store the staged sequences that the warehouse does not have yet."""
    if not staged:
        return
    if len(staged) == 1 and not changes.manifest.tables.get("sequences"):
        changes.append(staged[0])
    else:
        rows = f"select distinct * from {scan([each.path for each in staged])} anti join store.sequences"
        changes.append(changes.stage("sequences", Sql(f"{rows} using (digest, sequence)"), ""))
    if digest := changes.session.value("select digest from store.sequences group by 1 having count(*) > 1"):
        raise DataError(f"two different sequences have the digest {digest}, so both cannot be stored")


def check_genomes(changes: "Transaction") -> None:
    """A name is a genome or a reference, not both, and at most one proteome gives it proteins."""
    if "proteins" not in changes.changed_tables():
        return
    for genome, kinds, sources in changes.session.rows(Sql.beside(__file__, "genome_conflicts")):
        if kinds > 1:
            raise UsageError(f"{genome} would be both a genome and a reference: give one of them another name")
        before = changes.before.owners("proteins")
        older = min(sources, key=lambda source: source not in before).partition(":")[2]
        raise UsageError(
            f"{genome} already has its proteins from the source {older}. To replace them, give "
            f"--source {older} --release LABEL. To keep both, give these another name with --genome."
        )
