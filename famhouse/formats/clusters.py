"""Clusters and orthogroups, as programs write them.

OrthoFinder    Orthogroups.tsv, N0.tsv or Orthogroups.csv: a row per group, and a column of proteins per genome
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
from itertools import chain, islice
from typing import NamedTuple

from famhouse.formats.files import InputFile, data_lines, matching_lines
from famhouse.formats.tables import MAX_TITLE_LINES, Header, column_name, find_header, read_table

SYNONYMS = {
    **dict.fromkeys(["orthogroup", "group", "cluster_id", "family", "centroid", "representative"], "cluster"),
    **dict.fromkeys(["member", "protein_id", "gene", "gene_id", "sequence_id"], "protein"),
    "species": "genome",
}
# The first heading of a table with a column per genome, and the last of those that are no genomes.
_WIDE = {"orthogroup": ["orthogroup"], "hog": ["gene_tree_parent_clade"], "gene": ["avg_group_size_nuc", "annotation"]}
_COUNTS = (
    "this table counts proteins: load it with `load presence`, or load one that names them, such as Orthogroups.tsv"
)
# What Roary and Panaroo add to an identifier, and what NCBI puts before one in a GFF3.
_ADDED = re.compile(r"^cds[-:]|(?:___\d+|_pseudo|_stop|_len)+$", re.I)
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
    file.head()
    _, first = next(data_lines(file), (0, ""))
    if _CD_HIT.fullmatch(first):
        return _cd_hit(file)
    if first.startswith("(mclheader"):
        raise file.error(1, "this is mcl's matrix, which has numbers for names: run mcl with -use-tab or --abc")
    if find_header(file, ["cluster", "protein"], SYNONYMS):
        return _table(file)
    if wide := find_wide(file):
        return _members(file, *wide)
    if _GROUP.fullmatch(first):
        rows = matching_lines(file, _GROUP, "orthogroups, like `OG1: a b c`")
        return (Membership(line, row[1], name, "") for line, row in rows for name in (row[2] or "").split())
    header = file.head().split("\n")[:3]
    if (
        len(header) > 2
        and not re.search(r"[\t,;]\d+\s*$", header[0])
        and re.fullmatch(r"[^\t,;]+([\t,;][01]){2,}\s*", header[1])
    ):
        raise file.error(1, _COUNTS)
    return _bare(file)


def as_in_proteome(name: str) -> str:
    """A member's name less what a pangenome's program added to it."""
    return _ADDED.sub("", name)


def find_wide(file: InputFile) -> tuple[Header, int, dict[int, str]] | None:
    """The header of OrthoFinder's or Roary's table, the column that names the clusters, and the genomes by column."""
    lines = file.head().split("\n")
    for number, line in enumerate(lines[:MAX_TITLE_LINES], 1):
        delimiter = max("\t,;", key=line.count)
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])] or [""]
        headings = list(map(column_name, cells))
        key = "orthogroup" if "orthogroup" in headings else headings[0]
        last = [name for name in _WIDE.get(key, []) if name in headings]
        # OrthoFinder 1 leaves the first heading blank.
        is_old = not key and any(cells) and re.match(r'"?OG\d+\b', "".join(lines[number : number + 1]))
        if len(cells) > 1 and (last or is_old):
            facts = [headings.index(key)] if key in ("orthogroup", "") else range(headings.index(last[0]) + 1)
            # Roary's verbose table ends with a column of evidence, and OrthoFinder's counts with their sum.
            width = len(cells) - (headings[-1] in ("inference", "total"))
            genomes = {at: name for at, name in enumerate(cells[:width]) if name and at not in facts}
            return Header(number, delimiter, cells), facts[0], genomes
    return None


def _table(file: InputFile) -> Iterator[Membership]:
    for line, row in read_table(file, ["cluster", "protein"], SYNONYMS):
        if not row["protein"] or not row["cluster"]:
            raise file.error(line, f"this row names no {'cluster' if row['protein'] else 'protein'}")
        yield Membership(line, row["cluster"], row["protein"], row.get("genome", ""))


def wide_rows(file: InputFile, header: Header, key: int, *, packed: bool = False) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows of a table with a column per genome. Column `key` names them.

    With `packed`, a row of a name and then single digits is two cells, the second holding all the digits.
    """
    width = len(header.names)
    marks = header.delimiter * (width - 1)
    with file.text() as text:
        lines = enumerate(islice(text, header.line, None), header.line + 1)
        for number, line in lines:
            if (
                packed
                and (tail := line.rstrip("\n")[-2 * len(marks) :])[::2] == marks
                and tail[1::2].encode().isdigit()
            ):
                name = line.rstrip("\n")[: -len(tail)]
                cells = next(csv.reader([name], delimiter=header.delimiter))
                if len(tail) == 2 * len(marks) and len(cells) == 1 and cells[0].strip() and name.count('"') % 2 == 0:
                    yield number, [cells[0], tail[1::2]]
                    continue
            if '"' in line:
                # A quoted cell may run over several lines.
                cells = next(csv.reader(chain([line], (more for _, more in lines)), delimiter=header.delimiter))
            else:
                cells = line.rstrip("\n").split(header.delimiter)
            if not any(map(str.strip, cells)):
                continue
            if len(cells) < width and not line.endswith("\n"):
                raise file.error(number, "this row ends early: the file may be cut short")
            cells += [""] * (width - len(cells))
            if any(map(str.strip, cells[width:])) or not cells[key].strip():
                raise file.error(number, "this row does not fit the header")
            yield number, cells


def names_in(cell: str) -> list[str]:
    """The proteins that a cell lists."""
    return _NAME.findall(cell)


def _members(file: InputFile, header: Header, key: int, genomes: dict[int, str]) -> Iterator[Membership]:
    top = {cells[at].strip() for _, cells in islice(wide_rows(file, header, key), 1000) for at in genomes}
    if all(map(str.isdecimal, top)) and ("0" in top or top == {"1"} or column_name(header.names[-1]) == "total"):
        raise file.error(header.line, _COUNTS)
    for line, cells in wide_rows(file, header, key):
        for at, genome in genomes.items():
            yield from (Membership(line, cells[key].strip(), name, genome) for name in names_in(cells[at]))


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
