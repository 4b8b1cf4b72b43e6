"""Pools the sequences among a hierarchy's files, and places those whose file says where they belong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from famhouse.formats.alignments.cma import CMA, read_cma
from famhouse.formats.alignments.columns import Row
from famhouse.formats.alignments.detect import read_records
from famhouse.formats.files import InputFile
from famhouse.formats.hierarchies import cath, scop
from famhouse.formats.hierarchies.hpt import REJECTED
from famhouse.formats.hierarchies.outline import Outline, Placement
from famhouse.loaders.alignments.alignment_rows import checked_rows, named_apart
from famhouse.loaders.loader import Load


class Found(NamedTuple):
    """A row, and the name of its set in an mma or else of its file, which may be a node's."""

    file: InputFile
    row: Row
    group: str
    phylum: str | None


def pool_rows(load: Load, source: str, files: Sequence[InputFile], outline: Outline) -> list[Row]:
    """The rows of all the files. They stay aligned only if they have the same columns."""
    found = [each for file in files for each in _read(load, source, file, outline)]
    groups = {each.group for each in found}
    # With no table to place the members, their sets and files do.
    is_by_group = not outline.members and bool(outline.declared or len(groups) > 1)
    if is_by_group:
        found = list(_deepest(load, source, found, outline))
    elif len(files) > 1:
        found = list({(each.row.name, each.row.sequence): each for each in found}.values())
    rows = named_apart(load, source, [(each.file, each.row) for each in found])
    for (file, _, group, phylum), row in zip(found, rows, strict=True):
        if phylum and row.name in outline.members:
            outline.place(row.name, outline.members[row.name]._replace(phylum=phylum))
        elif is_by_group and group not in REJECTED:
            is_known = group in outline.declared or not outline.declared
            outline.place(row.name, Placement(file, row.line, group if is_known else (), None, phylum))
            if not is_known:
                load.problem(source, file, row.line, "row in no node's set, put at the root", row.name)
    if len({len(row.aligned or "") for row in rows}) > 1:
        return [row._replace(aligned=None, inserted=None) for row in rows]
    return rows


def _read(load: Load, source: str, file: InputFile, outline: Outline) -> Iterator[Found]:
    if CMA.match(file.head()):
        for name, records, phyla in read_cma(file):
            rows = checked_rows(load, source, file, records, False) if records else []
            yield from (Found(file, row, name, phyla.get(row.line)) for row in rows)
        return
    records = read_records(file)
    are_domains = bool(records) and (scop.is_astral(records[0]) or bool(cath.domain_of(records[0].name)))
    if are_domains and scop.is_astral(records[0]):
        scop.read_astral(file, records, outline)
    elif are_domains:
        records = [record._replace(name=cath.domain_of(record.name) or record.name) for record in records]
    unaligned = are_domains and not any("-" in record.sequence for record in records)
    group = file.stem
    yield from (Found(file, row, group, None) for row in checked_rows(load, source, file, records, unaligned))


def _deepest(load: Load, source: str, found: list[Found], outline: Outline) -> Iterator[Found]:
    """The rows, less those that a node below lists too. A consensus counts only where it is all of its set."""
    real = {each.group for each in found if not _is_consensus(each.row)}
    passed: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for _, row, group, _ in found:
        passed[row.name, row.sequence].update(outline.declared.get(group, ())[:-1])
    for each in found:
        if each.group in real and _is_consensus(each.row):
            load.problem(source, each.file, each.row.line, "consensus, left out", each.row.name)
        elif each.group not in passed[each.row.name, each.row.sequence]:
            yield each


def _is_consensus(row: Row) -> bool:
    return row.name.lower().removeprefix("lcl|") == "consensus" or row.description.lower() == "consensus"
