"""The JSON of UniProt's REST service: `{"results": [...]}`, a list of entries, one entry, or several of these."""

import json
import re
from collections.abc import Iterator
from typing import Any

from famhouse.formats.blocks import read_chunks
from famhouse.formats.files import InputFile
from famhouse.formats.uniprot import Entry

# What may stand between two entries.
_WRAPPING = re.compile(r'(?:[\s,\[\]}\ufeff]|\{\s*"results"\s*:|"(?:failedIds|suggestedIds|warnings)"\s*:)*')
MAX_ENTRY_BYTES = 1 << 26


def read_json(file: InputFile) -> Iterator[tuple[str | None, Entry]]:
    """Each entry, with the name that it was mapped from."""
    for line, value in _values(file):
        # The service for mapping identifiers wraps each entry, and lists what it could not map.
        name, value = (value.get("from"), value.get("to", value)) if isinstance(value, dict) else (None, value)
        if isinstance(value, str):
            continue
        try:
            yield name, _entry(line, value)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise file.error(line, f"this is not an entry of UniProtKB (at {error})") from None


def _values(file: InputFile) -> Iterator[tuple[int, Any]]:
    """Each entry's line and JSON. Only one entry at a time is held as objects."""
    decoder, chunks = json.JSONDecoder(), read_chunks(file)
    text, at, line, depth = "", 0, 1, 0
    while True:
        wrapping = _WRAPPING.match(text, at)
        assert wrapping
        try:
            value, end = decoder.raw_decode(text, wrapping.end())
        except RecursionError:
            raise file.error(line, "this JSON is nested too deeply to be UniProt's") from None
        except json.JSONDecodeError as error:
            if len(text) - at < MAX_ENTRY_BYTES and (chunk := next(chunks, "")):
                text, at = text[at:] + chunk, 0
                continue
            if wrapping.end() == len(text) and depth + _opened(wrapping[0]) == 0:
                return
            cause = f"the JSON is cut short or damaged here ({error.msg}): fetch it again"
            raise file.error(line + text.count("\n", at, error.pos), cause) from None
        depth += _opened(wrapping[0])
        yield line + wrapping[0].count("\n"), value
        line, at = line + text.count("\n", at, end), end


def _opened(wrapping: str) -> int:
    return sum(map(wrapping.count, "[{")) - sum(map(wrapping.count, "]}"))


def _ec_numbers(names: Any) -> Iterator[str]:
    for key, value in names.items():
        if key == "ecNumbers":
            yield from (number["value"] for number in value)
        else:
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, dict):
                    yield from _ec_numbers(part)


def _entry(line: int, fields: dict[str, Any]) -> Entry:
    names, organism = fields.get("proteinDescription", {}), fields.get("organism", {})
    name: Any = names.get("recommendedName") or next(iter(names.get("submissionNames", [])), {})
    genes = [
        (gene.get("geneName"), [*gene.get("orderedLocusNames", []), *gene.get("orfNames", [])])
        for gene in fields.get("genes", [])
    ]
    isoforms = [isoform for comment in fields.get("comments", []) for isoform in comment.get("isoforms", [])]
    entry = Entry(
        line=line,
        accession=str(fields["primaryAccession"]),
        secondary_accessions=fields.get("secondaryAccessions", []),
        isoforms=[
            id for each in isoforms if each.get("isoformSequenceStatus") != "External" for id in each["isoformIds"]
        ],
        entry_name=fields.get("uniProtkbId"),
        is_reviewed="Swiss-Prot" in fields["entryType"] if "entryType" in fields else None,
        description=name.get("fullName", {}).get("value"),
        gene=next((each["value"] for symbol, loci in genes for each in [symbol, *loci] if each), None),
        other_names=[locus["value"] for _, loci in genes for locus in loci],
        taxid=int(organism["taxonId"]) if "taxonId" in organism else None,
        organism=organism.get("scientificName"),
        lineage="; ".join(organism.get("lineage", [])) or None,
        keyword=[keyword["name"] for keyword in fields.get("keywords", [])],
        ec=list(_ec_numbers(names)),
        sequence=fields.get("sequence", {}).get("value"),
    )
    for reference in fields.get("uniProtKBCrossReferences", []):
        given = (each["value"] for each in reference.get("properties", []) if each["key"] == "GoEvidenceType")
        entry.refer(reference["database"], reference["id"], next(given, "").partition(":")[0] or None)
    for feature in fields.get("features", []):
        location = feature["location"]
        ends = location["start"].get("value"), location["end"].get("value")
        entry.add_feature(feature["type"], location.get("sequence"), *ends)
    return entry
