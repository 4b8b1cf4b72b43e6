"""A small neural network that corrects prior log odds, fitted by log loss and so calibrated."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from famhouse.methods.arrays import Flags, Singles

HIDDEN = (48, 24)
BATCH, MAX_STEPS, MAX_EPOCHS = 512, 500, 40
RATE = 0.01
# The candidates of one protein go together, so it is the number of proteins that says how much can be learned.
DECAY_PROTEINS = 1500


@dataclass(frozen=True)
class Network:
    """Rectified layers. A layer has a row per unit: its weights, and last its bias."""

    layers: tuple[Singles, ...]

    def __call__(self, features: Singles) -> Singles:
        """The correction to the log odds, for features with a column per candidate."""
        return _forward(self.layers, features)[-1].ravel()


def probability(log_odds: Singles) -> Singles:
    chance: Singles = 0.5 + 0.5 * np.tanh(0.5 * log_odds)
    return chance


def _forward(layers: tuple[Singles, ...], features: Singles) -> list[Singles]:
    values = [features]
    for depth, layer in enumerate(layers, 1):
        sums = layer[:, :-1] @ values[-1]
        sums += layer[:, -1:]
        values.append(sums if depth == len(layers) else np.maximum(sums, 0, out=sums))
    return values


def gradient(layers: tuple[Singles, ...], features: Singles, offset: Singles, truth: Singles) -> list[Singles]:
    """The gradient of the mean log loss of `offset` plus the correction, layer by layer."""
    values = _forward(layers, features)
    error = (probability(values.pop() + offset) - truth) / len(truth)
    slopes = []
    for layer in reversed(layers):
        below = values.pop()
        slopes.append(np.column_stack([error @ below.T, error.sum(1)]))
        if values:
            error = np.dot(layer[:, :-1].T, error)
            error *= below > 0
    return slopes[::-1]


def fit_network(features: Singles, offset: Singles, truth: Flags, proteins: int, seed: int) -> Network:
    """Fit by AdamW (Loshchilov and Hutter, 2019). `offset` is in log odds, and the candidates come from `proteins`."""
    random = np.random.default_rng(seed)
    shapes = [(units, inputs + 1) for inputs, units in pairwise([len(features), *HIDDEN, 1])]
    ends = np.cumsum([units * inputs for units, inputs in shapes])
    weights = np.zeros(ends[-1], np.float32)
    layers = tuple(part.reshape(shape) for part, shape in zip(np.split(weights, ends[:-1]), shapes, strict=True))
    if not len(truth):
        return Network(layers)
    for layer in layers[:-1]:
        layer[:, :-1] = random.standard_normal(layer[:, :-1].shape) / np.sqrt(layer.shape[1])

    # A feature that never varies here gets no weight, whatever it does in use.
    centre, spread = features.mean(1, keepdims=True), features.std(1, keepdims=True)
    scale = (spread > 1e-4) / (spread + np.float32(0.1))
    candidates = np.empty((len(truth), len(features) + 2), np.float32)
    candidates[:, :-2], candidates[:, -2], candidates[:, -1] = ((features - centre) * scale).T, offset, truth

    steps = min(MAX_STEPS, max(100, MAX_EPOCHS * len(truth) // BATCH))
    decay = min(5, DECAY_PROTEINS / proteins)
    momentum, variance = np.zeros_like(weights), np.zeros_like(weights)
    for step, drawn in enumerate(random.integers(len(truth), size=(steps, BATCH)), 1):
        batch = candidates.take(drawn, 0).T
        gradient_now = np.concatenate(gradient(layers, batch[:-2], batch[-2], batch[-1]), axis=None)
        momentum += 0.1 * (gradient_now - momentum)
        variance += 0.01 * (gradient_now * gradient_now - variance)
        rate = RATE * min(step / 20, 1 - (step - 1) / steps)
        weights -= rate * (momentum / (np.sqrt(variance / (1 - 0.99**step)) + 1e-7) + decay * weights)

    first = layers[0]
    first[:, :-1] *= scale.T
    first[:, -1:] -= first[:, :-1] @ centre
    return Network(layers)
