"""The model written out term by term, over letters and lists."""

from math import comb, log, sqrt

from famhouse.methods.hierarchies.priors import ROOT_SETS, STANDARD_SETS
from famhouse.methods.residues import AMINO_ACIDS, BACKGROUND

Q = dict(zip(AMINO_ACIDS, BACKGROUND.tolist(), strict=True))
PRIORS = {"root": (6, 4, 1e-3, ROOT_SETS), "internal": (4, 1, 2e-4, STANDARD_SETS), "leaf": (5, 1, 1e-4, STANDARD_SETS)}


def allowed(kind, consensus):
    return [consensus + each.replace(consensus, "") for each in PRIORS[kind][3].split() if consensus in each]


def prior_odds(kind, residues):
    rho, sizes = PRIORS[kind][2], [len(each) for each in allowed(kind, residues[0])]
    z = 2 * rho + sum(rho**size for size in set(sizes))
    empty = 1 - sum(rho**size / (sizes.count(size) * z) for size in set(sizes))
    return log(rho ** len(residues) / (sizes.count(len(residues)) * z)) - log(empty)


def tally(rows, column, residues):
    match = sum(weight for row, weight in rows if row[column] in residues)
    gap = sum(weight for row, weight in rows if row[column] not in AMINO_ACIDS)
    return match, sum(weight for _, weight in rows) - match - gap, gap


def contrast(foreground, background, patterns, kind, nodes, alpha=None):
    """subLLR(h) and each subLLR(j,h). The sides are lists of (row, weight); `patterns` is residues by column."""
    if not patterns:
        return 0.0, {}
    a0, b0, *_ = PRIORS[kind]
    c = max(1, sqrt(sum(weight for _, weight in foreground + background)) / 10)
    alpha0, e = a0 / (a0 + b0), c / 1e4
    tallies = {j: (*tally(foreground, j, each), *tally(background, j, each)) for j, each in patterns.items()}
    xi = {
        j: f * alpha0 / (alpha0 + (1 - alpha0) * (b + c) / (b + b_ + 2 * c))
        for j, (f, _, _, b, b_, _) in tallies.items()
    }
    alpha = alpha or (a0 + sum(xi.values())) / (a0 + b0 + sum(each[0] for each in tallies.values()))
    llrs, sizes = {}, []
    for j, (f, f_, f_gap, b, b_, b_gap) in tallies.items():
        q, f_gap = sum(Q[letter] for letter in patterns[j]), 0 if kind == "root" else f_gap
        n, n_, m, m_ = f + q * f_gap, f_ + (1 - q) * f_gap, b + q * b_gap, b_ + (1 - q) * b_gap
        theta = (n + m - xi[j] + c) / (n + n_ + m + m_ - xi[j] + 2 * c)
        phi = (n + m + e) / (n + n_ + m + m_ + 2 * e)
        p = alpha + (1 - alpha) * theta
        model = n * log(p) + n_ * log(1 - p) + m * log(theta) + m_ * log(1 - theta)
        llrs[j] = model - (n + m) * log(phi) - (n_ + m_) * log(1 - phi) + prior_odds(kind, patterns[j])
        sizes.append(n + n_)
    pi = 0.25 if kind == "root" else 0.05 / (nodes - 1)
    return sum(llrs.values()) + sum(sizes) / len(sizes) * log(pi / (1 - pi)), llrs


def log_catalan(nodes):
    return log(comb(2 * nodes + 2, nodes + 1) // (nodes + 2))


class Model:
    """`rows` is (letters, weight) by member, `placed` the node (or None) by member, `parents` the parent by node."""

    def __init__(self, rows, placed, parents):
        self.rows, self.placed, self.parents = rows, placed, parents

    def path(self, node):
        return [] if node is None else [node, *self.path(self.parents[node])]

    def within(self, node):
        return {member for member, place in self.placed.items() if node in self.path(place)}

    def kind(self, node):
        return "root" if self.parents[node] is None else "internal" if node in self.parents.values() else "leaf"

    def contrast(self, node, patterns, without=frozenset(), alpha=None):
        inside, parent = self.within(node), self.parents[node]
        background = [self.rows[each] for each in (self.within(parent) if parent else set(self.rows)) - inside]
        if parent is None:
            width = len(next(iter(self.rows.values()))[0])
            # The warehouse's counts are whole hundredths.
            background += [(letter * width, round((1 + len(self.rows) // 3) * q, 2)) for letter, q in Q.items()]
        foreground = [self.rows[member] for member in inside - without]
        return contrast(foreground, background, patterns, self.kind(node), len(self.parents), alpha)
