"""The kernels behind a contrast: its estimates, its likelihood ratio, and the best residue set of each column.

A tally is the weight at one pattern position by side (foreground, background) and outcome (match, mismatch, gap).
"""

from math import log, sqrt

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Counts, Floats, Indices
from famhouse.methods.counts import BLANK, HUNDREDTH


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
def choose_sets(
    foreground: Counts,
    background: Counts,
    columns: Indices,
    is_root: bool,
    starts: Indices,
    residues: Indices,
    chances: Floats,
    odds: Floats,
    noise: Floats,
    alpha0: float,
    weight: float,
    alpha: float,
    patterns: Indices,
    llrs: Floats,
    tallies: Floats,
) -> None:
    """Fill in the best set of each column that has one with a positive subLLR. `noise` may have no columns."""
    c = _pseudocount(weight)
    for j in range(len(columns)):
        column, consensus, f_all, b_all, most = columns[j], 0, 0, 0, 0
        for code in range(BLANK):
            f_all += foreground[column, code]
            b_all += background[column, code]
            if foreground[column, code] > most:
                consensus, most = code, foreground[column, code]
        f_gap = 0.0 if is_root else foreground[column, BLANK] * HUNDREDTH
        b_gap = background[column, BLANK] * HUNDREDTH
        inside, outside = f_all * HUNDREDTH + f_gap, b_all * HUNDREDTH + b_gap
        best = -1e300
        for pattern in range(starts[consensus], starts[consensus + 1] if most else 0):
            f_in, b_in, place = 0, 0, 0
            while residues[pattern, place] >= 0:
                f_in += foreground[column, residues[pattern, place]]
                b_in += background[column, residues[pattern, place]]
                place += 1
            f, b, b_other = f_in * HUNDREDTH, b_in * HUNDREDTH, (b_all - b_in) * HUNDREDTH
            n, m = f + chances[pattern] * f_gap, b + chances[pattern] * b_gap
            jitter = noise[column, pattern - starts[consensus]] if noise.shape[1] else 0.0
            # Pearson's chi-square bounds the ratio from above, and spares most sets their logarithms.
            excess, total = n * outside - m * inside, inside + outside
            needed = max(0.0, best - jitter) - odds[pattern]
            if excess <= 0 or total * excess**2 < needed * inside * outside * (n + m) * (total - n - m):
                continue
            forced = _forced(f, b, b_other, alpha0, c)
            llr = _column(n, inside - n, m, outside - m, forced, c, alpha)[0] + odds[pattern]
            if llr > 0 and llr + jitter > best:
                best, patterns[j], llrs[j] = llr + jitter, pattern, llr
                tallies[j, 0, 0], tallies[j, 0, 1], tallies[j, 0, 2] = f, (f_all - f_in) * HUNDREDTH, f_gap
                tallies[j, 1, 0], tallies[j, 1, 1], tallies[j, 1, 2] = b, b_other, b_gap
