"""Proteins and the coding sequences that give them, as any format does."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple

from famhouse.formats.files import InputFile

if TYPE_CHECKING:
    import numpy as np

# Records what could not be taken as it stood: a file, a line, the kind of problem, and what it concerns.
Report = Callable[[InputFile, int | None, str, str], None]
# A start and a stop, from 1, and whether it is on the reverse strand.
Segment = tuple[int, int, bool]

_BASES = "ACGTRYSWKMBDHVN"
_NUMBERED = bytes(_BASES.find(chr(byte).upper().replace("U", "T")) % len(_BASES) for byte in range(256))
_COMPLEMENT = bytes(map(_BASES.index, "TGCAYRSWMKVHDBN")).ljust(256)
_EXCEPTION = re.compile(r"pos:\D*(\d+)[^a]*?(\d*)\)*,aa:(\w+)")
# The codes that read TGA, TAG, or TAA and TAG, as an amino acid: those of Mycoplasma, some phages, and ciliates.
_RECODED = (4, 15, 6)


class Protein(NamedTuple):
    """A protein at one locus. One that is past the origin of a circular contig has a `stop` beyond its length.

    `aliases` are its other names, with blanks between. Its isoforms share its `gene_id`. `references` are like
    `EC:1.1.1.1,GO:0003677 IEA`. `circumference` is the length of the contig, if that is circular.
    """

    line: int
    protein: str
    sequence: str
    accession: str | None = None
    gene: str | None = None
    description: str | None = None
    taxid: int | None = None
    organism: str | None = None
    aliases: str | None = None
    references: str | None = None
    gene_id: str | None = None
    locus_tag: str | None = None
    contig: str | None = None
    start: int | None = None
    stop: int | None = None
    strand: str | None = None
    circumference: int | None = None


@dataclass
class Cds:
    """A coding sequence. `segments` are in the order of translation, and `exceptions` is its /transl_except."""

    protein: Protein
    segments: Sequence[Segment]
    phase: int = 0
    has_start: bool = True
    code: int | None = None
    exceptions: str = ""
    is_pseudo: bool = False


def span_of(segments: Sequence[Segment], length: int | None) -> tuple[int, int, str]:
    """The start, stop and strand of a gene. Segments that meet at the origin of a contig are put end to end."""
    if len(segments) > 1 and length:
        segments = unwrapped(segments, length)
    return min(each[0] for each in segments), max(each[1] for each in segments), "+-"[segments[0][2]]


def unwrapped(segments: Sequence[Segment], length: int) -> Sequence[Segment]:
    """The segments, with those after the origin numbered on from the contig's end, if they run through it."""
    starts = sorted(each[0] for each in segments)
    if starts[0] != 1 or max(each[1] for each in segments) != length or len(starts) == 1:
        return segments
    # The gene is the circle less the widest gap between its segments.
    last = max(pairwise(starts), key=lambda pair: pair[1] - pair[0])[0]
    return [(a + length, b + length, strand) if a <= last else (a, b, strand) for a, b, strand in segments]


def without_database(name: str) -> str:
    """An identifier less the prefix of a local database, as in `gnl|Bakta|X_001` or `Prokka:X_001`."""
    return re.sub(r"^(?:gnl\|[^|]+\||[A-Za-z]\w*:(?!:))", "", name)


def translate(file: InputFile, genes: Sequence[Cds], dna: Mapping[str, str], code: int | None, report: Report) -> None:
    """Give each gene's protein its sequence. `dna` has the contigs, or else the coding sequences, by name.

    A gene's genetic code is `code`, or else its own, or else the one that leaves the fewest inner stops.
    """
    by_contig: dict[tuple[int | None, str | None], list[tuple[Cds, bytes]]] = defaultdict(list)
    for gene in genes:
        by_contig[code or gene.code, gene.protein.contig].append((gene, _spliced(file, gene, dna)))
    unstated = [bases for (stated, _), pairs in by_contig.items() if not stated for _, bases in pairs]
    # The standard code and the bacterial one differ only in their start codons.
    has_introns = 10 * sum(len(gene.segments) > 1 and not gene.protein.circumference for gene in genes) > len(genes)
    usual = _likeliest_code(unstated, 1 if has_introns else 11)
    guessed = set()
    for (stated, contig), pairs in by_contig.items():
        coding = [bases for _, bases in pairs]
        table = stated or usual
        if table not in _genetic_codes():
            raise file.error(pairs[0][0].protein.line, f"there is no genetic code {table}")
        proteins = _translated(coding, table)
        if not stated and any("*" in residues[:-1] for residues in proteins):
            proteins = _translated(coding, table := _likeliest_code(coding, usual))
        if not stated and table in _RECODED:
            guessed.add(f"{table} in {contig}" if table != usual else str(table))
        for (gene, bases), residues in zip(pairs, proteins, strict=True):
            if gene.has_start and not gene.phase and bases[:3] in _code(table)[1]:
                residues = "M" + residues[1:]
            gene.protein = gene.protein._replace(sequence=_excepted(gene, residues) if gene.exceptions else residues)
    for guess in sorted(guessed):
        report(file, None, "genetic code inferred from stop codons, as --genetic-code gave none", guess)


def _spliced(file: InputFile, gene: Cds, dna: Mapping[str, str]) -> bytes:
    """A gene's whole codons."""
    protein = gene.protein
    if (contig := dna.get(protein.contig or "")) is None:
        names = [protein.protein, protein.locus_tag or "", *(protein.aliases or "").split()]
        if (coding := next((dna[name] for name in names if name in dna), None)) is None:
            cause = f"the DNA has no contig {protein.contig!r}: it is cut short, or its names are like {min(dna)!r}"
            raise file.error(protein.line, cause)
        bases = _numbered(coding)
    else:
        parts = []
        for start, stop, is_reverse in gene.segments:
            if stop > len(contig) and (not protein.circumference or stop > 2 * len(contig)):
                cause = f"this gene ends at {stop:,}, but {protein.contig} has {len(contig):,} bases"
                raise file.error(protein.line, f"{cause}: the DNA is cut short, or is of another assembly")
            part = _numbered((contig * 2 if stop > len(contig) else contig)[start - 1 : stop])
            parts.append(part[::-1].translate(_COMPLEMENT) if is_reverse else part)
        bases = b"".join(parts)
    return bases[gene.phase : len(bases) - (len(bases) - gene.phase) % 3]


def _numbered(bases: str) -> bytes:
    return bases.encode("ascii", "replace").translate(_NUMBERED)


def _genetic_codes() -> set[int]:
    """The numbers of NCBI's genetic codes."""
    from Bio.Data import CodonTable

    return set(CodonTable.unambiguous_dna_by_id)


@cache
def _code(table: int) -> "tuple[np.ndarray, set[bytes]]":
    """Biopython's translation of every codon, ambiguous ones too, and its start codons."""
    import numpy as np
    from Bio import BiopythonWarning
    from Bio.Data import CodonTable
    from Bio.Seq import translate

    with warnings.catch_warnings():
        # A few codes have codons that are both a stop and an amino acid.
        warnings.simplefilter("ignore", BiopythonWarning)
        residues = translate("".join(map("".join, product(_BASES, repeat=3))), table)
    starts = {_numbered(codon) for codon in CodonTable.unambiguous_dna_by_id[table].start_codons}
    return np.frombuffer(residues.encode(), np.uint8), starts


def _translated(coding: Sequence[bytes], table: int) -> list[str]:
    import numpy as np

    first, second, third = np.frombuffer(b"".join(coding), np.uint8).reshape(-1, 3).T
    codons = (first * np.uint16(len(_BASES)) + second) * np.uint16(len(_BASES)) + third
    residues, at = _code(table)[0].take(codons).tobytes().decode(), 0
    return [residues[at : (at := at + len(bases) // 3)] for bases in coding]


def _likeliest_code(coding: Sequence[bytes], usual: int) -> int:
    """`usual`, unless a fifth of the genes have inner stops that another code nearly does away with."""

    def broken(table: int) -> int:
        return sum("*" in residues[:-1] for residues in _translated(coding[:500], table))

    if (count := broken(usual)) < max(2, min(len(coding), 500) / 5):
        return usual
    return next((table for table in _RECODED if 5 * broken(table) <= count), usual)


def _excepted(gene: Cds, residues: str) -> str:
    """The residues, with those of `(pos:213..215,aa:Sec)` put in."""
    from Bio.Data.IUPACData import protein_letters_3to1_extended as letters

    for low, high, name in _EXCEPTION.findall(gene.exceptions):
        offset = -gene.phase
        for start, stop, is_reverse in gene.segments:
            if start <= (first := int(high or low) if is_reverse else int(low)) <= stop:
                at = (offset + (stop - first if is_reverse else first - start)) // 3
                residues = residues[:at] + ("*" if name == "TERM" else letters.get(name, "X")) + residues[at + 1 :]
                break
            offset += stop - start + 1
    return residues
