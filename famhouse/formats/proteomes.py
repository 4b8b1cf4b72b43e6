"""Files of proteins, in FASTA or GenBank, and folders of them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from famhouse.errors import InputError
from famhouse.formats.fasta import read_fasta
from famhouse.formats.files import InputFile
from famhouse.formats.genbank import read_genbank
from famhouse.formats.headers import parse_header

if TYPE_CHECKING:
    import pyarrow as pa

# In order of preference, where a folder holds one genome in several forms.
EXTENSIONS = ["faa", "pep", "aa", "pro", "gbff", "gbk", "gb", "genbank", "fasta", "fa", "fas"]
_NAME = re.compile(
    rf"(.*?)[._]?(proteins?|translated_cds|hypotheticals|genomic)?\.({'|'.join(EXTENSIONS)})(?:\.(?:gz|bgz|bz2|xz|zst))?",
    re.I,
)


def proteome_files(folder: Path) -> list[InputFile]:
    """One file for each genome in a folder and those below it.

    A file such as NCBI's `GCF_000005845.2/protein.faa`, whose name says nothing, takes its folder's.
    """
    found: dict[tuple[Path, str], list[tuple[int, bool, Path]]] = {}
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        if not is_hidden and path.is_file() and (match := _NAME.fullmatch(path.name)):
            rank = (EXTENSIONS.index(match[3].lower()), match[2] in ("translated_cds", "hypotheticals"))
            found.setdefault((path.parent, match[1]), []).append((*rank, path))
    if not found:
        raise InputError(folder, None, f"no file in this folder ends in .{', .'.join(EXTENSIONS)}")
    return [
        replace(InputFile.of(min(forms)[2]), title=None if name else parent.resolve().name)
        for (parent, name), forms in sorted(found.items())
    ]


def read_proteome(file: InputFile) -> Iterator["pa.Table"]:
    """A file's proteins, with what their headers say."""
    import pyarrow as pa

    head = file.head()
    if head.startswith("ID   "):
        raise file.error(1, "this is a flat file of UniProt or EMBL, not FASTA: for UniProt's, use `load uniprot`")
    if re.search(r"^LOCUS {2}", head, re.M):
        rows = ((line, name, *header, sequence) for line, name, header, sequence in read_genbank(file))
    else:
        rows = ((line, name, *parse_header(name, rest), sequence) for line, name, rest, sequence in read_fasta(file))
    names = ["line", "protein", "accession", "gene", "description", "taxid", "organism", "alias", "sequence"]
    schema = pa.schema((name, pa.int64() if name in ("line", "taxid") else pa.string()) for name in names)
    while batch := list(islice(rows, 2000)):
        yield pa.table(list(zip(*batch, strict=True)), schema=schema)
