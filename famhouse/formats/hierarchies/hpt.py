"""The hyperpartition of Neuwald's BPPS programs: a row per node, in pre-order, and a column per contrast.

    HyperParTition:
    !!!
    +-- 1.Root?
    ++- 2.Left!
    +-+ 3.Right!
    -oo 4.Random=667.

In a node's column, its subtree is the foreground (+), the rest of its parent's subtree the background (-), and
other nodes are absent (o). So a node's parent is the last + before the diagonal. A name ends in ? if the node is
internal, and in ! if it is a leaf. The last row stands for random sequences, and is no node.
"""

import re
from collections.abc import Mapping

from famhouse.formats.files import InputFile, data_lines
from famhouse.formats.hierarchies.outline import Outline

HPT = re.compile(r"HyperParTition:.*", re.I)
# Where BPPS puts the sequences that belong to no node.
REJECTED = {"Random", "Reject", "Rejected"}
_ROW = re.compile(r"([-+o]+)\s+\d+\.(\S+?)(=\d+)?[?!.*](?:\s.*)?")


def read_hpt(file: InputFile, outline: Outline) -> None:
    lines = data_lines(file)
    number, _ = next(lines)
    number, contrasts = next(lines, (number, ""))
    rows: list[tuple[int, str, str]] = []
    for number, line in lines:
        if not (row := _ROW.fullmatch(line)) or len(row[1]) != len(contrasts):
            raise file.error(number, f"a row of {len(contrasts)} marks and a name, like `++-o 2.Name!`, should be here")
        if row[2] in REJECTED and "+" not in row[1]:
            break
        rows.append((number, row[1], row[2]))
    if not rows or len(rows) != len(contrasts):
        raise file.error(number, f"{len(rows)} nodes have {len(contrasts)} contrasts: a tree has one for each node")

    parents: dict[str, tuple[int, str | None]] = {}
    for index, (number, marks, name) in enumerate(rows):
        parent = marks.rfind("+", 0, index)
        inherited = rows[parent][1].count("+") if index else 0
        is_under = all(marks[at] == "+" for at, mark in enumerate(rows[parent][1]) if mark == "+") or not index
        if marks[index] != "+" or marks.count("+") != inherited + 1 or not is_under or (index and parent < 0):
            raise file.error(number, f"the foregrounds that hold {name} are not nested: this is not a tree")
        if name in parents:
            raise file.error(number, f"{name} is listed twice: it is also at line {parents[name][0]}")
        parents[name] = number, rows[parent][2] if index else None
    outline.declare(file, parents)


def write_hpt(parents: Mapping[str, str | None], random: int = 0) -> str:
    """The hpt of a tree given as each node's parent. Siblings keep their order; blanks in names become `_`."""
    children: dict[str | None, list[str]] = {}
    for node, parent in parents.items():
        children.setdefault(parent, []).append(node)
    lineages: dict[str, set[str | None]] = {}
    pending = children[None][::-1]
    while pending:
        node = pending.pop()
        lineages[node] = {node} | ({None} if (parent := parents[node]) is None else lineages[parent])
        pending += reversed(children.get(node, []))
    lines = ["HyperParTition:", "!" * len(lineages)]
    for number, (node, lineage) in enumerate(lineages.items(), 1):
        marks = "".join("+" if other in lineage else "-" if parents[other] in lineage else "o" for other in lineages)
        lines.append(f"{marks} {number}.{'_'.join(node.split())}{'?' if node in children else '!'}")
    lines.append(f"{'-'.ljust(len(lineages), 'o')} {len(lineages) + 1}.Random={random}.")
    return "\n".join(lines) + "\n\n"
