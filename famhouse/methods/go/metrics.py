"""CAFA's protein-centric measures (Radivojac et al., 2013; Clark and Radivojac, 2013), and calibration."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.methods.arrays import Floats
from famhouse.methods.go.ontology import Aspect
from famhouse.methods.matrices import rows_of

STEPS, BINS = 100, 10
THRESHOLDS = np.arange(1, STEPS + 1) / STEPS


def information(aspect: Aspect, labels: csr_array) -> Floats:
    """Each term's information accretion in bits, -log2 P(term | its parents), with one more protein that has all."""
    parents = np.diff(aspect.parents.indptr)
    reached = labels @ aspect.parents.T
    with_parents = np.bincount(reached.indices[reached.data == parents[reached.indices]], minlength=len(parents))
    with_parents[parents == 0] = np.count_nonzero(np.diff(labels.indptr))
    bits: Floats = np.log2((with_parents + 1) / (labels.sum(0, dtype=np.float64) + 1))
    return bits


@dataclass
class Metrics:
    """Sums over proteins, by threshold or by bin of scores. Folds add up."""

    bits: Floats

    def __post_init__(self) -> None:
        self.proteins = 0
        self.covered, self._precision, self._recall, self._missed, self._wrong = np.zeros((5, STEPS))
        self.binned, self.binned_scores, self.binned_true = np.zeros((3, BINS))

    def add(self, scores: csr_array, truth: csr_array) -> None:
        """Count proteins, a row each, that have at least one true term. Both matrices include ancestors."""
        size, rows = scores.shape[0], rows_of(scores)
        cells, true_cells = (rows_of(m).astype(np.int64) * m.shape[1] + m.indices for m in (scores, truth))
        is_true = np.isin(cells, true_cells, kind="sort", assume_unique=True)
        # Scores are single floats, so 0.29 may lie a hair below its threshold.
        levels = np.floor(scores.data.astype(np.float64) * STEPS + 1e-5).astype(np.intp)

        def at_least(groups: NDArray[np.int32] | int, count: int, weights: NDArray[np.generic] | None) -> Floats:
            sums = np.bincount(groups * (STEPS + 1) + levels, weights, count * (STEPS + 1)).reshape(count, -1)
            return sums[:, ::-1].cumsum(1, dtype=np.float64)[:, -2::-1]

        predicted, right = at_least(rows, size, None), at_least(rows, size, is_true)
        self.proteins += size
        self.covered += (predicted > 0).sum(0)
        self._precision += (right / np.maximum(predicted, 1)).sum(0)
        self._recall += (right / np.diff(truth.indptr)[:, None]).sum(0)
        bits = self.bits[scores.indices]
        self._missed += self.bits[truth.indices].sum() - at_least(0, 1, bits * is_true)[0]
        self._wrong += at_least(0, 1, bits * ~is_true)[0]
        bins = np.minimum(levels * BINS // STEPS, BINS - 1)
        self.binned += np.bincount(bins, minlength=BINS)
        self.binned_scores += np.bincount(bins, scores.data, BINS)
        self.binned_true += np.bincount(bins, is_true, BINS)

    @property
    def precision(self) -> Floats:
        return self._precision / np.maximum(self.covered, 1)

    @property
    def recall(self) -> Floats:
        return self._recall / self.proteins

    def measures(self) -> dict[str, float | None]:
        """The columns of `go_metrics`."""
        precision, recall = self.precision, self.recall
        harmonic = 2 * precision * recall / np.maximum(precision + recall, 1e-300)
        # The lowest bin is left out: its many easy negatives would make any method look calibrated.
        judged, gaps = self.binned[1:].sum(), np.abs(self.binned_scores - self.binned_true)[1:]
        return {
            "proteins": self.proteins,
            "coverage": self.covered[0] / self.proteins,
            "fmax": harmonic.max(),
            "threshold": THRESHOLDS[harmonic.argmax()],
            "smin": np.hypot(self._missed, self._wrong).min() / self.proteins,
            "aupr": float(precision @ -np.diff(recall, append=0)),
            "calibration_error": gaps.sum() / judged if judged else None,
        }


def consensus_measures(own: Any, offered: Any, right: Any, is_under: Any) -> dict[str, Any]:
    """The measures of the consensus method's paper, from each tested sequence's numbers of terms."""
    got = offered > 0
    return {
        "proteins": len(own),
        "predicted": got.sum(),
        "matched": np.count_nonzero(right),
        "under_threshold": np.count_nonzero(is_under),
        "coverage": got.mean() if len(own) else None,
        "accuracy": (right[got] / own[got]).mean() if got.any() else None,
        "precision": (right[got] / offered[got]).mean() if got.any() else None,
        "histogram": np.bincount((10 * right[got] // own[got]).astype(int).clip(max=9), minlength=10),
    }
