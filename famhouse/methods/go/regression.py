"""Logistic regression on features and their products. Its optimum is unique, so it moves little when the data do."""

from dataclasses import dataclass

import numpy as np

from famhouse.methods.arrays import Flags, Singles

# The penalty is set against the number of proteins, not of rows, since a protein's candidates go together.
PENALTY = 0.3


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
        from sklearn.linear_model import LogisticRegression

        low, high, centre, spread = (
            summary(features, axis=1, keepdims=True) for summary in (np.min, np.max, np.mean, np.std)
        )
        model = cls(low, high, centre, 1 / (spread + np.float32(0.1)), np.zeros((len(features) + 1,) * 2, np.float32))
        standard, pairs = model._standard(features), np.triu_indices(len(features) + 1)
        products = (standard[pairs[0][1:]] * standard[pairs[1][1:]]).T
        fitted = LogisticRegression(C=proteins / len(truth) / PENALTY, solver="newton-cholesky").fit(products, truth)
        model.weights[pairs] = np.append(fitted.intercept_, fitted.coef_)
        return model

    def _standard(self, features: Singles) -> Singles:
        standard = (features.clip(self.low, self.high) - self.centre) * self.scale
        return np.vstack([np.ones(features.shape[1], np.float32), standard])

    def __call__(self, features: Singles) -> Singles:
        # BLAS rounds a column by its place in the batch. In double precision that does not reach the result.
        standard = self._standard(features).astype(np.float64)
        return np.asarray(np.einsum("ij,ij->j", self.weights @ standard, standard), np.float32)
