"""The simple methods that `auto` is measured against. Each gives scores by sequence and term."""

import numpy as np
from scipy.sparse import csr_array

from famhouse.methods.go.metrics import THRESHOLDS
from famhouse.methods.matrices import has_entries, keep_entries, rows_of, strongest


def frequency(labels: csr_array, sequences: int) -> csr_array:
    """Every sequence gets each term's frequency among the annotated ones: CAFA's naive method."""
    shares = labels.sum(0) / max(1, np.count_nonzero(has_entries(labels)))
    return csr_array(np.ones((sequences, 1), np.float32)) @ csr_array([shares * (shares >= THRESHOLDS[0])])


def neighbours(labels: csr_array, bitscores: csr_array) -> csr_array:
    """The share of the hits' bit scores that those with the term have, or with no hit its frequency."""
    bitscores = _annotated(bitscores, labels)
    scores = bitscores @ labels
    scores.data /= bitscores.sum(1)[rows_of(scores)]
    return or_frequency(scores, labels)


def or_frequency(scores: csr_array, labels: csr_array) -> csr_array:
    """Some scores, with each term's frequency as a guess for the sequences that have none."""
    return scores + csr_array(~has_entries(scores)[:, None]) @ frequency(labels, 1)


def best_hit(labels: csr_array, bitscores: csr_array, identity: csr_array) -> csr_array:
    """The terms of the best hit, scored by its identity."""
    return strongest(_annotated(bitscores, labels)).multiply(identity.minimum(100) / np.float32(100)) @ labels


def _annotated(hits: csr_array, labels: csr_array) -> csr_array:
    return keep_entries(hits, has_entries(labels)[hits.indices])
