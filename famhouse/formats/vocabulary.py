"""A vocabulary of terms, as any of its file formats gives it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from famhouse.formats.files import InputFile

MAX_ANCESTOR_PAIRS = 30_000_000


def taxon_of(identifier: str) -> str | None:
    """`2` for NCBITaxon:2, and `Union:0000004` for one of GO's groups of taxa, whether as a CURIE or an address."""
    match = re.search(r"NCBITaxon[:_](Union[:_])?(\d+)$", identifier)
    return match and "Union:" * bool(match[1]) + match[2]


@dataclass
class Term:
    """One term. `parents` are by `is_a` or `part_of`, and `line` is where its file defines it."""

    id: str
    line: int
    name: str | None = None
    aspect: str | None = None
    is_obsolete: bool = False
    parents: list[str] = field(default_factory=list)
    other_ids: list[str] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)


@dataclass
class Vocabulary:
    """A file's terms, its mappings of (term, GO term that it implies), and its rules: see the table `term_rules`."""

    file: InputFile
    terms: dict[str, Term] = field(default_factory=dict)
    mappings: set[tuple[str, str]] = field(default_factory=set)
    rules: set[tuple[str, str, str]] = field(default_factory=set)

    def add(self, term: Term) -> None:
        if (other := self.terms.setdefault(term.id, term)) is not term:
            raise self.file.error(term.line, f"{term.id} is defined twice: it is also at line {other.line}")

    def missing_parents(self) -> Iterator[tuple[Term, str]]:
        """Each term and parent of it that the file does not define."""
        known = self.terms.keys() | {other for term in self.terms.values() for other in term.other_ids}
        return ((term, parent) for term in self.terms.values() for parent in term.parents if parent not in known)

    def replacements(self) -> dict[str, set[str]]:
        """The terms in use that each alternative identifier and obsolete term leads to, by any chain."""
        successors = {term.id: list(term.replaced_by) for term in self.terms.values() if term.is_obsolete}
        for term in self.terms.values():
            for other in term.other_ids:
                successors.setdefault(other, []).append(term.id)
        in_use = {term.id for term in self.terms.values() if not term.is_obsolete}
        found = {}
        for old in successors.keys() - in_use:
            reached, front = {old}, {old}
            while front := {new for id in front - in_use for new in successors.get(id, ())} - reached:
                reached |= front
            found[old] = reached & in_use
        return found

    def ancestors(self) -> Iterator[tuple[str, set[str], set[str]]]:
        """Each term in use, with its parents and all its ancestors (itself among them) within its aspect."""
        in_use = {id: term for id, term in self.terms.items() if not term.is_obsolete}
        replacements = self.replacements()
        parents = {
            id: {
                parent
                for given in term.parents
                for parent in replacements.get(given, [given])
                if parent in in_use and parent != id and in_use[parent].aspect == term.aspect
            }
            for id, term in in_use.items()
        }
        try:
            order = list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            cycle = error.args[1]
            raise self.file.error(
                in_use[cycle[0]].line, f"{cycle[0]} is its own ancestor ({' < '.join(cycle[:8])})"
            ) from None
        above: dict[str, set[str]] = {}
        pairs = 0
        for id in order:
            above[id] = {id}.union(*(above[parent] for parent in parents[id]))
            if (pairs := pairs + len(above[id])) > MAX_ANCESTOR_PAIRS:
                raise self.file.error(None, f"it has over {MAX_ANCESTOR_PAIRS:,} pairs of term and ancestor, the limit")
        return ((id, parents[id], above[id]) for id in order)
