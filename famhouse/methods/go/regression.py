"""Logistic regression on features and their products. Its optimum is unique, so it moves little when the data do."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import expit

from famhouse.methods.arrays import Flags, Floats, Singles

# The penalty is set against the number of proteins, not of rows, since a protein's candidates go together.
PENALTY = 0.3
# These set only how soon the fit converges: the examples that estimate its curvature, and their typical p(1 - p).
SAMPLE, VARIANCE = 8000, 0.05


@dataclass(frozen=True)
class Regression:
    """Log odds are x'Wx, where x is 1 and then the features, clipped to the range seen in training and standardised."""

    low: Singles
    high: Singles
    centre: Singles
    scale: Singles
    weights: Singles

    @classmethod
    def fit(cls, features: Singles, truth: Flags, proteins: int) -> "Regression":
        """`features` has a column for each example, and `truth` both values."""
        low, high, centre, spread = (
            summary(features, axis=1, keepdims=True) for summary in (np.min, np.max, np.mean, np.std)
        )
        model = cls(low, high, centre, 1 / (spread + np.float32(0.1)), np.zeros((len(features) + 1,) * 2, np.float32))
        model.weights[:] = _optimum(model._standard(features), truth, PENALTY / proteins)
        return model

    def _standard(self, features: Singles) -> Singles:
        standard = (features.clip(self.low, self.high) - self.centre) * self.scale
        return np.vstack([np.ones(features.shape[1], np.float32), standard])

    def __call__(self, features: Singles) -> Singles:
        # BLAS rounds a column by its place in the batch. In double precision that does not reach the result.
        standard = self._standard(features).astype(np.float64)
        return np.asarray(np.einsum("ij,ij->j", self.weights @ standard, standard), np.float32)


def _optimum(standard: Singles, truth: Flags, penalty: float) -> Singles:
    """The upper triangular W with the least mean log loss + penalty |W|² / 2, its intercept aside, by SciPy's L-BFGS.

    The gradient X diag(p - y) X' needs no matrix of all the products, which makes it far quicker than a general solver.
    The products are much correlated, so the search is in coordinates that whiten a sample of them.
    """
    from scipy.optimize import minimize

    pairs, sample = np.triu_indices(len(standard)), standard[:, :: len(truth) // SAMPLE + 1].astype(np.float64)
    products, identity = sample[pairs[0]] * sample[pairs[1]], np.eye(len(pairs[0]))
    curvature = VARIANCE * (products @ products.T) / sample.shape[1] + penalty * identity
    whitening, matrix = solve_triangular(cholesky(curvature), identity), np.zeros((len(standard),) * 2, np.float32)

    def loss(whitened: Floats) -> tuple[float, Floats]:
        matrix[pairs] = weights = whitening @ whitened
        weights[0], odds = 0, np.einsum("ij,ij->j", matrix @ standard, standard)
        mean = np.mean(np.logaddexp(0, odds) - truth * odds, dtype=np.float64)
        gradient = ((standard * (expit(odds) - truth)) @ standard.T)[pairs] / len(truth)
        return mean + penalty * weights @ weights / 2, (gradient + penalty * weights) @ whitening

    options = {"gtol": 1e-5, "ftol": 1e-9, "maxcor": 30}
    found = minimize(loss, np.zeros(len(identity)), jac=True, method="L-BFGS-B", options=options)
    matrix[pairs] = whitening @ found.x
    return matrix
