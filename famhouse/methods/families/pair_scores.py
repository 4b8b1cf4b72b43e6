"""The score of two domains as a sum over all their alignments, where Smith-Waterman takes only the best.

    score = ln of the sum, over alignments, of (the pairs' odds) (the gaps' weights) (the end gaps' weights)

This is the local alignment kernel of Saigo and others (2004), with a mild cost for each residue left unaligned
at either end, since both sequences are meant to be whole domains. Sixteen references share a pass.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Floats, Indices, Singles
from famhouse.methods.residues import AMINO_ACIDS, BACKGROUND, GAP, encode, packed
from famhouse.methods.simd import FLOAT_LANES as LANES
from famhouse.methods.simd import load, plus, spread, store, times, times_plus

# Odds, not logarithms. These five were set by hand, and no script fits them.
GAP_OPEN, GAP_EXTEND = 0.008, 0.8
# Each of an end's first MAX_END_GAP unaligned residues has this weight. The rest are free, so a fragment can score.
END_GAP, MAX_END_GAP = 0.95, 150
# The mean odds of a pair of random residues. Below 1, so that chance alignments stay short.
CHANCE_ODDS = 0.95
# Sums are in float32, and are divided by the ceiling once they pass it; they cannot overflow between two looks.
# The weight of starting afresh is divided too, but stops at the floor, since denormal numbers are slow. Only an
# alignment that gains over 50 nats more than one already under way, without joining it, can tell the difference.
_CEILING, _FLOOR, _RESCALE_EVERY = 1e12, 1e-24, 8
_STEPS_PER_NAT = 24


@cache
def pair_odds() -> Floats:
    """The odds of each pair of residue codes: the geometric mean of two matrices that suit remote homologues.

    Gonnet's (1992) is in tenths of a decimal logarithm. Johnson and Overington's (1993), from superposed
    structures, is in whole ones.
    """
    from Bio.Align import substitution_matrices

    gonnet, johnson = map(substitution_matrices.load, ("GONNET1992", "JOHNSON"))
    known = np.sqrt([[10 ** (gonnet[a][b] / 10 + johnson[a][b]) for b in AMINO_ACIDS] for a in AMINO_ACIDS])
    odds = np.full((GAP, GAP), 0.9)
    odds[:20, :20] = known / (BACKGROUND @ known @ BACKGROUND) * BACKGROUND.sum() ** 2
    odds *= CHANCE_ODDS
    return odds


def profile_scores(queries: Sequence[str], profiles: Sequence[Singles]) -> Singles:
    """Scores in nats, a row per query and a column per profile. A profile has a row of odds for each residue."""
    return _by_panel(queries, profiles, is_square=False)


def odds_of(sequence: str) -> Singles:
    """The profile of a sequence alone."""
    return pair_odds().astype(np.float32)[encode(sequence)]


def odds_to_bytes(odds: Floats) -> bytes:
    """A profile as it is stored: its logarithms, in bytes."""
    return np.array(np.clip(np.rint(_STEPS_PER_NAT * np.log(odds)), -128, 127), np.int8).tobytes()


def odds_from_bytes(data: bytes) -> Singles:
    odds: Singles = np.exp(np.frombuffer(data, np.int8).reshape(-1, GAP) / np.float32(_STEPS_PER_NAT))
    return odds


def mutual_scores(references: Sequence[str]) -> Singles:
    """The scores of references against each other. They are symmetric, so half are computed."""
    return _by_panel(references, list(map(odds_of, references)), is_square=True)


def _by_panel(queries: Sequence[str], references: Sequence[Singles], *, is_square: bool) -> Singles:
    lengths = np.array([len(each) for each in references])
    order = np.argsort(lengths, kind="stable")
    rows = order if is_square else np.arange(len(queries))
    codes, ends = packed([queries[row] for row in rows])
    longest = max(lengths.max(), np.diff(ends).max())
    loose = np.power(END_GAP, np.minimum(np.arange(longest), MAX_END_GAP), dtype=np.float32)
    scores = np.empty((len(queries), len(references)), np.float32)
    for first in range(0, len(order), LANES):
        panel = order[first : first + LANES]
        count = first + len(panel) if is_square else len(queries)
        sums = np.empty((count, LANES))
        odds, panel_ends = np.concatenate([references[each] for each in panel]), np.cumsum([0, *lengths[panel]])
        _sum_alignments(codes, ends, odds, panel_ends, loose, sums)
        scores[rows[:count, None], panel] = sums[:, : len(panel)]
        if is_square:
            scores[panel[:, None], rows[:count]] = sums[:, : len(panel)].T
    return scores


@kernel
def _sum_alignments(
    codes: Codes,
    ends: Indices,
    odds: Singles,
    panel_ends: Indices,
    loose: Singles,
    scores: Floats,
) -> None:
    """Fill `scores[query, lane]` for a panel of references, the longest of which is last."""
    size = (panel_ends[-1] - panel_ends[-2]) * LANES
    profile, closing = np.zeros(GAP * size, np.float32), np.zeros(size, np.float32)
    for lane in range(len(panel_ends) - 1):
        length = panel_ends[lane + 1] - panel_ends[lane]
        for j in range(length):
            closing[j * LANES + lane] = loose[length - 1 - j]
            for residue in range(GAP):
                profile[residue * size + j * LANES + lane] = odds[panel_ends[lane] + j, residue]

    opening, extending, zero = spread(np.float32(GAP_OPEN)), spread(np.float32(GAP_EXTEND)), spread(np.float32(0))
    for query in range(len(scores)):
        length = ends[query + 1] - ends[query]
        above, inserted = np.zeros(size, np.float32), np.zeros(size, np.float32)
        totals, units, factors = np.zeros(LANES, np.float32), np.zeros(LANES, np.float32), np.zeros(LANES, np.float32)
        for lane in range(LANES):
            units[lane], scores[query, lane] = 1.0, 0.0
        for i in range(length):
            row = codes[ends[query] + i] * size
            starting = times(load(units, 0), spread(loose[i]))
            diagonal = deleted = ending = zero
            for j in range(size // LANES):
                at = j * LANES
                matched = times(times_plus(starting, spread(loose[j]), diagonal), load(profile, row + at))
                diagonal, insertion, opened = load(above, at), load(inserted, at), times(matched, opening)
                store(above, at, plus(plus(matched, insertion), deleted))
                store(inserted, at, times_plus(insertion, extending, opened))
                deleted = times_plus(deleted, extending, opened)
                ending = times_plus(matched, load(closing, at), ending)
            store(totals, 0, times_plus(ending, spread(loose[length - 1 - i]), load(totals, 0)))
            if i % _RESCALE_EVERY:
                continue
            is_due = False
            for lane in range(LANES):
                factors[lane] = 1.0
                if totals[lane] > _CEILING:
                    factors[lane], is_due = 1 / _CEILING, True
                    totals[lane], units[lane] = totals[lane] / _CEILING, max(units[lane] / _CEILING, _FLOOR)
                    scores[query, lane] += np.log(_CEILING)
            for at in range(0, size if is_due else 0, LANES):
                store(above, at, times(load(above, at), load(factors, 0)))
                store(inserted, at, times(load(inserted, at), load(factors, 0)))
        for lane in range(LANES):
            scores[query, lane] += np.log(totals[lane])
