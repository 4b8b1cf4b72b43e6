"""`--method hybrid`: pair scores from the alignment that two sequences' paths through one model imply.

Gough (2006), Genomic scale sub-family assignment of protein domains. Member j of length n gets
e = n exp(-lambda S). With 1 the smallest e, and 2 the smallest in another family,

    D = lambda (S1 - S2) + ln(n2 / n1)        E = K / (1 + exp(D ^ tau))
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.common.residues import BACKGROUND, GAP, blosum62
from famhouse.analyses.families.paths import by_column
from famhouse.analyses.families.screen import SCALE
from famhouse.analyses.families.superfamily import Evidence, Floats, Superfamily
from famhouse.core.jit import kernel

GAP_OPEN, GAP_EXTEND, LAMBDA = 3.0, 0.8, 0.12
PUBLISHED_K, PUBLISHED_TAU = 0.2, 0.6
NEW_FAMILY_EVALUE = 0.05
# A family with no rival is compared with a domain of this length that does not align at all.
USUAL_LENGTH = 180


class HybridScorer:
    """Scores domains against the references of a superfamily. `weighting`, from 0 to 1, is that of positions."""

    def __init__(self, superfamily: Superfamily, weighting: float) -> None:
        self.weighting = weighting
        self.log_lengths = np.log([len(each) / USUAL_LENGTH for each in superfamily.sequences])
        self.laid_out = cache(lambda name: by_column(superfamily.models[name]["paths"], superfamily.sequences))

    def strengths(self, alignments: Sequence[tuple[str, NDArray[np.int8], str, str]]) -> Floats:
        """-ln e of each reference, less that of no alignment, by the better of a domain's alignments.

        Each is the model's name and profile, the domain's path through it, and its residues.
        """
        scores = np.zeros(len(self.log_lengths))
        for name, profile, path, residues in alignments:
            (codes,), (inserts,) = by_column([path], [residues])
            weights = position_weights(profile, self.weighting)
            scores = np.maximum(scores, raw_scores(codes, inserts, *self.laid_out(name), blosum62(), weights))
        strengths: Floats = LAMBDA * scores - self.log_lengths
        return strengths


def position_weights(profile: NDArray[np.int8], weighting: float) -> Floats:
    """From equal weights, at 0, to each column's relative entropy as a multiple of the mean, at 1."""
    if not weighting:
        return np.ones(profile.shape[1])
    bits = profile[:20] / SCALE
    entropies = np.maximum(BACKGROUND @ (2**bits * bits), 1e-3)
    weights: Floats = 1 - weighting + weighting * entropies / entropies.mean()
    return weights


@kernel
def raw_scores(
    codes: NDArray[np.uint8],
    inserts: NDArray[np.int64],
    member_codes: NDArray[np.uint8],
    member_inserts: NDArray[np.int64],
    matrix: NDArray[np.int8],
    weights: Floats,
) -> Floats:
    """S for each member: the best local segment of its implied alignment with the query. See `paths.by_column`."""
    scores = np.zeros(len(member_codes))
    for member in range(len(member_codes)):
        running = best = 0.0
        # Which of the two has the residues of the gap that is open: 1 for the query, -1 for the member.
        side = 0
        for column in range(len(codes)):
            ours, theirs = codes[column], member_codes[member, column]
            for surplus in (inserts[column] - member_inserts[member, column], int(ours != GAP) - int(theirs != GAP)):
                if surplus:
                    opening = 0.0 if surplus * side > 0 else GAP_OPEN - GAP_EXTEND
                    running, side = running - opening - GAP_EXTEND * abs(surplus), 1 if surplus > 0 else -1
            if ours != GAP and theirs != GAP:
                running, side = max(running, 0.0) + weights[column] * matrix[ours, theirs], 0
                best = max(best, running)
        scores[member] = best
    return scores


def margins(evidence: Evidence) -> Floats:
    """D for each query."""
    return evidence.strengths[:, 0] - np.where(evidence.children[:, 1] < 0, 0, evidence.strengths[:, 1])


def family_evalues(margin: Floats, k: float, tau: float) -> Floats:
    return k * np.exp(-np.logaddexp(0, np.maximum(margin, 0) ** tau))


def fit_evalues(margin: Floats, is_wrong: NDArray[np.bool_]) -> tuple[float, float]:
    """K and tau such that E is the share of errors among the calls with at least that margin.

    The curve is fitted on a log scale at each error. The published values weigh as much as a few errors, and so
    stand where a library's test makes none.
    """
    from scipy.optimize import least_squares

    order = np.argsort(-margin, kind="stable")
    margin, is_wrong = margin[order], is_wrong[order]
    shares = (np.cumsum(is_wrong) / np.arange(1, len(margin) + 1))[is_wrong]
    published = np.log([PUBLISHED_K, PUBLISHED_TAU])

    def misfit(logs: Floats) -> Floats:
        expected = family_evalues(margin[is_wrong], *np.exp(logs))
        return np.concatenate([np.log(expected + 1e-12) - np.log(shares), 2 * (logs - published)])

    k, tau = np.exp(least_squares(misfit, published, loss="soft_l1", bounds=([-9, -3], [np.log(2), 0.5])).x)
    return float(k), float(tau)
