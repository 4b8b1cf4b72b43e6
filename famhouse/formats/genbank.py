"""The proteins of GenBank records: the `/translation` of each CDS, or a GenPept record's own sequence.

A protein is named by its `/protein_id`, or else its `/locus_tag`, or else its record and its place there. RefSeq
gives identical proteins one identifier, so a CDS that repeats an earlier one's name and sequence is passed over.
"""

import re
from collections.abc import Iterator

from famhouse.formats.files import InputFile
from famhouse.formats.headers import Header, parse_header

_LOCUS = re.compile(r"^LOCUS +(\S+)(.*)", re.M)
_CLOSING = re.compile(r"\n//")
_CDS = re.compile(r"\n {5}CDS {2}.*(?:\n(?: {21}.*| *$))*", re.M)
_QUALIFIER = re.compile(r'\n {21}/(protein_id|locus_tag|gene|product|translation|organism)="([^"]*(?:""[^"]*)*)"')


def read_genbank(file: InputFile) -> Iterator[tuple[int, str, Header, str]]:
    """Each protein's line, name, header and sequence."""
    seen = set()
    for line, locus, record in _records(file):
        features, _, residues = record.partition("\nORIGIN")
        taxon, organism = re.search(r'"taxon:(\d{1,9})"', features), re.search(r"\n  ORGANISM +(.*\S)", features)
        origin = (int(taxon[1]) if taxon else None, organism[1] if organism else None)
        if re.search(r"\d aa\b", locus[2]):
            tags = _qualifiers(features)
            name = version[1] if (version := re.search(r"\nVERSION +(\S+)", features)) else locus[1]
            sequence = re.sub(r"[\s\d]+", "", residues.partition("\n")[2])
            yield line, name, (name, tags.get("gene"), tags.get("product"), *origin, tags.get("locus_tag")), sequence
            continue
        at = 0
        for number, feature in enumerate(_CDS.finditer(features), 1):
            line, at = line + features.count("\n", at, feature.start() + 1), feature.start() + 1
            tags = _qualifiers(feature[0])
            name = tags.get("protein_id") or tags.get("locus_tag") or f"{locus[1]}_{number}"
            sequence = tags.get("translation", "").replace(" ", "")
            if sequence and (key := (name, hash(sequence))) not in seen:
                seen.add(key)
                header = (
                    parse_header(name, "")[0],
                    tags.get("gene"),
                    tags.get("product"),
                    *origin,
                    tags.get("locus_tag"),
                )
                yield line, name, header, sequence
    if not seen and not re.search(r"^LOCUS.*\d aa\b", file.head(), re.M):
        raise file.error(1, "no CDS has a /translation: download the records with their features")


def _qualifiers(text: str) -> dict[str, str]:
    """The first value of each qualifier that is kept."""
    return {tag: " ".join(value.split()).replace('""', '"') for tag, value in reversed(_QUALIFIER.findall(text))}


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
