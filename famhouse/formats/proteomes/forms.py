"""Reads a genome from the files that it comes in.

A FASTA of proteins says which proteins there are, and a GFF3 or GenBank file beside it where their genes lie.
Without one, the proteins are GenBank's, or else those that the GFF3 and the DNA give.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from famhouse.formats.fasta import read_fasta
from famhouse.formats.files import InputFile
from famhouse.formats.proteomes.genes import Cds, Protein, Report, translate
from famhouse.formats.proteomes.headers import parse_header

NO_GENES = (
    "these are nucleotide sequences with no genes: find them with a gene caller such as Prodigal or Bakta, "
    "or BRAKER for a eukaryote, and load its GFF3 or its proteins"
)
_GFF = re.compile(r"^##gff-version|^[^\t\n]+\t[^\t\n]*\t\w+\t<?\d+\t>?\d+>?\t[^\t\n]*\t[-+.?]\t[012.]\t", re.M)
_GENBANK = re.compile(r"^LOCUS {2}", re.M)
_DESCRIBING = ("line", "protein", "accession", "gene", "description", "taxid", "organism")
NO_SEQUENCES = "it has genes but no sequences: give the genome's DNA or protein FASTA with it"


@dataclass(frozen=True)
class Forms:
    """The files of one genome, or of one part of it."""

    proteins: InputFile | None = None
    genbank: InputFile | None = None
    gff: InputFile | None = None
    dna: InputFile | None = None

    @property
    def main(self) -> InputFile:
        """The file that gives the proteins, and the genome's name."""
        return next(file for file in (self.proteins, self.genbank, self.gff, self.dna) if file)

    @property
    def used(self) -> list[InputFile]:
        """The files that are read."""
        second = self.gff or self.genbank if self.proteins else None if self.genbank else self.gff and self.dna
        return [self.main, second] if second else [self.main]

    @property
    def has_genes(self) -> bool:
        """Whether the genome has been annotated."""
        if self.proteins or not (annotation := self.genbank or self.gff):
            return bool(self.proteins)
        with annotation.text() as text:
            return any(re.match(r" {5}CDS  |LOCUS .*\d aa\b|[^\t]*\t[^\t]*\tCDS\t", line) for line in text)

    @property
    def lacks_sequences(self) -> bool:
        """Whether it is a GFF3 alone, with no FASTA section."""
        if self.proteins or self.genbank or self.dna:
            return False
        with self.main.binary() as lines:
            return not any(line.startswith(b">") for line in lines)

    def titled(self, title: str) -> "Forms":
        """The same files, as the genome `title`."""
        return Forms(**{form: file and replace(file, title=title) for form, file in vars(self).items()})


def form_of(file: InputFile) -> str:
    """The field of `Forms` that a file is, by its content."""
    head = file.head()
    if head.startswith("ID   "):
        raise file.error(1, "this is a flat file of UniProt or EMBL, not FASTA: for UniProt's, use `load uniprot`")
    if not head.startswith(">") and (_GENBANK.search(head) or _GFF.search(head)):
        return "genbank" if _GENBANK.search(head) else "gff"
    letters = "".join(re.sub(r"(?m)^[>;#].*", "", head).split()).upper().encode()
    others = letters.translate(None, b"ACGTUN")
    is_dna = len(letters) >= 20 and 10 * len(others) <= len(letters) and not others.translate(None, b"RYKMSWBDHVX-")
    return "dna" if is_dna else "proteins"


def read_proteome(forms: Forms, code: int | None, report: Report) -> Iterator[Protein]:
    """A genome's proteins, each once for every locus that it has. `code` overrides the files' genetic code."""
    main = forms.main
    proteins = (parse_header(*record) for record in read_fasta(main)) if forms.proteins else iter(())
    if forms.used == [forms.proteins]:
        return proteins
    from famhouse.formats.proteomes.genbank import read_genbank
    from famhouse.formats.proteomes.gff import Gff

    if forms.proteins:
        annotation = forms.used[1]
        genes = Gff(annotation).genes if forms.gff else list(read_genbank(annotation, code, report))
        return _placed(proteins, genes, annotation, report)
    if forms.genbank:
        return _coding(main, read_genbank(main, code, report), report, is_one_genome=False)
    if not forms.gff or not (gff := Gff(main)).genes:
        raise main.error(1, NO_GENES)
    dna = gff.dna or {record.name: record.sequence for record in (read_fasta(forms.dna) if forms.dna else ())}
    if not dna:
        raise main.error(None, NO_SEQUENCES)
    translate(main, [gene for gene in gff.genes if not gene.is_pseudo], dna, code, report)
    return _coding(main, gff.genes, report, is_one_genome=True)


def _coding(file: InputFile, genes: Iterable[Cds], report: Report, *, is_one_genome: bool) -> Iterator[Protein]:
    """The proteins of some genes. Different ones of one name are `name`, `name#2` and so on.

    The records of GenBank may be several genomes, so there a name may not come again on another contig.
    """
    versions: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    cause: str | None = NO_GENES
    for gene in genes:
        protein = gene.protein
        cause = None if protein.sequence else cause and "no CDS has a /translation, and the file has no DNA for them"
        if gene.is_pseudo:
            report(file, protein.line, "pseudogene, left out", protein.protein)
            continue
        known = versions[None if is_one_genome else protein.contig, protein.protein]
        known += {hash(protein.sequence)} - {*known}
        if earlier := known.index(hash(protein.sequence)):
            protein = protein._replace(protein=f"{protein.protein}#{earlier + 1}")
            report(file, protein.line, "name used twice, numbered", protein.protein)
        yield protein
    if cause:
        raise file.error(1, cause)


def _placed(proteins: Iterable[Protein], genes: list[Cds], file: InputFile, report: Report) -> Iterator[Protein]:
    """The proteins of a FASTA, with what the annotation in `file` says of their genes."""
    by_name, by_alias = defaultdict(list), defaultdict(list)
    for at, gene in enumerate(genes):
        by_name[gene.protein.protein].append(at)
        for alias in {gene.protein.locus_tag, *(gene.protein.aliases or "").split()} - {None}:
            by_alias[alias].append(at)
    by_name |= {alias: fits for alias, fits in by_alias.items() if len(fits) == 1 and alias and alias not in by_name}
    placed, strays = set(), []
    for protein in proteins:
        names = (protein.protein, protein.locus_tag, protein.accession, protein.protein.rpartition(".")[0])
        fits = next((by_name[name] for name in names if name and name in by_name), [])
        placed.update(fits)
        for at in fits:
            known = genes[at].protein
            # What describes the protein is the FASTA's, if that says. What describes its locus is the annotation's.
            said = {name: value for name in _DESCRIBING if (value := getattr(protein, name))}
            aliases = f"{protein.aliases or ''} {known.aliases or ''}"
            yield known._replace(sequence=protein.sequence, aliases=aliases, **said)
        if not fits:
            strays.append(protein.protein)
            yield protein
    if not placed:
        report(file, None, "annotation whose genes fit none of the proteins, left out", file.name)
        return
    for name in strays:
        report(file, None, "protein with no gene in the annotation", name)
    for at, gene in enumerate(genes):
        if at not in placed:
            problem = "pseudogene, left out" if gene.is_pseudo else "gene with no protein in the FASTA, left out"
            report(file, gene.protein.line, problem, gene.protein.protein)
