"""Finds orthologues that have evolved too fast for a pairwise search, with a profile of those that it did find.

A protein's profile is searched only where it could change a call: in the genomes where the protein has no hit, among
the sequences of about its length that no focus protein hits. What is found joins the profile for another round.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Codes, Counts, Flags, Floats, Indices
from famhouse.methods.profiles import pssm
from famhouse.methods.profiles.best_hits import BestHits
from famhouse.methods.residues import GAP
from famhouse.methods.search.extension import chained_score
from famhouse.methods.search.significance import bits_of, chance, substitutions

# E-values are for so many sequences: about those of one genome that are looked at. A sequence that its place or its
# orthogroup points to is one of about ten.
CANDIDATES, LIKELY_CANDIDATES = 1000, 10
# A hit is reported under the first E-value, if it covers so much of the protein; under the second it joins the profile.
MAX_EVALUE, MIN_COVERAGE, INCLUSION = 1e-2, 0.3, 1e-3
# The chained scores, against the score of MAX_EVALUE, from which a sequence is aligned, and is kept for later rounds.
# They were set by hand, on the hits of a search with no such limits.
ALIGN_FROM, KEEP_FROM = -10, -21
MAX_MEMBERS, MAX_LENGTH = 32, 2000


class Lists(NamedTuple):
    """List i is `values[ends[i] : ends[i + 1]]`."""

    values: NDArray[Any]
    ends: Indices

    @classmethod
    def of(cls, owners: Indices, values: NDArray[Any], count: int) -> "Lists":
        """From a value and its list's number, in any order."""
        order = np.argsort(owners, kind="stable")
        return cls(values[order], np.searchsorted(owners[order], np.arange(count + 1)))

    def take(self, numbers: Indices) -> "Lists":
        sizes = self.ends[numbers + 1] - self.ends[numbers]
        ends = np.concatenate([[0], sizes.cumsum()])
        return Lists(self.values[np.repeat(self.ends[numbers] - ends[:-1], sizes) + np.arange(ends[-1])], ends)


class Batch(NamedTuple):
    """Some focus proteins and what they are searched with. The candidates are the first `subjects`, shortest first.

    By protein: its sequence; the subjects that are its orthologues; the candidates that are likely to be; and whether
    each genome lacks it. `places` has each candidate's genomes.
    """

    queries: Lists
    members: Lists
    likely: Lists
    is_lacking: Flags
    subjects: Lists
    places: Lists

    def in_batches(self, size: int) -> list[Indices]:
        """The proteins that have something to look for and to look with, those of a length together."""
        lengths = np.diff(self.queries.ends)
        is_ready = (np.diff(self.members.ends) > 0) | (np.diff(self.likely.ends) > 0)
        (ready,) = np.nonzero(is_ready & self.is_lacking.any(axis=1) & (lengths <= MAX_LENGTH))
        ready = ready[np.argsort(lengths[ready], kind="stable")]
        return [ready[first : first + size] for first in range(0, len(ready), size)]

    def part(self, proteins: Indices) -> tuple["Batch", Indices]:
        """The batch of some proteins with only the subjects that they need, and the number here of each of those."""
        queries, members, likely = (lists.take(proteins) for lists in (self.queries, self.members, self.likely))
        firsts, stops = self.windows(queries)
        candidates = np.union1d(np.arange(firsts.min(), stops.max()), likely.values)
        subjects = np.concatenate([candidates, np.unique(members.values)])
        members, likely = (Lists(np.searchsorted(subjects, each.values), each.ends) for each in (members, likely))
        taken = self.subjects.take(subjects), self.places.take(candidates)
        return Batch(queries, members, likely, self.is_lacking[proteins], *taken), subjects

    def windows(self, queries: Lists) -> tuple[Indices, Indices]:
        """For each query, the first candidate of a like length, and the first beyond. The filter sees 64 diagonals."""
        lengths, theirs = np.diff(queries.ends), np.diff(self.subjects.ends[: len(self.places.ends)])
        reach = np.minimum(0.35 * lengths, np.maximum(56, 0.12 * lengths))
        return np.searchsorted(theirs, lengths - reach), np.searchsorted(theirs, lengths + reach)


def members_of(best: BestHits, is_certain: Flags) -> Lists:
    """By item, the digests of its certain hits; of many, an even sample from the highest score to the lowest."""
    item, subject, score = best.cells.items[is_certain], best.subjects[is_certain], best.bitscores[is_certain]
    order = np.lexsort((subject, score, item))
    order = order[(np.diff(subject[order], prepend=0) != 0) | (np.diff(item[order], prepend=-1) != 0)]
    item, subject = item[order], subject[order]
    rank, count = np.arange(len(item)) - np.searchsorted(item, item), np.bincount(item)[item]
    is_taken = rank * MAX_MEMBERS // count > (rank - 1) * MAX_MEMBERS // count
    return Lists.of(item[is_taken], subject[is_taken], best.cells.shape[0])


def search(batch: Batch, rounds: int) -> pa.Table:
    """(query, subject, bitscore, evalue) of each hit, by their numbers in the batch."""
    rows = np.array(_search_all(batch, *batch.windows(batch.queries), substitutions(), rounds)).reshape(-1, 4)
    # Rounded, so that machines whose logarithms differ in the last digit agree.
    bitscores, evalues = bits_of(rows[:, 2]).round(1), np.exp(np.log(np.maximum(rows[:, 3], 1e-300)).round(1))
    query, subject = rows[:, :2].T.astype(np.int64)
    return pa.table({"query": query, "subject": subject, "bitscore": bitscores.astype(np.float32), "evalue": evalues})


@kernel
def _at(lists: Lists, number: int) -> NDArray[Any]:
    return lists.values[lists.ends[number] : lists.ends[number + 1]]


@kernel
def _search_all(batch: Batch, firsts: Indices, stops: Indices, substitutions: Floats, rounds: int) -> list[float]:
    found, space, partners = [0.0][:0], banded.workspace(), np.empty(100_000, np.int32)
    for query in range(len(firsts)):
        codes, likely, is_lacking = _at(batch.queries, query), _at(batch.likely, query), batch.is_lacking[query].copy()
        members, pool = list(_at(batch.members, query)), np.arange(firsts[query], stops[query])
        profile = pssm.profile_of(pssm.column_odds(codes.reshape(1, -1), substitutions))
        needed = 30
        while CANDIDATES * chance(float(needed), float(len(codes)), float(len(codes))) > MAX_EVALUE:
            needed += 1
        for _ in range(rounds):
            odds = pssm.column_odds(_aligned(codes, members, batch.subjects, profile, space, partners), substitutions)
            profile, before = pssm.profile_of(odds), len(members)
            pool, promising = _filtered(pool, batch, is_lacking, profile, needed)
            best, least = np.full(len(is_lacking), -1), np.full(len(is_lacking), INCLUSION)
            for at in range(len(likely) + len(promising)):
                subject = likely[at] if at < len(likely) else promising[at - len(likely)]
                if not _is_wanted(batch.places, subject, is_lacking):
                    continue
                theirs = _at(batch.subjects, subject)
                hit = pssm.align(theirs, profile, needed // 2 if at < len(likely) else needed - 4, space, partners)
                if hit.column_stop - hit.column_start < MIN_COVERAGE * len(codes):
                    continue
                score = pssm.corrected_score(theirs, hit, partners, odds)
                evalue = chance(score, float(len(codes)), float(len(theirs))) * CANDIDATES
                if evalue * (LIKELY_CANDIDATES / CANDIDATES if at < len(likely) else 1) < MAX_EVALUE:
                    for value in (float(query), float(subject), score, evalue):
                        found.append(value)
                    for place in _at(batch.places, subject):
                        if is_lacking[place] and evalue < least[place]:
                            best[place], least[place] = subject, evalue
            for place in range(len(best)):
                if best[place] >= 0:
                    is_lacking[place] = False
                    if len(members) < 2 * MAX_MEMBERS:
                        members.append(best[place])
            if len(members) == before:
                break
    return found


@kernel
def _aligned(
    codes: Codes, members: list[int], subjects: Lists, profile: banded.Profile, space: Counts, partners: Counts
) -> Codes:
    """A protein, and under its residues those of each member."""
    rows = np.full((1 + len(members), len(codes)), GAP, np.uint8)
    for column in range(len(codes)):
        rows[0, column] = codes[column]
    for number in range(len(members)):
        theirs = _at(subjects, members[number])
        hit = pssm.align(theirs, profile, 1, space, partners)
        for row in range(hit.row_start, hit.row_stop):
            if partners[row] >= 0:
                rows[1 + number, hit.column_start + partners[row]] = theirs[row]
    return rows


@kernel
def _filtered(
    pool: Indices, batch: Batch, is_lacking: Flags, profile: banded.Profile, needed: int
) -> tuple[Indices, Indices]:
    """The candidates that are worth another round, and those that are worth aligning now."""
    promising, kept, count = np.empty_like(pool), 0, 0
    places, subjects = batch.places, batch.subjects
    for subject in pool:
        if _is_wanted(places, subject, is_lacking):
            codes = _at(subjects, subject)
            lead = chained_score(codes, profile, (profile.length - len(codes)) // 2) - needed
            pool[kept] = promising[count] = subject
            kept, count = kept + (lead >= KEEP_FROM), count + (lead >= ALIGN_FROM)
    return pool[:kept], promising[:count]


@kernel
def _is_wanted(places: Lists, subject: int, is_lacking: Flags) -> bool:
    at, stop = places.ends[subject], places.ends[subject + 1]
    while at < stop and not is_lacking[places.values[at]]:
        at += 1
    return bool(at < stop)
