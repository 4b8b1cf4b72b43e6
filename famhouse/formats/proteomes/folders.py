"""Sorts files into genomes. The files of one genome lie in one folder, and their names differ only in their endings.

Prokka, Bakta   sample/X.faa  X.gff  X.gbk  X.fna  X.ffn
NCBI            GCF_1.1_ASM_protein.faa  GCF_1.1_ASM_genomic.gff, or GCF_1.1/protein.faa  genomic.gff
Ensembl         Species.ASM.pep.all.fa  Species.ASM.46.gff3  Species.ASM.dna.toplevel.fa
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from famhouse.errors import InputError
from famhouse.formats.files import InputFile, walk
from famhouse.formats.proteomes.forms import NO_GENES, NO_SEQUENCES, Forms, form_of

# In order of preference, where a genome has several files of one form.
EXTENSIONS = [
    *["faa", "pep", "aa", "pro", "prot", "gff3", "gff", "gtf", "gbff", "gbk", "gb", "gbf", "genbank", "gpff", "gp"],
    *["fna", "fasta", "fa", "fas", "fsa", "fsa_aa", "ffn"],
]
_WHOLE = r"proteins?|pep(?:\.all)?|genomic|genome|scaffolds|contigs|genes|dna(?:_sm)?\.(?:toplevel|primary_assembly)"
_PARTIAL = (
    r"translated_cds|hypotheticals|(?:cds|rna)_from_genomic|rna|cds(?:\.all)?|cdna\.all|(?:cds|mrna)-transcripts"
    r"|pep\.abinitio|dna_rm\.\w+|gene_exons"
)
_NAME = re.compile(rf"(.*?)(?:(?:^|[._])(?:{_WHOLE}|({_PARTIAL})))?(?:\.(\w+?))?(?:\.(?:gz|bgz|bz2|xz|zst))?", re.I)
# Prokka's default, which is the date.
_NO_NAME = re.compile(r"(PROKKA_\d{8})?")

Skip = Callable[[InputFile, str], None]


def _parts(path: Path) -> tuple[str, bool, str]:
    """The genome's part of a file's name, whether the file holds only part of the genome, and its extension."""
    match = _NAME.fullmatch(path.name)
    return (match[1], bool(match[2]), (match[3] or "").lower()) if match else (path.name, False, "")


def without_endings(name: str) -> str:
    """The genome's part of what may be a file's name: `GCF_1.1_protein.faa.gz` and `GCF_1.1_genomic` give `GCF_1.1`."""
    path = Path(name.replace("\\", "/"))
    is_file = _parts(path)[2] in EXTENSIONS
    return _parts(path if is_file else Path(f"{name.replace('/', '_')}.faa"))[0] or name


def _rank(file: InputFile) -> tuple[bool, int, str]:
    _, is_partial, extension = _parts(file.path)
    return is_partial, EXTENSIONS.index(extension) if extension in EXTENSIONS else 0, file.name


def genomes_in(folder: Path, skip: Skip, but: Path) -> tuple[list[Forms], list[Path]]:
    """The genomes in a folder and all below it `but` one, and the files that are of no genome.

    A genome whose file's name says nothing takes its folder's.
    """
    files: list[Path] = []
    others: list[Path] = []
    for path in walk(folder, {folder.resolve(), but.resolve()}):
        if not path.exists():
            skip(InputFile(path, str(path)), "it is a link to a file that is not there")
        else:
            (files if _parts(path)[2] in EXTENSIONS and path.is_file() else others).append(path)
    if not files:
        raise InputError(folder, None, f"no file in this folder ends in .{', .'.join(EXTENSIONS)}")
    genomes = []
    grouped = group([InputFile.of(path) for path in files], are_all_meant=False)
    unnamed = {each.main.path.parent for each in grouped if not _parts(each.main.path)[0] and each.has_genes}
    for genome in grouped:
        path = Path(genome.main.name)
        if genome.lacks_sequences:
            skip(genome.main, NO_SEQUENCES)
        elif genome.has_genes:
            genomes.append(genome.titled(path.parent.resolve().name) if _NO_NAME.fullmatch(_parts(path)[0]) else genome)
        elif genome.main.path.parent in unnamed:
            # NCBI Datasets names an assembly's DNA, but not its other files.
            others.append(path)
        else:
            skip(genome.main, NO_GENES)
    if not genomes:
        raise grouped[0].main.error(None, NO_SEQUENCES if grouped[0].lacks_sequences else NO_GENES)
    named = {(path.parent, _parts(path)[0]) for path in set(files) - set(others)}
    strays = [path for path in others if (path.parent, _parts(path)[0]) not in named]
    # A genome's second file of DNA is no surprise, but its second of proteins or of genes may be another genome.
    taken = {file.name for genome in grouped for file in vars(genome).values() if file}
    strays += [path for path in files if str(path) not in taken and _parts(path)[2] not in ("fna", "ffn", "fsa")]
    return genomes, strays


def group(files: Sequence[InputFile], *, are_all_meant: bool) -> list[Forms]:
    """The genomes that some files make. A second file of one form is left out, unless `are_all_meant`."""
    by_name: dict[tuple[Path, str], list[dict[str, InputFile]]] = defaultdict(list)
    for file in files if are_all_meant else sorted(files, key=_rank):
        name, _, extension = _parts(file.path)
        form = "dna" if extension in ("fna", "ffn") and not are_all_meant else form_of(file)
        found = by_name[file.path.parent, name]
        if not found or (are_all_meant and form in found[-1]):
            found.append({})
        found[-1].setdefault(form, file)
    groups = [(*key, forms) for key in (by_name if are_all_meant else sorted(by_name)) for forms in by_name[key]]
    bare = [each for each in groups if Forms(**each[2]).lacks_sequences]
    for folder, name, forms in bare:
        free = [each for each in groups if each[2] and each[2].keys() <= {"proteins", "dna"}]
        near = free if are_all_meant else [each for each in free if each[0] == folder]
        # Ensembl puts its release in the name of a GFF3, and NCBI Datasets the assembly's in that of the DNA.
        stem = re.sub(r"\.\d+(\.chr)?$", "", name)
        fitting = [each for each in near if each[1] == stem] or [each for each in near if each[1] == name]
        is_alone = sum(are_all_meant or each[0] == folder for each in bare) == 1
        if len(partners := fitting or near * is_alone) == 1:
            partners[0][2].update(forms)
            forms.clear()
        elif are_all_meant:
            forms |= _beside(forms["gff"], {name, stem})
    return [Forms(**forms) for *_, forms in groups if forms]


def _beside(gff: InputFile, names: set[str]) -> dict[str, InputFile]:
    """The files of a GFF3's genome that lie beside it."""
    paths = [path for path in Path(gff.name).parent.iterdir() if path.is_file() and _parts(path)[0] in names]
    files = sorted((InputFile.of(path) for path in paths if _parts(path)[2] in EXTENSIONS), key=_rank, reverse=True)
    return {form: file for file in files if (form := form_of(file)) != "gff"}


def named_apart(genomes: Sequence[Forms]) -> list[Forms]:
    """The genomes, with those of one name, as in a folder per sample, named by the folders that tell them apart."""
    folders = defaultdict(list)
    for genome in genomes:
        folders[genome.main.stem].append(genome.main.path.parent)
    sizes = Counter(genome.main.path.parent for genome in genomes)
    named = []
    for genome in genomes:
        folder = genome.main.path.parent
        if len(rivals := folders[genome.main.stem]) > 1 and len(set(rivals)) == len(rivals):
            top = len(Path(os.path.commonpath(rivals)).parts)
            shared = len(os.path.commonprefix([each.parts[top:][::-1] for each in rivals]))  # noqa: RUF071
            parts = folder.parts[top : len(folder.parts) - shared]
            genome = genome.titled("_".join([*parts, *[genome.main.stem] * (sizes[folder] > 1 or not parts)]))
        named.append(genome)
    return named
