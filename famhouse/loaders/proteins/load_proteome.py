from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

from famhouse.core.console import log, progress, some
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.formats.files import InputFile
from famhouse.formats.proteomes.folders import genomes_in, group, named_apart
from famhouse.formats.proteomes.forms import Forms, read_proteome
from famhouse.formats.proteomes.genes import Protein
from famhouse.loaders.loader import Load
from famhouse.loaders.proteins.protein_loader import ProteinLoader

_NUMBERS = ("line", "taxid", "start", "stop", "circumference", "place", "serial")
_COLUMNS = {name: "int64" if name in _NUMBERS else "string" for name in (*Protein._fields, "place", "serial")}


class LoadProteome(ProteinLoader):
    """Load proteins from FASTA, GFF3 or GenBank files, or folders of them. A genome is named after its file.

    Files that differ only in their endings, such as a sample's .faa, .gff and .gbk, are one genome. A GFF3 needs
    its FASTA section, or a FASTA of DNA or of proteins beside it.
    """

    genetic_code: Annotated[
        int | None, "NCBI's number of the code to translate by. Default: the file's, or the likeliest.", Between(1, 33)
    ] = None

    kind = "proteome"
    naming_option = "--genome"

    def read(self, load: Load) -> None:
        genomes, skipped = self.genomes(load)
        read = partial(self._spool, load, genomes)
        proteins = self.read_proteins(load, [genome.used for genome in genomes], read).within(
            "from {} where length > 0"
        )
        for file, cause in skipped:
            load.problem(min(load.sources), file, None, "file left out", cause)

        load.session.keep("loci", proteins.within("select * exclude (sequence, mended) from {}"))
        # A RefSeq protein stands at every locus that codes for it.
        load.write("proteins", Sql("from loci qualify serial = min(serial) over (partition by genome, protein)"))
        # Planning these takes longer than all the rest of a small load, and a plain FASTA needs none of them.
        ((has_genes, has_aliases, has_references, has_twins),) = load.session.rows(Sql.beside(__file__, "extras"))
        if has_genes:
            load.write("genes", Sql.beside(__file__, "genes"))
        if has_aliases:
            load.write("protein_aliases", Sql.beside(__file__, "aliases"))
        if has_references:
            load.session.keep("terms_given", Sql.beside(__file__, "cross_references"))
            load.write("annotations", Sql("select distinct * exclude (file, line) from terms_given order by all"))
            load.write_term_mentions(Sql("from terms_given where kind = 'go'"))
        if has_twins:
            load.write("problems", Sql.beside(__file__, "doubled"))

    def genomes(self, load: Load) -> tuple[list[Forms], list[tuple[InputFile, str]]]:
        """The genomes to read, and the files that are left out, with why."""
        skipped: list[tuple[InputFile, str]] = []
        folders = [path for path in self.files if isinstance(path, Path) and path.is_dir()]
        files = [load.open(file) for file in self.files if not any(file is folder for folder in folders)]
        genomes = group(files, are_all_meant=True)
        for folder in folders:
            found, strays = genomes_in(folder, lambda file, cause: skipped.append((file, cause)), load.session.root)
            genomes += found
            if strays:
                log.info(f"Passing over {some([str(path.relative_to(folder)) for path in strays], 'file')} in {folder}")
        for file, cause in skipped:
            log.warning(f"Leaving out {file.name}: {cause}")
        return named_apart(genomes), skipped

    def _spool(self, load: Load, genomes: list[Forms], sources: list[str]) -> Sql:
        serials = count()
        rows = (
            (*protein, place, next(serials))
            for place, genome in enumerate(progress(genomes, "Reading proteins", len(genomes)))
            for protein in read_proteome(genome, self.genetic_code, partial(load.problem, sources[place]))
        )
        load.spool("proteins_read", _COLUMNS, rows)
        return Sql("from proteins_read")

    def earlier_places(self) -> str:
        return "select distinct genome, is_reference, true from store.proteins where source = $source"

    def likeness(self) -> Sql | None:
        # Related strains share sequences and WP_ accessions, so those count only if this is called a release.
        if self.release:
            return Sql("select source, digest as key from store.proteins")
        return Sql(
            "select source, coalesce(split_part(accession, '.', 1), protein || digest) as key "
            "from store.proteins where not starts_with(key, 'WP_')"
        )
