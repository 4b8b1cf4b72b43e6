"""Chooses a domain's homologues among its hits in a reference, and aligns them to it.

These rules keep a profile from drifting into another superfamily or a neighbouring domain.

- A stretch of a protein serves only the superfamily that hits it best.
- It must score far better than it does reversed (Karplus and others, 1998), which a match of composition, a membrane
  helix or a coiled coil does not.
- Its alignment is cut back to the part that still resembles the domain's own sequence. Otherwise an alignment that ran
  on by chance in one round is learned, and runs further in the next.
- What is left must span half of the domain, and the columns stay the domain's residues.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods import banded
from famhouse.methods.arrays import Bytes, Codes, Flags, Indices
from famhouse.methods.families.screen import GAPS
from famhouse.methods.residues import AMINO_ACIDS, GAP, blosum62, packed
from famhouse.methods.search.pool import SCALE

# Of a member's hits so many are aligned, each with so many more residues at its ends, and so many are kept.
MAX_CANDIDATES, REACH, MAX_HOMOLOGUES = 200, 20, 100
# The share of the domain that a homologue spans, the identity over which it adds nothing, and the bits by which it
# beats its reverse. All were set by hand.
MIN_COVERAGE, MAX_IDENTITY, MIN_LEAD = 0.5, 0.9, 20
# Resemblance to the domain is judged by BLOSUM62 plus a bonus, too small to let random pairs gain, and with one cost
# for a gap of any length. Both are in eighths of a bit, and were set by hand.
ANCHOR_BONUS, ANCHOR_GAP = 1, 24

_LETTERS = np.frombuffer(f"{AMINO_ACIDS}X-".encode(), np.uint8)


class Aligned(NamedTuple):
    """Some sequences along a profile: which of those given, their codes by column, and their rows in A3M."""

    chosen: Indices
    codes: Codes
    rows: list[str]


@kernel
def uncontested(subjects: Indices, starts: Indices, stops: Indices, groups: Indices) -> Flags:
    """Whether under half of each hit lies in better hits of other groups. Hits come by subject, the best first."""
    is_kept, owners = np.zeros(len(subjects), np.bool_), np.empty(0, np.int64)
    if len(subjects):
        owners = np.full(stops.max(), -1)
    reach = 0
    for hit in range(len(subjects)):
        if hit and subjects[hit] != subjects[hit - 1]:
            owners[:reach], reach = -1, 0
        span, taken = owners[starts[hit] - 1 : stops[hit]], 0
        for owner in span:
            taken += (owner >= 0) & (owner != groups[hit])
        if 2 * taken < len(span):
            is_kept[hit], reach = True, max(reach, stops[hit])
            for at in range(len(span)):
                span[at] = groups[hit] if span[at] < 0 else span[at]
    return is_kept


def distinct_rows(domain: Codes, profile: Bytes, pieces: Sequence[str]) -> Aligned:
    """Those of the pieces that are homologues of a domain by its profile, and that add to it and to each other."""
    anchor = np.ascontiguousarray(4 * blosum62()[:, domain] + ANCHOR_BONUS)
    codes, text, ends = _aligned(*packed(pieces), profile, anchor, _LETTERS)
    is_whole = (codes != GAP).mean(axis=1) >= MIN_COVERAGE
    distinct = _distinct(domain, codes, np.flatnonzero(is_whole))
    count = min(MAX_HOMOLOGUES, len(distinct))
    chosen = distinct[np.arange(count) * len(distinct) // max(count, 1)]
    rows = text[: ends[-1]].tobytes().decode()
    return Aligned(chosen, codes[chosen], [rows[ends[each] : ends[each + 1]] for each in chosen.tolist()])


@kernel
def _aligned(codes: Codes, ends: Indices, scores: Bytes, anchor: Bytes, letters: Codes) -> tuple[Codes, Codes, Indices]:
    """Each sequence's best local alignment to a profile: its codes by column, and its A3M row within one text.

    It is cut back to its best segment by `anchor`. One that does not beat its reverse is all gaps.
    """
    count, length = len(ends) - 1, scores.shape[1]
    profile = banded.walled(scores, 0, length, np.empty(len(scores) * (length + 2 * banded.MARGIN), np.int8))
    space, partners = banded.workspace(), np.empty(len(codes), np.int32)
    matched, text = np.full((count, length), GAP, np.uint8), np.full(count * length + len(codes), letters[GAP])
    bounds = np.zeros(count + 1, np.int64)
    for each in range(count):
        own, inserted = codes[ends[each] : ends[each + 1]], 0
        width = min((len(own) + length + 15) & -16, banded.max_width(len(own)))
        least = banded.best_score(own[::-1].copy(), profile, GAPS, space) + SCALE * MIN_LEAD
        found = banded.align(own, profile, GAPS, (length - len(own) - width) // 2, width, least, space, partners)
        column, best, total, start, stop, began = found.column_start, 0, 0, 0, 0, found.row_start
        for row in range(found.row_start, found.row_stop):
            if partners[row] >= 0:
                follows_gap = row > found.row_start and partners[row] != partners[row - 1] + 1
                total += anchor[own[row], found.column_start + partners[row]] - ANCHOR_GAP * follows_gap
            if total > best:
                best, start, stop = total, began, row + 1
            if total <= 0:
                total, began = 0, row + 1
        for row in range(start, stop):
            if partners[row] < 0:
                inserted += 1
                text[bounds[each] + column + inserted] = letters[own[row]] + 32
            else:
                column = found.column_start + partners[row]
                matched[each, column], text[bounds[each] + column + inserted] = own[row], letters[own[row]]
        bounds[each + 1] = bounds[each] + length + inserted
    return matched, text, bounds


@kernel
def _distinct(domain: Codes, codes: Codes, candidates: Indices) -> Indices:
    """The candidates, less each that has over MAX_IDENTITY of its residues in common with the domain or one before."""
    kept, count = np.empty_like(candidates), 0
    for candidate in candidates:
        own = np.where(codes[candidate] == GAP, np.uint8(255), codes[candidate])
        most = MAX_IDENTITY * (own != 255).sum()
        for earlier in range(-1, count):
            other, same = domain if earlier < 0 else codes[kept[earlier]], np.int16(0)
            for column in range(len(own)):
                same = np.int16(same + (own[column] == other[column]))
            if same > most:
                break
        else:
            kept[count], count = candidate, count + 1
    return kept[:count]
