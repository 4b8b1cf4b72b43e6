"""The coding sequences of GenBank records, or a GenPept record's own sequence.

A protein is named by its `/protein_id`, or else its `/locus_tag`, or else its record and its place there. One with
no `/translation` is translated from the record's DNA.
"""

import re
from collections.abc import Iterator

from famhouse.formats.files import InputFile
from famhouse.formats.proteomes.genes import Cds, Protein, Report, Segment, span_of, translate, without_database
from famhouse.formats.proteomes.headers import accession_of

_LOCUS = re.compile(r"^LOCUS +(\S+)(.*)", re.M)
_CLOSING = re.compile(r"\n//")
_CDS = re.compile(r"\n {5}CDS {2}.*(?:\n(?: {21}.*| *$))*", re.M)
_QUALIFIER = re.compile(r'\n {21}/(\w+)(?:="([^"]*(?:""[^"]*)*)"|=(.*(?:\n {21}[^/].*)*))?')
_SIMPLE = re.compile(r"(complement\()?(<?)(\d{1,12})\.\.(>?)(\d{1,12})\)?")
_REFERENCE = re.compile(r'/(?:db_xref="([^"\s]+)|EC_number="([^"\s]+))')
_GO = re.compile(r'(GO:\d{7})(?:[^":]*?\[Evidence\s+(\w+))?')


def read_genbank(file: InputFile, code: int | None, report: Report) -> Iterator[Cds]:
    for line, locus, record in _records(file):
        features, _, residues = record.partition("\nORIGIN")
        taxon, organism = re.search(r'"taxon:(\d{1,9})"', features), re.search(r"\n  ORGANISM +(.*\S)", features)
        # Prokka and Bakta fill in a placeholder.
        is_named = organism and organism[1] not in ("Genus species", "None", ".")
        origin = (int(taxon[1]) if taxon else None, organism[1] if organism and is_named else None)
        contig = version[1] if (version := re.search(r"\nVERSION +(\w\S*)", features)) else locus[1]
        if re.search(r"\d aa\b", locus[2]):
            tags = _qualifiers(features)
            known = (contig, tags.get("gene"), tags.get("product"), *origin, tags.get("locus_tag"))
            yield Cds(Protein(line, contig, _letters(residues), *known, _references(features)), [])
            continue
        size = re.search(r"(\d+) bp.* circular", locus[2])
        genes, at = [], 0
        for number, feature in enumerate(_CDS.finditer(features), 1):
            line, at = line + features.count("\n", at, feature.start() + 1), feature.start() + 1
            fallback = f"{locus[1]}_{number}"
            genes.append(_cds(file, line, feature[0], fallback, origin, contig, int(size[1]) if size else None))
        bare = [gene for gene in genes if gene.segments and not gene.protein.sequence and not gene.is_pseudo]
        if bare and (dna := _letters(residues)):
            translate(file, bare, {contig: dna}, code, report)
        yield from genes


def _cds(
    file: InputFile,
    line: int,
    text: str,
    fallback: str,
    origin: tuple[int | None, str | None],
    contig: str,
    circumference: int | None,
) -> Cds:
    tags = _qualifiers(text)
    segments, has_start = _location(file, line, "".join(text.partition("/")[0].split()[1:]), circumference)
    protein_id, locus_tag = tags.get("protein_id", ""), tags.get("locus_tag")
    name = without_database(protein_id) or locus_tag or fallback
    gene_id = re.search(r"GeneID:\d+", text)
    start, stop, strand = span_of(segments, circumference) if segments else (None, None, None)
    protein = Protein(
        line,
        name,
        tags.get("translation", "").replace(" ", ""),
        accession_of(name),
        tags.get("gene"),
        tags.get("product"),
        *origin,
        f"{protein_id} {tags.get('old_locus_tag', '')}",
        _references(text),
        locus_tag or (gene_id[0] if gene_id else f"{contig} {line}"),
        locus_tag,
        contig,
        start,
        stop,
        strand,
        circumference,
    )
    phase = {"2": 1, "3": 2}.get(tags.get("codon_start", ""), 0)
    code = int(table) if (table := tags.get("transl_table", "")).isdecimal() else None
    exceptions = (
        "".join("".join(re.findall(r"/transl_except=([^/]*)", text)).split()) if "transl_except" in tags else ""
    )
    is_pseudo = not protein.sequence and ("pseudo" in tags or "pseudogene" in tags)
    return Cds(protein, segments, phase, has_start, code, exceptions, is_pseudo)


def _location(file: InputFile, line: int, text: str, circumference: int | None) -> tuple[list[Segment], bool]:
    """A location's segments, and whether its start is known. One that lies partly in another record has none."""
    if simple := _SIMPLE.fullmatch(text):
        is_reverse, before, start, after, stop = simple.groups()
        if int(start) <= int(stop):
            return [(int(start), int(stop), bool(is_reverse))], not (after if is_reverse else before)
    from Bio.SeqFeature import Location

    try:
        parts = Location.fromstring(text, circumference, circular=bool(circumference)).parts
        segments = [(int(part.start) + 1, int(part.end), part.strand == -1) for part in parts]
    except (ValueError, TypeError, AssertionError):
        raise file.error(line, f"{text[:60]!r} is not a location") from None
    has_start = str(parts[0].end if segments[0][2] else parts[0].start).isdecimal()
    return ([] if any(part.ref for part in parts) else segments), has_start


def _letters(origin: str) -> str:
    return origin.partition("\n")[2].translate(dict.fromkeys(b"0123456789 \t\n"))


def _qualifiers(text: str) -> dict[str, str]:
    """The first value of each qualifier."""
    found = reversed(_QUALIFIER.findall(text))
    return {tag: " ".join((quoted or bare).split()).replace('""', '"') for tag, quoted, bare in found}


def _references(text: str) -> str:
    found = [other or f"EC:{number}" for other, number in _REFERENCE.findall(text) if not other.startswith("GO:")]
    if "GO:" in text:
        found += [f"{term} {evidence}" for term, evidence in _GO.findall(text)]
    return ",".join(found)


def _records(file: InputFile) -> Iterator[tuple[int, re.Match[str], str]]:
    """Each record's line, its LOCUS line, and its text up to the closing `//`."""
    from famhouse.formats.blocks import read_blocks

    for block in read_blocks(file, b"LOCUS "):
        text, line, at = block.data.decode(), block.line, 0
        while (start := text.find("LOCUS ", at)) >= 0 and (locus := _LOCUS.search(text, start)):
            line += text.count("\n", at, locus.start())
            closing = _CLOSING.search(text, locus.end())
            record = text[locus.start() : closing.start()] if closing else ""
            if not closing or "\nLOCUS " in record:
                raise file.error(line, "this record has no closing `//`: the file is cut short, so fetch it again")
            yield line, locus, record
            line, at = line + record.count("\n"), closing.start()
