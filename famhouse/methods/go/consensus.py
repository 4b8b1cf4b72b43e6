"""`consensus`: a protein gets the GO terms that all the annotated members of its Markov cluster share.

A cluster needs `cutoff` annotated members, and must share more than `match` of the protein's own InterPro
entries and keywords. Terms are compared as they were annotated, without their ancestors.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from famhouse.methods.arrays import Flags, Singles
from famhouse.methods.matrices import has_entries, keep_entries, keep_rows, rows_of


@dataclass(frozen=True)
class Consensus:
    """By cluster: its annotated members, and the terms of each aspect and the features that they all have."""

    clusters: csr_array
    members: Singles
    terms: list[csr_array]
    features: csr_array

    @classmethod
    def fit(cls, clusters: csr_array, terms: list[csr_array], features: csr_array, cutoff: int) -> "Consensus":
        """Each matrix has a row per sequence. Those with any term are the annotated ones."""
        annotated = keep_rows(clusters, has_entries(*terms)).T.tocsr()
        members = annotated.sum(1)

        def shared(values: csr_array) -> csr_array:
            counts = annotated @ values
            sizes = members[rows_of(counts)]
            return keep_entries(counts, (counts.data == sizes) & (sizes >= cutoff)).sign()

        return cls(clusters, members, [shared(each) for each in terms], shared(features))

    def predict(self, features: csr_array, match: float | None) -> tuple[list[csr_array], Flags]:
        """Each sequence's terms by aspect, and whether it is under the threshold: its cluster has terms that it
        matches too little to get. With no `match`, being in the cluster is enough."""
        offered = [self.clusters @ terms for terms in self.terms]
        matched = (self.clusters @ self.features).multiply(features).sum(1)
        fits = np.ones(len(matched), bool) if match is None else matched > match * np.diff(features.indptr)
        is_offered = has_entries(*offered)
        return [keep_rows(terms, fits) for terms in offered], is_offered & ~fits
