"""What the files of a hierarchy say between them, and the one rooted tree that follows from it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from famhouse.formats.files import InputFile

# Each node keeps its whole path while files are read, so cost grows with the square of the depth.
MAX_LEVELS = 1000
Path = tuple[str, ...]


class Placement(NamedTuple):
    """Where a file puts a member: at a whole path, or at a node that another file places."""

    file: InputFile
    line: int
    place: Path | str
    taxid: int | None = None
    phylum: str | None = None


class Node(NamedTuple):
    name: str
    parent: str | None
    depth: int
    description: str | None


@dataclass
class Outline:
    """`declared` holds the path of each node that a file of structure, such as an hpt, names."""

    scheme: str = "plain"
    declared: dict[str, Path] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    members: dict[str, Placement] = field(default_factory=dict)

    def place(self, member: str, new: Placement) -> None:
        old = self.members.setdefault(member, new)
        if old.place != new.place:
            raise new.file.error(
                new.line,
                f"{member} is in {_shown(new.place)} here, but in {_shown(old.place)} at line {old.line} of "
                f"{old.file.name}",
            )
        if old is not new:
            self.members[member] = old._replace(taxid=old.taxid or new.taxid, phylum=old.phylum or new.phylum)

    def declare(self, file: InputFile, parents: dict[str, tuple[int, str | None]]) -> None:
        """Add nodes, each given with its line and its parent, in any order."""
        for node, (line, _) in parents.items():
            chain: list[str] = []
            above: str | None = node
            while above is not None and above not in self.declared and len(chain) <= MAX_LEVELS:
                if above not in parents:
                    raise file.error(parents[chain[-1]][0], f"{above}, the parent of {chain[-1]}, is not listed")
                chain.append(above)
                above = parents[above][1]
            if len(set(chain)) < len(chain):
                raise file.error(line, f"the parents above {node} form a cycle")
            path = self.declared.get(above, ()) if above is not None else ()
            check_depth(file, line, len(path) + len(chain))
            for name in reversed(chain):
                self.declared[name] = path = (*path, name)

    def path_of(self, placement: Placement) -> Path:
        place = placement.place
        if not isinstance(place, str):
            return place
        if self.declared and place not in self.declared:
            raise placement.file.error(placement.line, f"the hierarchy has no node {place}")
        return self.declared.get(place, (place,))

    def tree(self, paths: Iterable[Path]) -> dict[Path, Node]:
        """The nodes on some paths, parents first. Unless the paths share a first part, `root` is put above them."""
        wanted: set[Path] = set()
        for path in paths:
            while path and path not in wanted:
                wanted.add(path)
                path = path[:-1]
        uses = Counter(path[-1] for path in wanted)
        nodes: dict[Path, Node] = {}
        if self.scheme != "plain" or sum(len(path) == 1 for path in wanted) != 1:
            nodes[()] = Node("/" if "root" in uses else "root", None, 0, None)
        for path in sorted(wanted):
            name, above = path[-1] if uses[path[-1]] == 1 else "/".join(path), nodes.get(path[:-1])
            description = self.descriptions.get(path[-1])
            nodes[path] = Node(name, above and above.name, above.depth + 1 if above else 0, description)
        nodes.setdefault((), next(iter(nodes.values())))
        return nodes


def check_depth(file: InputFile, line: int, levels: int) -> None:
    if levels > MAX_LEVELS:
        raise file.error(line, f"a hierarchy may have at most {MAX_LEVELS:,} levels")


def dotted_path(code: str) -> Path:
    """`a.1.2` gives (`a`, `a.1`, `a.1.2`)."""
    parts = code.split(".")
    return tuple(".".join(parts[: depth + 1]) for depth in range(len(parts)))


def _shown(place: Path | str) -> str:
    return place if isinstance(place, str) else "/".join(place)
