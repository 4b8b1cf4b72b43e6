"""What each node, subtree and sequence contributes to a fit, and how diverse each group is (Neuwald 2014).

A contribution is a difference: the subLLR of a contrast, less the same with some sequences taking no part. The
patterns stay, and everything else is estimated anew.
"""

from dataclasses import dataclass

import numpy as np

from famhouse.methods.arrays import Counts, Floats, Indices
from famhouse.methods.counts import BLANK, HUNDREDTH, in_blocks, profile_scores
from famhouse.methods.hierarchies.contrast import MATCH
from famhouse.methods.hierarchies.scorer import Fit, Scorer
from famhouse.methods.residues import GAP, blosum62


def group_losses(fit: Fit, node: int, counts: Counts) -> Floats:
    """subLLR(z,h) or subLLR(h',h): what a node's contrast loses without each of some groups, given their counts."""
    contrast = fit.contrasts[node]
    return contrast.losses(contrast.tally(counts), counts[:, 0].sum(axis=1) * HUNDREDTH, fit.foreground_odds[node])


@dataclass(frozen=True)
class SequenceLosses:
    """For the sequences of a subtree: subLLR(i,h), and how many patterns each matches."""

    rows: Indices
    llrs: Floats
    matches: Indices


def sequence_losses(scorer: Scorer, fit: Fit, node: int) -> SequenceLosses:
    """What a node's contrast loses without each sequence of its subtree, divided by the sequence's weight."""
    contrast, rows = fit.contrasts[node], fit.hierarchy.within(node)
    llrs, matches = [], []
    for block in in_blocks(rows, 2048):
        outcomes = contrast.outcomes[np.arange(len(contrast.columns)), scorer.codes[np.ix_(block, contrast.columns)]]
        weights = scorer.weights[block]
        removed = np.eye(3)[outcomes] * weights[:, None, None]
        llrs.append(contrast.losses(removed, weights, fit.foreground_odds[node]) / weights)
        matches.append(np.count_nonzero(outcomes == MATCH, axis=1))
    return SequenceLosses(rows, np.concatenate(llrs), np.concatenate(matches))


def percentiles(values: Floats) -> Floats:
    """For each value, the percentage of them all that are no greater."""
    return 100 * np.searchsorted(np.sort(values), values, side="right") / max(len(values), 1)


def consensus(counts: Counts) -> Indices:
    """The code of the heaviest residue in each column, or GAP where there is none."""
    residues = counts[..., :BLANK]
    return np.where(residues.any(axis=-1), residues.argmax(axis=-1), GAP)


def sequence_diversity(scorer: Scorer, rows: Indices, counts: Counts) -> float | None:
    """SqDv: 100 sd / mean of the rows' BLOSUM62 scores against their consensus. A gap scores 0."""
    profile = blosum62()[consensus(counts)][:, [*range(BLANK), GAP], None]
    scores = profile_scores(scorer.codes, rows, profile.astype(np.float32)).astype(float)
    return float(100 * scores.std() / scores.mean()) if scores.sum() > 0 else None
