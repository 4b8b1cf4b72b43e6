"""The work of one shard: aligns some groups, splits them, and scores those that split."""

import numpy as np
import pyarrow as pa

from famhouse.analyses.discover.settings import Settings
from famhouse.core import stop
from famhouse.methods.alignment import MIN_OCCUPANCY, align_family, match_columns, with_insertions
from famhouse.methods.arrays import Indices
from famhouse.methods.hierarchies.hierarchy import Hierarchy
from famhouse.methods.hierarchies.report import Report
from famhouse.methods.residues import encode_rows
from famhouse.methods.star_alignment import align_to_centre
from famhouse.methods.subgroups.subfamilies import supported_subfamilies

ROWS = pa.schema(
    dict.fromkeys(["parent", "member", "aligned", "inserted", "label"], pa.string())
    | {"is_representative": pa.bool_(), "shuffled_llr": pa.float64()}
)
# A group's name, and its members' names, sequences, genomes and phyla.
Group = tuple[str, list[str], list[str], list[list[str]], list[str | None]]


def split_batch(run: str, groups: list[Group], settings: Settings, threads: int) -> pa.Table:
    """One row, in which each column lists the rows of a table: `members`, as in ROWS, and the score tables.

    A subfamily is called by its `label`, which is null for the members of none. With no split group, only `members` is
    there.
    """
    found: dict[str, list[pa.Table]] = {"members": [ROWS.empty_table()]}
    for group in groups:
        stop.check()
        for name, table in _split(run, group, settings).items():
            found.setdefault(name, []).append(table)
    rows = {name: pa.concat_tables(tables).to_struct_array().combine_chunks() for name, tables in found.items()}
    return pa.table({name: pa.LargeListArray.from_arrays([0, len(each)], each) for name, each in rows.items()})


def _split(run: str, group: Group, settings: Settings) -> dict[str, pa.Table]:
    parent, members, sequences, genomes, phyla = group
    if settings.is_remote:
        star, rows = None, with_insertions(align_family(sequences), MIN_OCCUPANCY)
    else:
        star, rows = align_to_centre(sequences), []
    codes = star.codes if star else encode_rows(list(map(match_columns, rows)))
    if not (found := supported_subfamilies(codes, genomes, settings.min_size, settings.shuffles, settings.seed)):
        return {}
    labels = [None if label < 0 else f"{parent} {label}" for label in found.labels.tolist()]
    rows = star.a3m() if star else rows
    aligned = list(map(match_columns, rows))
    columns = {
        "parent": [parent] * len(rows),
        "member": members,
        "aligned": aligned,
        "inserted": [None if row == plain else row for row, plain in zip(rows, aligned, strict=True)],
        "label": labels,
        "is_representative": found.is_representative,
        "shuffled_llr": pa.array(found.shuffled_llrs, mask=found.labels < 0),
    }
    (names, numbers), name = _numbered(labels), f"{run}/{parent}"
    fit = found.scorer.fit(Hierarchy.flat(numbers))
    report = Report(found.scorer, fit, name, name, ["root", *names], members, _numbered(phyla)[1], shuffles=0)
    return {"members": pa.table(columns, ROWS)} | report.tables()


def _numbered(values: list[str | None]) -> tuple[list[str], Indices]:
    """The distinct values as they first appear, and each one's number among those: -1 for None."""
    places: dict[str, int] = {}
    numbers = [-1 if value is None else places.setdefault(value, len(places)) for value in values]
    return list(places), np.array(numbers)
