"""Scores how well each profile follows a trait."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import special, stats

from famhouse.methods.arrays import Flags, Floats, Singles
from famhouse.methods.profiles.ancestry import Contrasts, profile_distances
from famhouse.methods.profiles.matrix import ProfileMatrix
from famhouse.methods.statistics import fisher_greater


class TraitScorer:
    """Scores traits against one set of profiles."""

    def __init__(self, profiles: ProfileMatrix) -> None:
        self._profiles = profiles

    def has_both_sides(self, labels: Mapping[str, bool]) -> bool:
        """Whether some profiled genome has the trait, and some other lacks it."""
        return {labels.get(genome) for genome in self._profiles.genomes} >= {True, False}

    def scores(self, labels: Mapping[str, bool], is_partial: Flags | None = None) -> pa.Table:
        """A row of `store.trait_scores` for each item whose profile is whole. Unlabelled genomes are left out."""
        places = np.flatnonzero([genome in labels for genome in self._profiles.genomes])
        has_trait = np.array([labels[self._profiles.genomes[place]] for place in places])
        contrasts = Contrasts.fit(self._distances[np.ix_(places, places)], has_trait)
        tests = [
            _test(certainty[:, places], presence[:, places], has_trait, contrasts) | {"least_copies": copies}
            for certainty, presence, copies in self._encodings()
        ]
        items = np.arange(self._profiles.cells.shape[0])
        varies = np.array([test.pop("varies") for test in tests])
        best = np.where(varies, [test["score"] for test in tests], -np.inf).argmax(axis=0)
        columns = {name: np.array([test[name] for test in tests])[best, items] for name in tests[0]}
        # The better of two encodings was taken, so each that could have won counts as a test (Bonferroni).
        p_values = np.minimum(columns["p_value"] * np.maximum(varies.sum(axis=0), 1), 1)
        # A profile that is the same in every labelled genome could show nothing, and is no test.
        q_values, is_whole = np.ones(len(items)), np.ones(len(items), np.bool_) if is_partial is None else ~is_partial
        is_tested = varies.any(axis=0) & is_whole
        q_values[is_tested] = stats.false_discovery_control(p_values[is_tested])
        return pa.table({"item": items, **columns, "p_value": p_values, "q_value": q_values}).filter(is_whole)

    @cached_property
    def _distances(self) -> Floats:
        return profile_distances(self._profiles)

    def _encodings(self) -> Iterator[tuple[Singles, Flags, NDArray[Any]]]:
        """(certainty, presence, least copies) for presence, and for clusters also for having an extra copy.

        A cluster may hold a gene and its close paralogue together, and then it is an extra copy that matters.
        """
        profiles, cells = self._profiles, self._profiles.cells
        certainty = cells.table(profiles.certainties / np.float32(100))
        yield certainty, cells.table(profiles.presence), np.ones(cells.shape[0])
        if not profiles.focus:
            copies = cells.table(profiles.amounts)
            least = copies.min(axis=1, where=copies > 0, initial=copies.max()) + 1
            has_extra = copies >= least[:, None]
            yield has_extra.astype(np.float32), has_extra, least


def _test(certainty: Singles, presence: Flags, has_trait: Flags, contrasts: Contrasts) -> dict[str, NDArray[Any]]:
    positives, negatives = int(has_trait.sum()), int((~has_trait).sum())
    positives_with, negatives_with = presence[:, has_trait].sum(axis=1), presence[:, ~has_trait].sum(axis=1)
    # One test allows for ancestry but is approximate; the other is exact, however few the genomes, but does not.
    p_values = np.maximum(
        contrast_test(contrasts.of(presence.T.astype(np.float32, order="C")), contrasts.of(has_trait * 1.0)),
        fisher_greater(positives_with, positives, negatives_with, negatives),
    )
    return {
        "score": log_odds_ratios(certainty, has_trait, contrasts.residuals(has_trait)).round(6) + 0.0,
        "positives_with": positives_with,
        "positives": np.full(len(presence), positives),
        "negatives_with": negatives_with,
        "negatives": np.full(len(presence), negatives),
        "p_value": p_values,
        "varies": presence.any(axis=1) & ~presence.all(axis=1),
    }


def log_odds_ratios(certainty: Singles, has_trait: Flags, residuals: Floats) -> Floats:
    """The weighted log odds ratio of presence, between the genomes with the trait and those without.

    A genome's weight w is its GLS residual V^-1 (y - mean), signed by its label and at least 0. That corrects for
    shared ancestry: a clade that all has the trait counts about once, and an exception within it counts in full.
    Each side has Kish's effective size (sum w)^2 / sum w^2. A pseudocount of one present and one absent genome,
    split between the sides by those sizes, keeps the odds finite and the score of a constant profile at 0.
    """
    sides = np.array([has_trait, ~has_trait]).T
    weights = sides * np.maximum(np.where(has_trait, residuals, -residuals), 0)[:, None]
    weights /= weights.sum(axis=0)
    effective_size = 1 / (weights**2).sum(axis=0)
    added = 1 / effective_size.sum()
    log_odds = special.logit((np.einsum("ig,gs->is", certainty, weights) + added) / (1 + 2 * added))
    ratios: Floats = log_odds[:, 0] - log_odds[:, 1]
    return ratios


def contrast_test(profiles: Singles, trait: Floats) -> Floats:
    """A one-sided test that each column's contrasts correlate with the trait's: an approximate permutation test.

    Each column's best node is left out, since one shared event does not tell a cause from a clade's marker. With
    both at length 1 over the other n nodes, z = sqrt(n) sum xy has variance 1 and excess kurtosis
    sum x^4 (n sum y^4 - 3), and is referred to the t distribution that has the same. A normal tail would often
    mislead, for genes and traits change on few branches, and a coincidence then gives a large z.
    """
    y = np.broadcast_to(trait.astype(np.float32)[:, None], profiles.shape)
    is_kept, nodes = np.arange(len(trait))[:, None] != (profiles * y).argmax(axis=0), len(trait) - 1

    def total(values: Singles) -> Floats:
        totals: Floats = values.sum(axis=0, dtype=np.float64, where=is_kept)
        return totals

    xx, yy = profiles**2, y**2
    # The floor keeps rounding errors from being scaled up to length 1.
    x_length, y_length = (np.maximum(total(squares), 1e-9) for squares in (xx, yy))
    z = total(profiles * y) * np.sqrt(nodes / (x_length * y_length))
    kurtosis = total(xx**2) / x_length**2 * (nodes * total(yy**2) / y_length**2 - 3)
    freedom = 4 + 6 / np.maximum(kurtosis, 1e-3)
    chances: Floats = special.stdtr(freedom, -z * np.sqrt(freedom / (freedom - 2)))
    return chances
