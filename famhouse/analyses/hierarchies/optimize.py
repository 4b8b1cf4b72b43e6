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
    """The best fit found for a tree. It is never worse than that of the labels."""
    propose, score = partial(best_nodes, scorer), _judge(scorer, labelled)

    def surest(fit: Fit) -> tuple[Indices, Indices]:
        rows, nodes = propose(fit)
        return rows[: (len(rows) + 2) // 3], nodes[: (len(rows) + 2) // 3]

    # At first failing nodes keep their patterns and lose only their worst members, which may be all that ails them.
    labellings = labelled, by_nearest_profile(scorer, labelled)
    rough = [climb(scorer.fit(each), surest, scorer.fit, steps=6).hierarchy for each in labellings]
    return max((climb(score(start), propose, score) for start in (labelled, *rough)), key=lambda fit: fit.llr)


def sample(scorer: Scorer, labelled: Hierarchy, fit: Fit, sweeps: int, rng: np.random.Generator) -> tuple[float, Fit]:
    """The mean LLR over sweeps that draw all nodes and then all patterns (the paper's Eq. 2), and the best fit met.

    The chain starts from `fit`. A further quarter as many sweeps come first, and are not counted.
    """
    best, llrs, score = fit, [], _judge(scorer, labelled, rng)
    for _ in range(sweeps // 4 + sweeps):
        fit = score(fit.hierarchy.with_sequences(*best_nodes(scorer, fit, rng=rng)))
        best = max(best, fit, key=lambda each: each.llr)
        llrs.append(fit.llr)
    return float(np.mean(llrs[-sweeps:])), best


def _judge(scorer: Scorer, labelled: Hierarchy, rng: np.random.Generator | None = None) -> Callable[[Hierarchy], Fit]:
    """Fits a tree, leaving without patterns each node that they do not pay for.

    Among many sequences, some handful always shares patterns by chance. So a node that does not pay as labelled
    must also keep a quarter of its size, and in any case from 10 to 50 members.
    """
    least = np.clip(labelled.over_subtrees(labelled.sizes) // 4, 10, 50) * (scorer.fit(labelled).llrs <= 0)

    def score(hierarchy: Hierarchy) -> Fit:
        fit = scorer.fit(hierarchy, rng)
        fails = (fit.llrs < 0) | (hierarchy.over_subtrees(hierarchy.sizes) < least)
        return fit.without_patterns(node for node in range(1, len(hierarchy)) if fails[node])

    return score
