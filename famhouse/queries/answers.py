"""Holds every query, figure and export to the rules for answers, whatever it reads.

A stale result is the old one whole: a report that chooses a stale run is begun again on the last snapshot in which
that run was fresh. Whatever reads a stale run says so. `lookup.Question` refuses what a run did not cover.
"""

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from famhouse.core.console import log, some
from famhouse.core.sql import Sql
from famhouse.errors import DataError, FamhouseError
from famhouse.lookup import NotRunError, Question, StaleRun
from famhouse.store.session import Session

T = TypeVar("T")

_STALE = """
    select run, analysis, is_current, version is null as is_loaded, array_to_string(stale_because, '; ')
    from runs where is_stale order by snapshot, run
"""
_LEFT_OUT = """
    select distinct genome from store.proteins
    where not is_reference and genome not in (select genome from store.coverage where run = $run)
        and exists (from store.coverage where run = $run)
    order by genome
"""
_UNPLACED = "select count(*) from store.cluster_members where run = $run and genome is null"
# Many views read these for every run, so reading them does not show which results are meant.
_BOOKKEEPING = {
    *("runs", "run_queries", "run_digests", "run_genomes", "stale_runs"),
    *("past_genomes", "loads", "links", "mentions"),
}


def answer(open_at: Callable[[int], Session], present: Session, report: Callable[[Session], T]) -> tuple[Session, T]:
    """What a report gives, and the session in which it did: `present`, or an earlier one."""
    session = present
    stale: list[str] = []
    while True:
        session.question = question = Question()
        try:
            result = report(session)
            if not set(stale) <= set(question.runs):
                raise NotRunError("another run was the current one")
            break
        except StaleRun as earlier:
            stale.append(earlier.run)
            try:
                session = open_at(earlier.fresh_until)
            except DataError:
                raise NotRunError(f"{earlier.run} is stale, and the snapshot in which it was fresh is gone") from None
        except FamhouseError as error:
            if stale:
                as_of = f"{stale[0]} is stale until `famhouse update`, and answers as of snapshot"
                error.args = (f"{as_of} {session.manifest.snapshot}, where {error}",)
            raise
        finally:
            session.question = None
    if isinstance(result, Sql):
        session.create_views(result.text)
    warned = warn_of_stale(present, [] if question.runs else session.tables_read, question.heeded, result)
    for run in question.runs:
        if run not in warned and (genomes := session.column(_LEFT_OUT, run=run)):
            log.warning(f"{run} did not cover {some(genomes, 'genome')}, which this answer leaves out")
        if f"clusters:{run}" in session.manifest.owners("links") and (count := session.value(_UNPLACED, run=run)):
            log.warning(f"{count:,} members of {run} are of no known genome, so their clusters may be more widespread")
    return session, result


def warn_of_stale(session: Session, tables: Collection[str], runs: Collection[str], query: object = None) -> list[str]:
    """Say which of some runs are stale, and of those that have rows in some tables. Returns them.

    Of the latter, the current ones and those that the query names are taken to be meant.
    """
    owners = {owner for table in set(tables) - _BOOKKEEPING for owner in session.manifest.owners(table)}
    read = {re.sub("^(run|clusters):", "", owner) for owner in owners} & {
        owner.removeprefix("clusters:")
        for table in ("runs", "imported_clusters")
        for owner in session.manifest.owners(table)
    }
    if isinstance(query, Sql):
        runs = [*runs, *(run for run in read if f"'{run}'" in query.text or run in map(str, query.parameters.values()))]
    reads_hits = "searched_hits" in tables
    if not (runs or read or reads_hits):
        return []
    warned = []
    for run, analysis, is_current, is_loaded, reasons in session.rows(_STALE):
        if run in runs or (is_current and (run in read or (reads_hits and analysis == "search"))):
            remedy = "load a new release of it" if is_loaded else "`famhouse update` redoes it"
            log.warning(f"{run} is stale ({reasons}), so this is its old result: {remedy}")
            warned.append(run)
    return warned
