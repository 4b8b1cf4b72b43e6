"""Scores how well each profile follows a trait."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import special

from famhouse.methods.arrays import Flags, Floats, Indices, Singles
from famhouse.methods.profiles.ancestry import Contrasts, profile_distances
from famhouse.methods.profiles.matrix import ProfileMatrix
from famhouse.methods.statistics import fisher_greater, mid_ranks, rank_sum_test, tarone_q_values
from famhouse.methods.trees import Tree, average_linkage

# The least pseudocount, as a share of each side: about as often, a label or a call of presence is wrong. Without it,
# among thousands of strains a gene of a few that all have the trait would outrank the cause.
MIN_PSEUDOCOUNT = 0.05
# The weight of `dominance` in a protein's score, and the difference of log scores at which it is near to full.
# Chosen on the outer membrane, on spores, and on flagella and cilia with other foci than the benchmarks'.
DOMINANCE, MARGIN = 2.0, 0.3
# No hit counts as one of so many bits, which is about where a search begins to find them.
UNDETECTED = 30.0
CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Patterns:
    """The distinct patterns of presence among some genomes; and by encoding and item, its pattern and least copies.

    The first encoding is presence. Clusters with copies have a second, having an extra one: a cluster may hold a
    gene and its close paralogue together, and then it is an extra copy that matters.
    """

    presence: Flags
    of_items: Indices
    least_copies: Indices

    @classmethod
    def of(cls, profiles: ProfileMatrix, places: Indices) -> "Patterns":
        cells = profiles.cells
        encodings, least = [profiles.presence], np.ones((1, cells.shape[0]), np.int64)
        if not profiles.focus and (profiles.amounts > 1).any():
            fewest = np.full(cells.shape[0], profiles.amounts.max())
            np.minimum.at(fewest, cells.items, profiles.amounts)
            encodings.append(profiles.amounts > fewest[cells.items])
            least = np.vstack([least, fewest.astype(np.int64) + 1])
        bits = np.vstack([np.packbits(cells.table(each).take(places, axis=1), axis=1) for each in encodings])
        _, firsts, numbers = np.unique(bits.view(f"V{bits.shape[1]}").ravel(), return_index=True, return_inverse=True)
        return cls(
            np.unpackbits(bits[firsts], axis=1, count=len(places)).view(bool), numbers.reshape(least.shape), least
        )

    @cached_property
    def counts(self) -> Indices:
        return np.asarray(self.presence.sum(axis=1))

    @cached_property
    def varies(self) -> Flags:
        return np.asarray((self.counts > 0) & (self.counts < self.presence.shape[1]))

    def each(self, function: Callable[[Flags], NDArray[Any]]) -> NDArray[Any]:
        """A function's rows for all patterns, worked out a block at a time."""
        step = max(256, CELLS_AT_ONCE // self.presence.shape[1])
        return np.concatenate([function(self.presence[at : at + step]) for at in range(0, len(self.presence), step)])

    def results(self, merit: Floats, least_p: Floats, is_partial: Flags | None, **columns: Any) -> pa.Table:
        """A row for each item whose profile is whole, with the columns of whichever of its patterns has most merit."""
        items = np.arange(self.of_items.shape[1]) if is_partial is None else np.flatnonzero(~is_partial)
        own = self.of_items[:, items]
        tested, q_values = np.unique(own[self.varies[own]]), np.ones(len(merit))
        q_values[tested] = tarone_q_values(columns["p_value"][tested], least_p[tested])
        best = np.where(self.varies, merit, -np.inf)[own].argmax(axis=0)
        chosen = self.of_items[best, items]
        rows = {
            name: pa.array(np.broadcast_to(values, merit.shape)[chosen], from_pandas=True)
            for name, values in (columns | {"q_value": q_values}).items()
        }
        return pa.table({"item": items, "pattern": chosen, "least_copies": self.least_copies[best, items], **rows})


class TraitScorer:
    """Scores traits against one set of profiles. Genomes with no label, or with no tip in the `tree`, are left out.

    The tree's rows are the profiles' places. Without one, it is the UPGMA tree of the profiles themselves.
    """

    def __init__(self, profiles: ProfileMatrix, tree: Tree | None = None) -> None:
        self._profiles, self._tree = profiles, tree

    def usable(self, labels: Mapping[str, float]) -> dict[int, float]:
        """The labels that will be used, by place."""
        genomes = self._profiles.genomes
        places = range(len(genomes)) if self._tree is None else sorted(self._tree.tips.tolist())
        return {place: labels[genomes[place]] for place in places if genomes[place] in labels}

    def scores(self, labels: Mapping[str, float], is_partial: Flags | None = None) -> pa.Table:
        """For a yes/no trait: the columns of `store.trait_scores`, and a number for each pattern.

        A cluster's score is the correlation of its contrasts with the trait's. Among strains, that found a simulated
        cause more often than did an odds ratio. A protein's is graded: see `_graded_scores`.
        """
        places, has_trait, tree = self._labelled(labels)
        patterns, contrasts = Patterns.of(self._profiles, places), Contrasts.fit(tree, has_trait)
        positives, negatives, own = int(has_trait.sum()), int((~has_trait).sum()), contrasts.of(has_trait * 1.0)

        def test(block: Flags) -> Floats:
            theirs = contrasts.of(block.T.astype(np.float32, order="C"))
            counts = np.count_nonzero(block & has_trait, axis=1)
            return np.column_stack([_correlations(theirs, own), contrast_test(theirs, own), counts])

        scores, chances, counts = patterns.each(test).T
        positives_with, most = counts.astype(np.int64), np.minimum(patterns.counts, positives)
        negatives_with = patterns.counts - positives_with
        table = patterns.results(
            scores,
            fisher_greater(most, positives, patterns.counts - most, negatives),
            is_partial,
            score=scores,
            positives_with=positives_with,
            positives=positives,
            negatives_with=negatives_with,
            negatives=negatives,
            # One test allows for ancestry but is approximate; the other is exact, but does not.
            p_value=np.maximum(chances, fisher_greater(positives_with, positives, negatives_with, negatives)),
        )
        if not self._profiles.focus:
            return table
        graded = self._graded_scores(places, has_trait, side_weights(has_trait, contrasts.residuals(has_trait)))
        return table.drop_columns("score").append_column("score", [graded[table["item"].to_numpy()].round(6) + 0.0])

    def correlations(self, labels: Mapping[str, float], is_partial: Flags | None = None) -> pa.Table:
        """For a trait of numbers, which are replaced by their normal scores so that no scale or outlier matters.

        The score is the correlation of the contrasts. The p-value is the larger of their test's and Mann and
        Whitney's, both two-sided.
        """
        places, values, tree = self._labelled(labels)
        ranks, patterns = mid_ranks(values), Patterns.of(self._profiles, places)
        contrasts = Contrasts.fit(tree, normal := special.ndtri(ranks / (len(ranks) + 1)))
        own, order = contrasts.of(normal), np.argsort(values)

        def test(block: Flags) -> Floats:
            theirs = contrasts.of(block.T.astype(np.float32, order="C"))
            correlation = _correlations(theirs, own)
            chance = 2 * contrast_test(theirs * np.sign(correlation, dtype=np.float32), own)
            medians = [_medians(side[:, order], values[order]) for side in (block, ~block)]
            return np.column_stack([correlation, chance, np.einsum("pg,g->p", block, ranks), *medians])

        scores, chances, rank_sums, median_with, median_without = patterns.each(test).T
        extremes = (np.cumsum([0, *ranks[each]])[patterns.counts] for each in (order, order[::-1]))
        return patterns.results(
            np.abs(scores),
            np.minimum(*(rank_sum_test(sums, patterns.counts, ranks) for sums in extremes)),
            is_partial,
            score=scores,
            genomes_with=patterns.counts,
            genomes=len(places),
            median_with=median_with,
            median_without=median_without,
            p_value=np.maximum(chances, rank_sum_test(rank_sums, patterns.counts, ranks)).clip(0, 1),
        )

    def _labelled(self, labels: Mapping[str, float]) -> tuple[Indices, NDArray[Any], Tree]:
        """The places that are used, their labels, and their tree."""
        usable = self.usable(labels)
        places, rows = np.array(list(usable)), np.full(len(self._profiles.genomes), -1)
        rows[places] = np.arange(len(places))
        own = self._tree.renumbered(rows) if self._tree else average_linkage(self._distances[np.ix_(places, places)])
        return places, np.array(list(usable.values())), own

    @cached_property
    def _distances(self) -> Floats:
        return profile_distances(self._profiles)

    def _graded_scores(self, places: Indices, has_trait: Flags, weights: Floats) -> Floats:
        """The log odds ratio of a protein's certainties, and for `auto` twice the dominance of its hits' scores."""
        profiles = self._profiles
        certainty = profiles.cells.table(profiles.certainties / np.float32(100))[:, places]
        if not profiles.is_graded:
            return log_odds_ratios(certainty, weights)
        bitscores = profiles.cells.table(profiles.amounts)[:, places]
        return log_odds_ratios(certainty, weights) + DOMINANCE * dominance(
            bitscores, profiles.factors[places], has_trait
        )


def side_weights(has_trait: Flags, residuals: Floats) -> Floats:
    """A column of weights for the genomes with the trait and one for those without, each of which sums to 1.

    A genome's weight is its GLS residual V^-1 (y - mean), signed by its label and at least 0. That corrects for
    shared ancestry: a clade that all has the trait counts about once, and an exception within it counts in full.
    """
    weights = np.array([has_trait, ~has_trait]).T * np.maximum(np.where(has_trait, residuals, -residuals), 0)[:, None]
    return np.asarray(weights / weights.sum(axis=0))


def log_odds_ratios(certainty: NDArray[Any], weights: Floats) -> Floats:
    """The weighted log odds ratio of presence, between the genomes with the trait and those without.

    Each side has Kish's effective size 1 / sum w^2. A pseudocount of one present and one absent genome, split between
    the sides by those sizes, keeps the odds finite and the score of a constant profile at 0.
    """
    added = max(1 / (1 / (weights**2).sum(axis=0)).sum(), MIN_PSEUDOCOUNT)
    log_odds = special.logit((np.einsum("ig,gs->is", certainty, weights) + added) / (1 + 2 * added))
    ratios: Floats = log_odds[:, 0] - log_odds[:, 1]
    return ratios


def dominance(bitscores: Singles, factors: Floats, has_trait: Flags) -> Floats:
    """From -1 to 1: the mean of tanh(ln(s / t) / MARGIN), over the normalised scores s with the trait and t without.

    It is a soft Mann-Whitney statistic. A strong hit beside none says more than a weak one does, which the search
    could as well have missed; and a subfamily of the trait's own shows, though every genome has a paralogue. Log
    scores are put in bins, so that the pairs need not be formed.
    """
    step, items = MARGIN / 6, np.arange(len(bitscores))[:, None]
    logs = np.log(np.where(bitscores > 0, bitscores * factors.astype(np.float32), np.float32(UNDETECTED)))
    bins = np.rint((logs - logs.min()) / step).astype(np.int32)
    levels = np.arange(bins.max() + 1)
    having, lacking = (
        np.bincount((items * len(levels) + bins[:, side]).ravel(), minlength=len(items) * len(levels)) / side.sum()
        for side in (has_trait, ~has_trait)
    )
    wins = having.reshape(len(items), -1) @ np.tanh(np.subtract.outer(levels, levels) * step / MARGIN)
    return np.asarray(np.einsum("il,il->i", wins, lacking.reshape(len(items), -1)))


def _correlations(profiles: Singles, trait: Floats) -> Floats:
    """Of each column's contrasts with the trait's, through the origin."""
    squares = np.maximum(np.einsum("np,np->p", profiles, profiles, dtype=np.float64), 1e-9) * (trait @ trait)
    return np.asarray((np.einsum("np,n->p", profiles, trait) / np.sqrt(squares)).round(6) + 0.0)


def _medians(is_counted: Flags, ascending: Floats) -> Floats:
    """For each row, the median of the values that it counts; NaN if it counts none."""
    so_far = is_counted.cumsum(axis=1, dtype=np.int32)
    totals = so_far[:, -1:]
    low, high = (ascending[(so_far > middle).argmax(axis=1)] for middle in ((totals - 1) // 2, totals // 2))
    return np.where(totals[:, 0] > 0, (low + high) / 2, np.nan)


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
