"""Gives the HMMs of a family's subgroups the cutoffs that `hmmsearch --cut_ga` reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pyhmmer.hmmer import hmmsearch

from famhouse.methods.arrays import Flags, Floats
from famhouse.methods.hmms import Hmm, digital

# Unrelated sequences reach about so many bits in a large database. It is a usual gathering threshold in Pfam.
NOISE = 25.0


def set_cutoffs(hmms: Sequence[Hmm], sequences: Sequence[str], groups: Sequence[str], threads: int = 1) -> None:
    """Set each model's GA, TC and NC, for sequences and for domains. A sequence's group is the name of its model."""
    queries: Any = hmms
    for hmm, hits in zip(hmms, hmmsearch(queries, digital(sequences), cpus=threads, T=0, domT=0), strict=True):
        scores = np.zeros((2, len(sequences)))
        for hit in hits:
            scores[:, int(hit.name)] = hit.score, hit.best_domain.score
        is_member = np.array(groups) == hmm.name
        found = zip(*(cutoffs(each, is_member) for each in scores), strict=True)
        hmm.cutoffs.gathering, hmm.cutoffs.trusted, hmm.cutoffs.noise = found


def cutoffs(scores: Floats, is_member: Flags) -> tuple[float, float, float]:
    """The gathering threshold; the lowest score of a member above it; and the highest of another below it.

    The threshold misplaces fewest sequences, and lies in the middle of the widest gap that does so, since new members
    score lower than those that the model was built from.
    """
    floor = min(NOISE, scores[is_member].max() - 1)
    order = np.argsort(-scores, kind="stable")
    above = scores[order]
    below = np.maximum(np.append(above[1:], floor), floor)
    gains = np.where(above > below, np.where(is_member[order], 1, -1).cumsum(), -len(scores))
    best = np.lexsort((above - below, gains))[-1]
    gathering = float(above[best] + below[best]) / 2
    trusted = scores[is_member & (scores > gathering)].min(initial=above[0])
    return gathering, float(trusted), float(scores[~is_member & (scores < gathering)].max(initial=floor))
