"""The kernels behind a contrast: its estimates, its likelihood ratio, and the best residue set of each column.

A tally is the weight at one pattern position by side (foreground, background) and outcome (match, mismatch, gap).
"""

from math import log, sqrt

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Counts, Floats, Indices, Singles
from famhouse.methods.counts import BLANK, HUNDREDTH
from famhouse.methods.hierarchies.priors import SetTables

# Alpha before any pattern is known. Real contrasts have 0.91 to 0.99.
USUAL_ALPHA = 0.96


@kernel
def _pseudocount(weight: float) -> float:
    return max(1.0, sqrt(weight) / 10)


@kernel
def _forced(f: float, b: float, b_other: float, alpha0: float, c: float) -> float:
    """xi: how many of f foreground matches are expected to be forced, given the background's b and b'."""
    return f * alpha0 / (alpha0 + (1 - alpha0) * (b + c) / (b + b_other + 2 * c))


@kernel
def estimate_alpha(tallies: Floats, a0: float, b0: float, weight: float) -> float:
    """(a0 + sum of xi) / (a0 + b0 + sum of f). As in the original, the mismatches are not in the denominator."""
    forced, matches, c = a0, a0 + b0, _pseudocount(weight)
    for j in range(len(tallies)):
        forced += _forced(tallies[j, 0, 0], tallies[j, 1, 0], tallies[j, 1, 1], a0 / (a0 + b0), c)
        matches += tallies[j, 0, 0]
    return forced / matches


@kernel
def _column(
    n: float, n_other: float, m: float, m_other: float, forced: float, c: float, alpha: float
) -> tuple[float, float, float, float]:
    """A position's likelihood ratio without the prior on its pattern; then p, theta and phi."""
    total = n + n_other + m + m_other
    theta = (n + m - forced + c) / (total - forced + 2 * c)
    phi = (n + m + c * 1e-4) / (total + c * 2e-4)
    p = alpha + (1 - alpha) * theta
    matching = n * log(p / phi) + m * log(theta / phi)
    return matching + n_other * log(1 - alpha) + (n_other + m_other) * log((1 - theta) / (1 - phi)), p, theta, phi


@kernel
def estimate_all(
    tallies: Floats, weights: Floats, chances: Floats, a0: float, b0: float, alphas: Floats, rates: Floats, llrs: Floats
) -> None:
    """Fill in `alphas`, `rates` and `llrs` for each version of a contrast's tallies."""
    for i in range(len(tallies)):
        alphas[i], c = estimate_alpha(tallies[i], a0, b0, weights[i]), _pseudocount(weights[i])
        for j in range(len(chances)):
            tally, q = tallies[i, j], chances[j]
            forced = _forced(tally[0, 0], tally[1, 0], tally[1, 1], a0 / (a0 + b0), c)
            n, n_other = tally[0, 0] + q * tally[0, 2], tally[0, 1] + (1 - q) * tally[0, 2]
            m, m_other = tally[1, 0] + q * tally[1, 2], tally[1, 1] + (1 - q) * tally[1, 2]
            llrs[i, j], rates[i, j, 0], rates[i, j, 1], rates[i, j, 2] = _column(
                n, n_other, m, m_other, forced, c, alphas[i]
            )


@kernel
def outcome_scores(chances: Floats, rates: Floats, is_root: bool) -> Singles:
    """By pattern, outcome and side: ln(p/phi) or ln(theta/phi) for a match, and likewise for a mismatch and a gap."""
    scores = np.empty((len(rates), 3, 2), np.float32)
    for j in range(len(rates)):
        for side in range(2):
            match, mismatch = log(rates[j, side] / rates[j, 2]), log((1 - rates[j, side]) / (1 - rates[j, 2]))
            gap = 0.0 if is_root and side == 0 else chances[j] * match + (1 - chances[j]) * mismatch
            scores[j, 0, side], scores[j, 1, side], scores[j, 2, side] = match, mismatch, gap
    return scores


@kernel
def preferences(codes: Codes, rows: Indices, columns: Indices, outcomes: Codes, scores: Singles) -> Singles:
    """For each row, the sum of its `outcome_scores` in the foreground less those in the background."""
    by_code, found = np.empty((len(columns), BLANK + 1), np.float32), np.empty(len(rows), np.float32)
    for j in range(len(columns)):
        for code in range(BLANK + 1):
            by_code[j, code] = scores[j, outcomes[j, code], 0] - scores[j, outcomes[j, code], 1]
    for i in range(len(rows)):
        row, total = codes[rows[i]], np.float32(0)
        for j in range(len(columns)):
            total += by_code[j, row[np.uint64(columns[j])]]
        found[i] = total
    return found


@kernel
def best_patterns(
    foreground: Counts, background: Counts, is_root: bool, sets: SetTables, most: int, noise: Floats
) -> tuple[Indices, Indices, Floats, float]:
    """The `most` best columns, their sets and their tallies; and the weight of both sides. `noise` may be empty.

    Alpha depends on the patterns and they on it, so columns are judged twice: the second time, if there are
    plenty, only those that came near.
    """
    weight = (foreground[0].sum() + background[0].sum()) * HUNDREDTH
    columns, alpha = np.arange(len(foreground)), USUAL_ALPHA
    near, _, tallies = _best_sets(foreground, background, columns, is_root, sets, 2 * most, noise, weight, alpha)
    if len(near):
        alpha = estimate_alpha(tallies[:most], sets.a0, sets.b0, weight)
    columns = near if len(near) == 2 * most else columns
    chosen, patterns, tallies = _best_sets(foreground, background, columns, is_root, sets, most, noise, weight, alpha)
    return chosen, patterns, tallies, weight


@kernel
def evidence(foreground: Counts, whole: Counts, sets: SetTables, most: int) -> tuple[float, int]:
    """The sum of subLLR(j,h) of some sequences against the rest of a group, and the number of its patterns."""
    _, patterns, tallies, weight = best_patterns(foreground, whole - foreground, False, sets, most, np.empty((0, 0)))
    count, total = len(patterns), 0.0
    chances, llrs = np.empty(count), np.empty((1, count))
    for j in range(count):
        chances[j] = sets.chances[patterns[j]]
    versions = tallies.reshape((1, count, 2, 3))
    estimate_all(versions, np.full(1, weight), chances, sets.a0, sets.b0, np.empty(1), np.empty((1, count, 3)), llrs)
    for j in range(count):
        total += llrs[0, j] + sets.odds[patterns[j]]
    return total, count


@kernel
def evidence_below(foreground: Counts, wholes: Counts, sets: SetTables, most: int, min_patterns: int) -> Floats:
    """The `evidence` of some sequences within each of several groups; minus infinity where it has too few patterns."""
    found = np.empty(len(wholes))
    for group in range(len(wholes)):
        total, patterns = evidence(foreground, wholes[group], sets, most)
        found[group] = total if patterns >= min_patterns else -np.inf
    return found


@kernel
def _best_sets(
    foreground: Counts,
    background: Counts,
    columns: Indices,
    is_root: bool,
    sets: SetTables,
    most: int,
    noise: Floats,
    weight: float,
    alpha: float,
) -> tuple[Indices, Indices, Floats]:
    """Of the columns whose best set has a positive subLLR, the `most` best in order; their sets; and their tallies."""
    starts, residues, chances, odds = sets.starts, sets.residues, sets.chances, sets.odds
    c, alpha0 = _pseudocount(weight), sets.a0 / (sets.a0 + sets.b0)
    patterns, tallies = np.empty(len(columns), np.int64), np.empty((len(columns), 2, 3))
    # The best so far, by falling subLLR. A set must beat the last of them, which is 0 until they are enough.
    ranked, llrs, found = np.empty(most + 1, np.int64), np.zeros(most + 1), 0
    # No pattern can say more than which side each unit of weight is on. That rules out large sets for small groups.
    share = min(max(foreground[0].sum() * HUNDREDTH / max(weight, 1e-9), 1e-9), 1 - 1e-9)
    ceiling = np.inf if is_root else -weight * (share * log(share) + (1 - share) * log(1 - share)) + 1e-3
    for j in range(len(columns)):
        inner, outer = foreground[columns[j]], background[columns[j]]
        f_all, b_all, top = 0, 0, 0
        for code in range(BLANK):
            f_all += inner[code]
            b_all += outer[code]
            top = max(top, inner[code] * 32 + 31 - code)
        consensus = 31 - top % 32
        f_gap, b_gap = 0.0 if is_root else inner[BLANK] * HUNDREDTH, outer[BLANK] * HUNDREDTH
        inside, outside = f_all * HUNDREDTH + f_gap, b_all * HUNDREDTH + b_gap
        least, best, best_llr = 0.0 if noise.size else llrs[most - 1], -1e300, 0.0
        for pattern in range(starts[consensus], starts[consensus + 1] if f_all else 0):
            if ceiling + odds[pattern] <= least:
                continue
            f_in, b_in, place = inner[consensus], outer[consensus], 1
            while residues[pattern, place] >= 0:
                f_in += inner[np.uint64(residues[pattern, place])]
                b_in += outer[np.uint64(residues[pattern, place])]
                place += 1
            f, b, b_other = f_in * HUNDREDTH, b_in * HUNDREDTH, (b_all - b_in) * HUNDREDTH
            n, m = f + chances[pattern] * f_gap, b + chances[pattern] * b_gap
            jitter = noise[columns[j], pattern - starts[consensus]] if noise.size else 0.0
            # Pearson's chi-square bounds the ratio from above, and spares most sets their logarithms.
            excess, total = n * outside - m * inside, inside + outside
            needed = max(least, best - jitter) - odds[pattern]
            if min(excess, total * excess**2 - needed * inside * outside * (n + m) * (total - n - m)) <= 0:
                continue
            forced = _forced(f, b, b_other, alpha0, c)
            llr = _column(n, inside - n, m, outside - m, forced, c, alpha)[0] + odds[pattern]
            if llr > least and llr + jitter > best:
                best, best_llr, patterns[j] = llr + jitter, llr, pattern
                tallies[j, 0, 0], tallies[j, 0, 1], tallies[j, 0, 2] = f, (f_all - f_in) * HUNDREDTH, f_gap
                tallies[j, 1, 0], tallies[j, 1, 1], tallies[j, 1, 2] = b, b_other, b_gap
        if best_llr > llrs[most - 1]:
            place, found = found, min(found + 1, most)
            while place and llrs[place - 1] < best_llr:
                ranked[place], llrs[place] = ranked[place - 1], llrs[place - 1]
                place -= 1
            ranked[place], llrs[place] = j, best_llr
    return columns[ranked[:found]], patterns[ranked[:found]], tallies[ranked[:found]]
