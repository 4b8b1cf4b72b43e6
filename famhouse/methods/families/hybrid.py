"""`--method hybrid`: pair scores from the alignment that two sequences' paths through one model imply.

Gough (2006), Genomic scale sub-family assignment of protein domains. Member j of length n gets
e = n exp(-lambda S). With 1 the smallest e, and 2 the smallest in another family,

    D = lambda (S1 - S2) + ln(n2 / n1)        E = K / (1 + exp(D ^ tau))
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Flags, Floats, Indices
from famhouse.methods.families.paths import by_column
from famhouse.methods.families.superfamily import Evidence
from famhouse.methods.residues import BACKGROUND, GAP, blosum62
from famhouse.methods.search.pool import SCALE

# These are the constants of SUPERFAMILY's assignment program.
GAP_OPEN, GAP_EXTEND, LAMBDA = 3.0, 0.8, 0.12
PUBLISHED_K, PUBLISHED_TAU = 0.2, 0.6
NEW_FAMILY_EVALUE = 0.05
# A family with no rival is compared with a domain of this length that does not align at all.
DEFAULT_LENGTH = 180


@dataclass(frozen=True)
class Guide:
    """A model as a guide to pairwise alignment: its columns' weights, and the references laid out along it."""

    weights: Floats
    codes: Codes
    inserts: Indices

    @classmethod
    def of(cls, profile: NDArray[np.int8], weighting: float, paths: Sequence[str], sequences: Sequence[str]) -> "Guide":
        return cls(position_weights(profile, weighting), *by_column(paths, sequences))

    def scores(self, path: str, residues: str) -> Floats:
        """S against each reference, for a domain that takes a path through the model."""
        (codes,), (inserts,) = by_column([path], [residues])
        return raw_scores(codes, inserts, self.codes, self.inserts, blosum62(), self.weights)


def strengths(scores: Sequence[Floats], sequences: Sequence[str]) -> Floats:
    """-ln e of each reference, less that of no alignment, by the best of its scores through several guides."""
    best = np.max([np.zeros(len(sequences)), *scores], axis=0)
    return np.asarray(LAMBDA * best - np.log(np.fromiter(map(len, sequences), np.float64) / DEFAULT_LENGTH))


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
    codes: Codes,
    inserts: Indices,
    member_codes: Codes,
    member_inserts: Indices,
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


def fit_evalues(margin: Floats, is_wrong: Flags) -> tuple[float, float]:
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
