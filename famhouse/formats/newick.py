"""Reads and writes Newick trees.

Labels may be quoted, with `''` for a quotation mark. Underscores stay underscores, against the standard, so that
tips join to the names of sequences. A line may break anywhere. Nothing here recurses, so nesting may be of any
depth. Support is read from

    (a,b)95:0.1   (a,b)88.5/97:0.1   (a,b)'96.0:g__Alpha':0.1     an inner label: RAxML, IQ-TREE, GTDB
    (a,b):0.1[95]                                                 a comment: RAxML's branch labels
    (a,b)[&&NHX:B=95]   (a,b)[&posterior=0.9]   (a,b)'[pp1=0.9]'  an attribute: NHX, BEAST, MrBayes, ASTRAL

The trees of a NEXUS file are read too, with its `translate` table.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from famhouse.formats.files import InputFile

if TYPE_CHECKING:
    from famhouse.methods.arrays import Floats
    from famhouse.methods.trees import Tree

_QUOTED, _COMMENT = r"'[^']*(?:''[^']*)*'", r"\[[^\]]*\]"
_BARE = r"[^(),;:\[]*"
_TOKEN = re.compile(rf"""[(),;]|:(?:{_COMMENT})?{_BARE}|{_QUOTED}|"[^"]*"|{_COMMENT}|[^\s\[']{_BARE}|\S""")
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_SUPPORT = re.compile(rf"(?:\[|(?:Node\d+)?/)?({_NUMBER}(?:/{_NUMBER})*)%?(?:\]|:.*)?")
_ATTRIBUTE = re.compile(rf"""[\[&:,;](?:B|bootstrap|support|posterior|prob|label|pp1)="?({_NUMBER}(?:/{_NUMBER})*)""")
_NOTHING_MORE = re.compile(rf"(?:[\s;]|{_COMMENT})*\Z")
_NEXUS_TREE = re.compile(rf"^\s*u?tree\s(?:[^=\[]|{_COMMENT})*=", re.I | re.M)
_NEXUS_TABLE = re.compile(rf"^\s*translate\s((?:[^;']|{_QUOTED})*);", re.I | re.M)


@dataclass(frozen=True)
class Newick:
    """A tree as written, in which a tip's row is its node; and by node, the label and the branch's support values."""

    tree: "Tree"
    labels: list[str | None]
    supports: list[list[float] | None]


def read_newick(file: InputFile) -> Iterator[Newick]:
    """The trees of a file."""
    is_nexus = file.head().lstrip().upper().startswith("#NEXUS")
    with file.text() as stream:
        text = stream.read()
    if not is_nexus:
        at = 0
        while at == 0 or not _NOTHING_MORE.match(text, at):
            tree, at = _parse(file, text, at)
            yield tree
        return
    table = _NEXUS_TABLE.search(text)
    pairs = re.findall(rf"([^\s,]+)\s+({_QUOTED}|[^\s,]+)", table[1]) if table else []
    names = {number: _unquoted(name) for number, name in pairs}
    if not _NEXUS_TREE.search(text):
        raise file.error(1, "this NEXUS file holds no tree")
    for start in _NEXUS_TREE.finditer(text):
        newick, _ = _parse(file, text, start.end())
        for tip in newick.tree.tips.tolist():
            newick.labels[tip] = names.get(newick.labels[tip], newick.labels[tip])
        yield newick


def _parse(file: InputFile, text: str, start: int) -> tuple[Newick, int]:
    """The tree that begins at `start`, and where it ends."""
    from famhouse.methods.trees import Tree

    parents, lengths, labels, supports = list[int](), list[float](), list[str | None](), list[list[float] | None]()

    def add(parent: int) -> int:
        parents.append(parent)
        lengths.append(math.nan)
        labels.append(None)
        supports.append(None)
        return len(parents) - 1

    node, is_inner, end, cause, at = add(-1), False, len(text), "", start
    for match in _TOKEN.finditer(text, start):
        token, at = match[0], match.start()
        mark = token[0]
        if mark == "(":
            # Some programs count the tips ahead of the tree.
            if is_inner or (labels[node] and (node or not str(labels[node]).isdecimal())):
                cause = "a comma is missing before `(`" if len(parents) > 1 else "this is not a Newick tree"
                break
            labels[node], node = None, add(node)
        elif mark in ",)":
            if (parent := parents[node]) < 0:
                cause = f"this `{mark}` is outside every bracket" if is_inner else "this is not a Newick tree"
                break
            node, is_inner = (add(parent), False) if mark == "," else (parent, True)
        elif mark == ":":
            if not math.isnan(lengths[node]) or not math.isfinite(length := _number(token[1:])):
                cause = f"{token[1:41].strip()!r} is not a branch length: a name with a colon needs quotation marks"
                break
            lengths[node] = length
        elif mark == ";":
            end = match.end()
            break
        elif token in ("[", "'"):
            cause = f"this `{token}` is never closed"
            break
        elif mark == "[":
            supports[node] = supports[node] or (_support(token) if is_inner else None)
        elif labels[node] is not None or not math.isnan(lengths[node]):
            cause = f"a comma is missing before {token[:40]!r}" if len(parents) > 1 else "this is not a Newick tree"
            break
        else:
            labels[node] = label = _unquoted(token)
            supports[node] = supports[node] or (_support(label) if is_inner else None)
    if not cause and node:
        cause = "the tree ends before its brackets close: the file may be cut short"
    if not cause and not is_inner and not text.startswith(";", at):
        cause = "this is not a Newick tree"
    if cause:
        raise file.error(text.count("\n", 0, at) + 1, cause)
    return Newick(Tree.as_given(parents, lengths), labels, supports), end


def _number(text: str) -> float:
    try:
        # BEAST puts attributes between the colon and the length.
        return float(text.rpartition("]")[2].replace("\n", ""))
    except ValueError:
        return math.nan


def _unquoted(token: str) -> str:
    if token[0] in "'\"" and token[-1] == token[0]:
        return token[1:-1].replace("''", "'").replace("\n", "")
    return token.rstrip().replace("\n", "")


def _support(text: str) -> list[float] | None:
    found = _SUPPORT.fullmatch(text) or _ATTRIBUTE.search(text)
    return [float(value) for value in found[1].split("/")] if found else None


def write_newick(
    parents: Sequence[int | None], labels: Sequence[str | None], lengths: "Sequence[float] | Floats | None" = None
) -> str:
    """A tree as a line of Newick. Node 0 is the root, whatever its parent; its length, and NaN, are left out."""
    children: list[list[int]] = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[int(parents[node] or 0)].append(node)
    parts = []
    pending: list[int | str] = [";\n", 0]
    while pending:
        if isinstance(item := pending.pop(), str):
            parts.append(item)
            continue
        label, length = labels[item] or "", math.nan if lengths is None or not item else lengths[item]
        if re.search(r"""[\s(),;:\[\]'"]""", label):
            label = "'" + label.replace("'", "''") + "'"
        pending.append(label if math.isnan(length) else f"{label}:{float(length)!r}")
        if children[item]:
            pending.append(")")
            for child in reversed(children[item]):
                pending += [child, ","]
            pending[-1] = "("
    return "".join(parts)
