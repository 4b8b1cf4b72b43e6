"""Whether a subgroup is more than chance would give.

The groups of a collection of genomes are far below the least size that the hierarchy method asks of a node. So
each subgroup's LLR is set against those that it gets when every column is shuffled, which keeps the columns'
composition and the subgroup's size, and takes away only the pattern.
"""

import numpy as np

from famhouse.analyses.hierarchies.hierarchy import Hierarchy
from famhouse.analyses.hierarchies.profiles import Codes, Floats, Indices
from famhouse.analyses.hierarchies.scorer import Scorer


def against_shuffled(codes: Codes, labels: Indices, shuffles: int, seed: int) -> tuple[Floats, Floats]:
    """For each label from 0: its LLR, and the highest that it has in shuffled alignments."""
    hierarchy, scorer, random = Hierarchy.flat(labels), Scorer(codes), np.random.default_rng(seed)
    shuffled = [Scorer(random.permuted(codes, axis=0), scorer.weights).fit(hierarchy).llrs[1:] for _ in range(shuffles)]
    return scorer.fit(hierarchy).llrs[1:], np.max(shuffled, axis=0)
