"""The best assignment of sequences to a given tree (LLR_MAP), and the posterior mean of its LLR."""

from collections.abc import Callable
from functools import partial

import numpy as np

from famhouse.analyses.hierarchies.assign import best_nodes, by_nearest_profile
from famhouse.analyses.hierarchies.hierarchy import Hierarchy
from famhouse.analyses.hierarchies.profiles import Indices
from famhouse.analyses.hierarchies.scorer import Fit, Scorer

# The share of the LLR under which a gain is not worth another step.
SETTLED = 1e-5


def climb(
    fit: Fit, propose: Callable[[Fit], tuple[Indices, Indices]], score: Callable[[Hierarchy], Fit], steps: int = 100
) -> Fit:
    """Move sequences all at once for as long as the exact LLR rises. Where it does not, try a half, then a quarter.

    `propose` gives the sequences to move and their nodes, the surest first.
    """
    for _ in range(steps):
        rows, nodes = propose(fit)
        trials = (
            score(fit.hierarchy.with_sequences(rows[:some], nodes[:some]))
            for some in (len(rows), len(rows) // 2, len(rows) // 4)
            if some
        )
        before, fit = fit, next((trial for trial in trials if trial.llr > fit.llr), fit)
        if fit.llr - before.llr <= SETTLED * abs(fit.llr):
            break
    return fit


def optimize(scorer: Scorer, labelled: Hierarchy) -> Fit:
    """The best fit found, from the labels and from their nearest profiles."""

    def score(hierarchy: Hierarchy) -> Fit:
        return _paying(scorer.fit(hierarchy))

    starts = (labelled, by_nearest_profile(scorer, labelled))
    return max((climb(score(start), partial(best_nodes, scorer), score) for start in starts), key=lambda fit: fit.llr)


def sample(scorer: Scorer, fit: Fit, sweeps: int, rng: np.random.Generator) -> tuple[float, Fit]:
    """The mean LLR over sweeps that draw all nodes and then all patterns (the paper's Eq. 2), and the best fit met.

    A further quarter as many sweeps come first, and are not counted.
    """
    best, llrs = fit, []
    for _ in range(sweeps // 4 + sweeps):
        rows, nodes = best_nodes(scorer, fit, rng=rng)
        fit = _paying(scorer.fit(fit.hierarchy.with_sequences(rows, nodes), rng))
        best = max(best, fit, key=lambda each: each.llr)
        llrs.append(fit.llr)
    return float(np.mean(llrs[-sweeps:])), best


def _paying(fit: Fit) -> Fit:
    """A node whose patterns do not pay for its prior does best with none."""
    return fit.without_patterns(node for node in range(1, len(fit.llrs)) if fit.llrs[node] < 0)
