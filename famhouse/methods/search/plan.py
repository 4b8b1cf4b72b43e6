"""Works out which pairs of sequences are still to be searched, as a few rectangles."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

Rectangles = list[tuple[list[int], list[int]]]


@dataclass(frozen=True)
class Cohort:
    """Sequences with one history: they lie in the same searched blocks, and have the same part in this search."""

    blocks: frozenset[str]
    is_focus: bool
    is_query: bool = True
    is_subject: bool = True


def missing_rectangles(cohorts: Sequence[Cohort], tiles: Collection[tuple[str, str]]) -> Rectangles:
    """(queries, subjects) as lists of cohorts: each wanted pair that no tile covers lies in exactly one.

    `tiles` are the (query block, subject block) searched so far.
    """
    return _lacking(cohorts, tiles, _is_wanted)


def missing_pairs(cohorts: Sequence[Cohort], tiles: Collection[tuple[str, str]]) -> Rectangles:
    """The same for a search that takes a pair in both directions at once. Two sides are the same, or disjoint."""
    rectangles, done = [], set[int]()
    turned = [(subject, query) for query, subject in tiles]
    for ours, theirs in _lacking(cohorts, [*tiles, *turned], lambda a, b: _is_wanted(a, b) or _is_wanted(b, a)):
        done.update(ours)
        # Cohorts that lack the same partners lack each other, all or none.
        if ours[0] in theirs:
            rectangles.append((ours, ours))
        if later := [each for each in theirs if each not in done]:
            rectangles.append((ours, later))
    return rectangles


def _is_wanted(query: Cohort, subject: Cohort) -> bool:
    return query.is_query and subject.is_subject and (query.is_focus or subject.is_focus)


def _lacking(
    cohorts: Sequence[Cohort], tiles: Collection[tuple[str, str]], is_wanted: Callable[[Cohort, Cohort], bool]
) -> Rectangles:
    searched_from = defaultdict(set)
    for query_block, subject_block in tiles:
        searched_from[query_block].add(subject_block)
    queries_lacking = defaultdict(list)
    for i, query in enumerate(cohorts):
        searched = {subject_block for block in query.blocks for subject_block in searched_from[block]}
        lacking = [j for j, each in enumerate(cohorts) if is_wanted(query, each) and searched.isdisjoint(each.blocks)]
        if lacking:
            queries_lacking[tuple(lacking)].append(i)
    return [(queries, list(subjects)) for subjects, queries in queries_lacking.items()]
