"""Turns evidence into calls with probabilities, by weights that a library's own leave-one-out test supplies.

    P(child) = P(not new) softmax(features . choice weights)        P(new) = logistic(summary . novelty weights)

Both are fitted by maximum likelihood with an L2 penalty about default weights, which a small library keeps.

The test says nothing of a domain that is further from the library than any member is from the rest, and there the fit
would be extrapolated. So P(not new) is also multiplied by logistic((strength - floor) / FLOOR_WIDTH), on the scale of
`compressed`. The floor is the strength at which new families typically lie, or half of what the remotest members of
known families have if that is lower.
"""

from dataclasses import dataclass, field

import numpy as np

from famhouse.methods.arrays import Flags, Floats, Indices
from famhouse.methods.families import hybrid
from famhouse.methods.families.superfamily import Evidence, compressed

# Set by hand: the best score decides, and a family is new if that score is near what chance gives.
DEFAULT_CHOICE, DEFAULT_NOVELTY = (2.0, 1.0), (1.0, 0.0, 0.0, -2.5)
L2_PENALTY = 1.0
# The lowest prior probability of a new family, however few singletons a library has. Set by hand.
MIN_NEW_SHARE = 0.05
# The share of known families' members that count as the remotest, and the width of the fall. Set by hand.
REMOTEST_SHARE, FLOOR_WIDTH = 0.01, 0.1


@dataclass(frozen=True)
class Calls:
    """For each query: the child chosen, the probabilities that it is right and that none is, and the E-value.

    `score` orders the choices among known children as the method itself does.
    """

    child: Indices
    confidence: Floats
    evalue: Floats
    score: Floats
    novelty: Floats
    is_novel: Flags


@dataclass(frozen=True)
class Calibration:
    """`curve` is the hybrid method's K and tau, and is empty for `auto`. `floor` is empty if nothing was tested."""

    choice: Floats
    novelty: Floats
    curve: Floats
    floor: Floats = field(default_factory=lambda: np.empty(0))

    def calls(self, evidence: Evidence) -> Calls:
        place, shares, summary = _choose(evidence, self.choice, by_strength=len(self.curve) > 0)
        child = evidence.children[np.arange(len(place)), place]
        beyond = (self.floor - compressed(evidence.strengths[:, :1])) / FLOOR_WIDTH
        far = -np.expm1(-np.logaddexp(0, beyond).sum(axis=1))
        new = far + (1 - far) * np.exp(-np.logaddexp(0, -summary @ self.novelty))
        confidence = shares * (1 - new)
        if not len(self.curve):
            return Calls(child, confidence, 1 - confidence, shares, new, new > 0.5)
        margin = hybrid.margins(evidence)
        evalue = np.maximum(hybrid.family_evalues(margin, *self.curve), far)
        return Calls(child, confidence, evalue, margin, new, evalue > hybrid.NEW_FAMILY_EVALUE)


def calibrate(
    evidence: Evidence, truth: Indices, is_new: Flags, is_withheld_alone: Flags, weights: Floats, *, is_hybrid: bool
) -> Calibration:
    """Fit a method to withheld members. `truth` is each one's child, which `is_new` if nothing else is under it.

    Unless `is_withheld_alone`, the whole family was withheld, which the paper's test does not do. Such trials
    count only if the others fall short of MIN_NEW_SHARE, and the odds of a new family are then set to that.
    """
    floor = MIN_NEW_SHARE * weights[is_withheld_alone].sum()
    is_short = weights[is_withheld_alone & is_new].sum() < floor
    weights = weights * (is_withheld_alone | is_short)
    is_true = evidence.children == truth[:, None]
    known = is_true.any(axis=1)
    choice = fit_softmax(
        evidence.features[known], evidence.children[known] >= 0, is_true[known], weights[known], DEFAULT_CHOICE
    )
    summary = _choose(evidence, choice, by_strength=is_hybrid)[2]
    options, outcomes = np.stack([summary, 0 * summary], axis=1), np.stack([is_new, ~is_new], axis=1)
    novelty = fit_softmax(options, np.ones_like(outcomes), outcomes, weights, DEFAULT_NOVELTY)
    if is_short and weights[is_new].sum() > floor:
        novelty[0] -= np.log(weights[is_new].sum() / floor)
    curve = (
        hybrid.fit_evalues(hybrid.margins(evidence)[is_withheld_alone], ~is_true[is_withheld_alone, 0])
        if is_hybrid
        else ()
    )
    return Calibration(choice, novelty, np.array(curve), _floor(compressed(evidence.strengths[:, 0]), is_new))


def _floor(strengths: Floats, is_new: Flags) -> Floats:
    bounds = [] if is_new.all() else [np.quantile(strengths[~is_new], REMOTEST_SHARE) - np.log(2)]
    bounds += [np.median(strengths[is_new])] if is_new.any() else []
    return np.sort(bounds)[:1]


def _choose(evidence: Evidence, weights: Floats, *, by_strength: bool) -> tuple[Indices, Floats, Floats]:
    """The place of the chosen candidate, its probability if one is right, and what novelty is judged by."""
    rows, is_real = np.arange(len(evidence.children)), evidence.children >= 0
    shares = _softmax(evidence.features @ weights, is_real)
    place = 0 * rows if by_strength else shares.argmax(axis=1)
    chosen, has_rival = shares[rows, place], is_real[:, 1]
    lead = np.log((chosen + 1e-4) / (1 - chosen + 1e-4)) / 3
    return (
        place,
        chosen,
        np.column_stack([np.ones(len(rows)), has_rival, lead * has_rival, evidence.features[rows, place]]),
    )


def _softmax(logits: Floats, is_real: Flags) -> Floats:
    logits = np.where(is_real, logits, -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares


def fit_softmax(
    features: Floats, is_real: Flags, is_true: Flags, weights: Floats, default: tuple[float, ...]
) -> Floats:
    """The coefficients of a conditional logit, over features by case and option, by Newton's method."""
    prior = np.pad(np.array(default, np.float64), (0, features.shape[2] - len(default)))

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        shares = _softmax(features @ coefficients, is_real)
        cross_entropy = -weights @ np.log(shares[is_true] + 1e-300)
        return cross_entropy + L2_PENALTY / 2 * ((coefficients - prior) ** 2).sum(), shares

    coefficients = prior
    current, shares = loss(coefficients)
    for _ in range(50):
        centred = (features - np.einsum("co,cof->cf", shares, features)[:, None]).reshape(-1, len(prior))
        gradient = L2_PENALTY * (coefficients - prior) - (weights[:, None] * is_true).ravel() @ centred
        hessian = (centred.T * (weights[:, None] * shares).ravel()) @ centred + L2_PENALTY * np.eye(len(prior))
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-8:
            break
        while (tried := loss(coefficients - step))[0] > current:
            step /= 2
        coefficients, (current, shares) = coefficients - step, tried
    return coefficients
