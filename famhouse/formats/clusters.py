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
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from famhouse.formats.files import InputFile, data_lines, matching_lines
from famhouse.formats.tables import MAX_TITLE_LINES, column_name, find_header, read_table

SYNONYMS = {
    **dict.fromkeys(["orthogroup", "group", "cluster_id", "family", "centroid", "representative"], "cluster"),
    **dict.fromkeys(["member", "protein_id", "gene", "gene_id", "sequence_id"], "protein"),
    "species": "genome",
}
# The first heading of a table with a column per genome, and the last of those that are no genomes.
_WIDE = {"orthogroup": ["orthogroup"], "hog": ["gene_tree_parent_clade"], "gene": ["avg_group_size_nuc", "annotation"]}
_NAME = re.compile(r"[^\s,;]+")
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
    if find_header(file, ["cluster", "protein"], SYNONYMS):
        return _table(file)
    for number, line in enumerate(head.split("\n")[:MAX_TITLE_LINES], 1):
        delimiter = max("\t,;", key=line.count)
        headings = [column_name(cell) for cell in next(csv.reader([line], delimiter=delimiter), [])] or [""]
        key = "orthogroup" if "orthogroup" in headings else headings[0]
        if len(headings) > 1 and (last := [name for name in _WIDE.get(key, []) if name in headings]):
            if "total" in headings:
                raise file.error(number, "this table counts proteins: load Orthogroups.tsv, which names them")
            facts = [headings.index(key)] if key == "orthogroup" else range(headings.index(last[0]) + 1)
            return _wide(file, number, delimiter, facts)
    if _GROUP.fullmatch(first):
        rows = matching_lines(file, _GROUP, "orthogroups, like `OG1: a b c`")
        return (Membership(line, row[1], name, "") for line, row in rows for name in (row[2] or "").split())
    return _bare(file)


def _table(file: InputFile) -> Iterator[Membership]:
    for line, row in read_table(file, ["cluster", "protein"], SYNONYMS):
        if not row["protein"] or not row["cluster"]:
            raise file.error(line, f"this row names no {'cluster' if row['protein'] else 'protein'}")
        yield Membership(line, row["cluster"], row["protein"], row.get("genome", ""))


def _wide(file: InputFile, header_line: int, delimiter: str, facts: Sequence[int]) -> Iterator[Membership]:
    """`facts` are the columns that are no genomes. The first of them names the cluster."""
    with file.text() as text:
        lines = text.readlines()
    reader = csv.reader(lines, delimiter=delimiter)
    header = next(cells for cells in reader if reader.line_num >= header_line)
    genomes = {at: name.strip() for at, name in enumerate(header) if name.strip() and at not in facts}
    for cells in reader:
        if not "".join(cells).strip():
            continue
        if len(cells) < len(header) and not lines[reader.line_num - 1].endswith("\n"):
            raise file.error(reader.line_num, "this row ends early: the file may be cut short")
        cells += [""] * (len(header) - len(cells))
        if any(map(str.strip, cells[len(header) :])) or not (cluster := cells[facts[0]].strip()):
            raise file.error(reader.line_num, "this row does not fit the header")
        for at, genome in genomes.items():
            yield from (Membership(reader.line_num, cluster, name, genome) for name in _NAME.findall(cells[at]))


def _cd_hit(file: InputFile) -> Iterator[Membership]:
    cluster = ""
    for line, row in matching_lines(file, _CD_HIT, "CD-HIT's clusters"):
        cluster = row[1] or cluster
        if row[2]:
            yield Membership(line, cluster, row[2], "")


def _bare(file: InputFile) -> Iterator[Membership]:
    """A file with no header. In mcl's no name is repeated; of pairs, the column that repeats is the cluster."""
    head = file.head()
    delimiter = "\t" if "\t" in head else max(",;", key=head.count)
    split = ((number, next(csv.reader([line], delimiter=delimiter))) for number, line in data_lines(file))
    rows = [(number, names) for number, cells in split if (names := list(filter(None, map(str.strip, cells))))]
    if rows and {"cluster", "protein", *SYNONYMS} & {column_name(name) for name in rows[0][1]}:
        raise file.error(rows[0][0], "a table needs the columns cluster and protein")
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
