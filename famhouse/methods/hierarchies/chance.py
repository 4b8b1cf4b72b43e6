"""What a node would gain by chance: a permutation test, for nodes too small for their prior to rule chance out."""

import numpy as np

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Counts, Indices, Singles
from famhouse.methods.hierarchies.likelihood import evidence
from famhouse.methods.hierarchies.priors import residue_sets
from famhouse.methods.hierarchies.scorer import Fit, Scorer


def best_shuffled_llr(scorer: Scorer, fit: Fit, node: int, shuffles: int, seed: int = 0) -> float:
    """The highest subLLR of a node when each column is shuffled among the sequences of its parent's subtree."""
    tree, rng = fit.hierarchy, np.random.default_rng([seed, node])
    pool, weights = tree.within(tree.parents[node]), scorer.hundredths[tree.within(node)]
    whole, sets = scorer.count(pool), residue_sets(fit.contrasts[node].prior).tables
    llrs = []
    for _ in range(shuffles):
        draws = rng.random((len(whole), len(weights)), np.float32)
        drawn, together = _draw(scorer.codes, scorer.hundredths, pool, whole, weights, draws)
        total, patterns = evidence(drawn, together, sets, scorer.priors.max_patterns)
        llrs.append(total + fit.weights[node] * fit.foreground_odds[node] if patterns else 0.0)
    return float(max(llrs))


@kernel
def _draw(
    codes: Codes, hundredths: Counts, pool: Indices, whole: Counts, weights: Counts, draws: Singles
) -> tuple[Counts, Counts]:
    """The counts of rows with `weights` that take residues from the pool, without replacement; and with the rest."""
    drawn, together, pool = np.zeros_like(whole), whole.copy(), pool.copy()
    for column in range(len(whole)):
        for i in range(len(weights)):
            place = min(i + int(draws[column, i] * (len(pool) - i)), len(pool) - 1)
            row, pool[place] = pool[place], pool[i]
            pool[i] = row
            drawn[column, codes[row, column]] += weights[i]
            together[column, codes[row, column]] += weights[i] - hundredths[row]
    return drawn, together
