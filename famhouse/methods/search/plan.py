"""Works out which pairs of sequences are still to be searched, as a few rectangles."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Cohort:
    """Sequences with one history: they lie in the same searched blocks, and have the same part in this search."""

    blocks: frozenset[str]
    is_focus: bool
    is_query: bool = True
    is_subject: bool = True


def missing_rectangles(
    cohorts: Sequence[Cohort], tiles: Collection[tuple[str, str]]
) -> list[tuple[list[int], list[int]]]:
    """(queries, subjects) as lists of cohorts: each wanted pair that no tile covers lies in exactly one.

    A pair of a query and a subject is wanted if either is in focus. `tiles` are the (query block, subject block)
    searched so far.
    """
    searched_from = defaultdict(set)
    for query_block, subject_block in tiles:
        searched_from[query_block].add(subject_block)
    queries_lacking = defaultdict(list)
    for i, query in enumerate(cohorts):
        searched = {subject_block for block in query.blocks for subject_block in searched_from[block]}
        lacking = tuple(
            j
            for j, subject in enumerate(cohorts)
            if query.is_query and subject.is_subject
            if (query.is_focus or subject.is_focus) and searched.isdisjoint(subject.blocks)
        )
        if lacking:
            queries_lacking[lacking].append(i)
    return [(queries, list(subjects)) for subjects, queries in queries_lacking.items()]
