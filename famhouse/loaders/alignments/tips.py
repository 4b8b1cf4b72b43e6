"""Matches the tips of a tree to the rows of an alignment, whose names tree builders rewrite and cut short."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial

Names = Mapping[int, str]


def match_tips(tips: Names, names: Names, headers: Names) -> dict[int, int]:
    """The row of each tip that fits just one, and is the only tip to fit it. `headers` include descriptions.

    The surest kind of likeness comes first, and what it matches is out of the running for the rest.
    """
    rules: list[tuple[Callable[[Names, Names], Iterator[tuple[int, int]]], Names, Callable[[str], str]]] = [
        (_equal, names, str),
        (_equal, names, _plain),
        (_equal, headers, _plain),
        (_equal, names, _accession),
        (partial(_cut_short, max(map(len, tips.values()))), headers, _plain),
        (partial(_extending, max(map(len, names.values()))), names, _plain),
    ]
    matched: dict[int, int] = {}
    for pairs, rows, spelling in rules:
        if len(matched) == len(tips):
            break
        taken = set(matched.values())
        left = {tip: spelling(label) for tip, label in tips.items() if tip not in matched}
        free = {row: spelling(name) for row, name in rows.items() if row not in taken}
        rows_of, tips_of = defaultdict(list), defaultdict(list)
        for tip, row in pairs(left, free):
            rows_of[tip].append(row)
            tips_of[row].append(tip)
        matched |= {tip: fit[0] for tip, fit in rows_of.items() if len(fit) == 1 and len(tips_of[fit[0]]) == 1}
    return matched


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "_", name)


def _accession(name: str) -> str:
    return name.split("|")[1] if name.startswith(("sp|", "tr|")) else name


def _equal(tips: Names, rows: Names) -> Iterator[tuple[int, int]]:
    by_name = defaultdict(list)
    for row, name in rows.items():
        by_name[name].append(row)
    # Two candidates are enough to show that a name is ambiguous.
    return ((tip, row) for tip, label in tips.items() for row in by_name.get(label, [])[:2])


def _cut_short(longest: int, short: Names, full: Names) -> Iterator[tuple[int, int]]:
    """Pairs in which the first name is the start of the second.

    A program cuts at a mark, or at a fixed width, which the `longest` of its names then have: `seq1` is not
    `seq12` cut short.
    """
    ordered = sorted((name, number) for number, name in full.items())
    for number, name in short.items():
        start = name if len(name) >= max(8, longest) else f"{name}_"
        at = bisect_left(ordered, (start, -1))
        yield from ((number, other) for longer, other in ordered[at : at + 2] if longer.startswith(start))


def _extending(longest: int, tips: Names, rows: Names) -> Iterator[tuple[int, int]]:
    return ((tip, row) for row, tip in _cut_short(longest, rows, tips))
