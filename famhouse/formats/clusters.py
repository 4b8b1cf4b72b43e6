"""Clusters and orthogroups, as programs write them.

OrthoFinder    Orthogroups.tsv or N0.tsv: a row per group, and a column per genome that lists its proteins
Roary          gene_presence_absence.csv, which Panaroo also writes: the same, after columns of annotation
Groups         `OG0000001: a b c`, from OrthoFinder or OrthoMCL
CD-HIT         `>Cluster 0`, then `0  341aa, >a... *`
Table          the columns cluster and protein, and perhaps genome
Pairs          `representative  member` with no header, from MMseqs2 or DIAMOND
mcl            a line of names per cluster; the clusters are numbered from 1
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from famhouse.formats.files import InputFile
from famhouse.formats.lines import data_lines, matching_lines
from famhouse.formats.tables import MOST_TITLE_LINES, column_name, read_table

SYNONYMS = {
    **dict.fromkeys(["orthogroup", "group", "cluster_id", "family", "centroid"], "cluster"),
    **dict.fromkeys(["member", "protein_id", "gene", "gene_id", "sequence_id"], "protein"),
    "species": "genome",
}
# The first heading of a table with a column per genome, and the last of those that are no genomes.
_WIDE = {"orthogroup": ["orthogroup"], "hog": ["gene_tree_parent_clade"], "gene": ["avg_group_size_nuc", "annotation"]}
_GROUP = re.compile(r"(\S+):(?:\s+(.*))?")
_CD_HIT = re.compile(r">Cluster (\d+)|\d+\s+\d+aa, >(.+?)\.\.\. .*")


class Membership(NamedTuple):
    """`genome` is empty where the file does not give it."""

    line: int
    cluster: str
    protein: str
    genome: str


def read_clusters(file: InputFile) -> Iterator[Membership]:
    head = file.head()
    _, first = next(data_lines(file), (0, ""))
    if _CD_HIT.fullmatch(first):
        return _cd_hit(file)
    if first.startswith("(mclheader"):
        raise file.error(1, "this is mcl's matrix, which has numbers for names: run mcl with -use-tab or --abc")
    for number, line in enumerate(head.split("\n")[:MOST_TITLE_LINES], 1):
        delimiter = max("\t,;", key=line.count)
        headings = [column_name(cell) for cell in next(csv.reader([line], delimiter=delimiter), [])] or [""]
        if {"cluster", "protein"} <= {SYNONYMS.get(heading, heading) for heading in headings}:
            return _table(file)
        if len(headings) > 1 and (last := [name for name in _WIDE.get(headings[0], []) if name in headings]):
            if "total" in headings:
                raise file.error(number, "this table counts proteins: load Orthogroups.tsv, which names them")
            return _wide(file, number, delimiter, headings.index(last[0]) + 1)
    if _GROUP.fullmatch(first):
        rows = matching_lines(file, _GROUP, "orthogroups, like `OG1: a b c`")
        return (Membership(line, row[1], name, "") for line, row in rows for name in (row[2] or "").split())
    return _bare(file)


def _table(file: InputFile) -> Iterator[Membership]:
    for line, row in read_table(file, ["cluster", "protein"], SYNONYMS):
        if not row["protein"] or not row["cluster"]:
            raise file.error(line, f"this row names no {'cluster' if row['protein'] else 'protein'}")
        yield Membership(line, row["cluster"], row["protein"], row.get("genome", ""))


def _wide(file: InputFile, header_line: int, delimiter: str, first_genome: int) -> Iterator[Membership]:
    with file.text() as text:
        lines = islice(enumerate(text, 1), header_line - 1, None)
        rows = ((number, line, next(csv.reader([line], delimiter=delimiter), [])) for number, line in lines)
        *_, header = next(rows)
        genomes = [name.strip() for name in header[first_genome:]]
        for number, line, cells in rows:
            if not "".join(cells).strip():
                continue
            if len(cells) < len(header) and not line.endswith("\n"):
                raise file.error(number, "this row ends early: the file may be cut short")
            if any(map(str.strip, cells[len(header) :])) or not cells[0].strip():
                raise file.error(number, "this row does not fit the header")
            for genome, cell in zip(genomes, cells[first_genome:], strict=False):
                for name in re.findall(r"[^\s,;]+", cell):
                    yield Membership(number, cells[0].strip(), name, genome)


def _cd_hit(file: InputFile) -> Iterator[Membership]:
    cluster = ""
    for line, row in matching_lines(file, _CD_HIT, "CD-HIT's clusters"):
        cluster = row[1] or cluster
        if row[2]:
            yield Membership(line, cluster, row[2], "")


def _bare(file: InputFile) -> Iterator[Membership]:
    """A file with no header. In mcl's no name is repeated; of pairs, the column that repeats is the cluster."""
    rows = [(number, re.split(r"\s*\t\s*", line)) for number, line in data_lines(file)]
    for line, names in rows:
        if any(" " in name or name.startswith((">", "(", "<")) for name in names):
            raise file.error(line, "these are not orthogroups, mcl's clusters, or a table of cluster and protein")
    if rows and all(len(names) == 2 for _, names in rows):
        lefts, rights = ({names[side] for _, names in rows} for side in (0, 1))
        if len(lefts | rights) < 2 * len(rows):
            side = int(len(rights) < len(lefts))
            return (Membership(line, names[side], names[1 - side], "") for line, names in rows)
    lines: dict[str, int] = {}
    for line, names in rows:
        for name in names:
            if lines.setdefault(name, line) != line:
                raise file.error(
                    line,
                    f"{name} is also at line {lines[name]}, so this is not mcl's output: "
                    "if it is a table, head its columns cluster and protein",
                )
    return (Membership(line, str(number), name, "") for number, (line, names) in enumerate(rows, 1) for name in names)
