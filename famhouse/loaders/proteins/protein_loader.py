"""What the loaders of proteins share: where a file's proteins go, how they are cleaned, and their sequences."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, NamedTuple

from famhouse.core.limits import MAX_LENGTH
from famhouse.core.sql import Sql
from famhouse.errors import DataError, InputError, UsageError
from famhouse.formats.files import InputFile
from famhouse.formats.proteomes.forms import NO_GENES
from famhouse.loaders.loader import Load, Loader
from famhouse.store.manifest import scan

if TYPE_CHECKING:
    from famhouse.store.staging import Staged
    from famhouse.store.transaction import Transaction


_PLACE = dict.fromkeys(["source", "file", "genome"], "string") | {
    "is_reference": "bool",
    "is_named": "bool",
    "place": "int64",
}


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

    def earlier_places(self) -> str:
        """A query for the (genome, is_reference, is_named) that `$source` has now."""
        raise NotImplementedError

    def read_proteins(self, load: Load, parts: Sequence[Sequence[InputFile]], read: Callable[[list[str]], Sql]) -> Sql:
        """The cleaned proteins, each with its source and genome. Their sequences and problems are staged.

        A part is the files of a genome, or of a piece of one. `read`, given each part's source, gives the proteins with
        `place`, their part's number, `serial`, their own, and at least line, protein, accession, gene, taxid,
        organism, locus_tag, contig and sequence.
        """
        places, session = list(self._places(load, parts)), load.session
        load.spool("places", _PLACE, ((*place, number) for number, place in enumerate(places)))
        raw = read([place.source for place in places])
        session.execute(raw.within("create temp view raw_proteins as {}"))
        for file in session.column("select file from places anti join raw_proteins using (place) order by place"):
            raise InputError(file, 1, "the file holds no proteins")
        session.keep("examined", Sql.beside(__file__, "examine_proteins"))
        session.execute(Sql.beside(__file__, "clean_proteins").within("create temp view cleaned as {}"))
        placed = Sql.beside(__file__, "split_proteins") if self.split else Sql("from cleaned join places using (place)")
        session.execute(placed.within("create temp view new_proteins as {}"))
        for file, line, cause in session.rows(Sql.beside(__file__, "refusals", is_split=self.split, no_genes=NO_GENES)):
            raise InputError(file, line, cause)
        load.write("problems", Sql.beside(__file__, "protein_problems", max_length=MAX_LENGTH))
        load.write("organisms", Sql.beside(__file__, "organisms"))
        load.write("sequences", Sql.beside(__file__, "distinct_sequences"), "")
        return Sql("from new_proteins")

    def _places(self, load: Load, parts: Sequence[Sequence[InputFile]]) -> Iterator[Place]:
        name = self.genome or self.reference
        together = (name or self.source) and load.source(name, [file for files in parts for file in files])
        for files in parts:
            source, file = together or load.source(None, files), files[0]
            if name:
                yield Place(source, file.name, name, bool(self.reference), True)
            elif self.source and len(earlier := load.session.rows(self.earlier_places(), source=source)) == 1:
                # A later release goes where its source went, unless it is told otherwise.
                yield Place(source, file.name, *earlier[0])
            else:
                yield Place(
                    source, file.name, self.source if self.source and len(parts) == 1 else file.stem, False, False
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
