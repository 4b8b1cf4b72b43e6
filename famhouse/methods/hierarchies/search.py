"""Searches for the hierarchy with the greatest LLR, and recombines the results of independent searches.

This is hill climbing. It tries the edits at a node, reassigns the sequences that the best edit affects, and keeps
that edit if the exact LLR is then higher. Its constants were chosen by hand.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np

from famhouse.methods.arrays import Codes, Floats, Indices
from famhouse.methods.hierarchies.contrast import Contrast
from famhouse.methods.hierarchies.hierarchy import ROOT, Hierarchy
from famhouse.methods.hierarchies.moves import Limits, Moves
from famhouse.methods.hierarchies.optimize import best_nodes, climb
from famhouse.methods.hierarchies.priors import Priors
from famhouse.methods.hierarchies.scorer import Fit, Scorer

# Rounds end when one gains less than this share of the LLR.
CONVERGED = 0.002
# An edit is followed up if it loses less than this many nats for each unit of the weight that it disturbs.
SLACK, TRIAL_STEPS = 4.0, 4
# The last passes draw the sequences' nodes in proportion to exp(LLR / temperature).
TEMPERATURES = (2, 1, 1 / 2, 1 / 6)
# Two subtrees correspond if they share this much of the larger, and roughly correspond above a half.
CORRESPONDING, ROUGHLY = 0.9, 0.5


class Search:
    """One seeded search. No hierarchy that it returns has a node that falls short of `limits`."""

    def __init__(self, scorer: Scorer, limits: Limits, rng: np.random.Generator) -> None:
        self.scorer, self.limits, self.rng = scorer, limits, rng
        self.moves = Moves(scorer, limits, rng)
        self._is_full: WeakKeyDictionary[Contrast, bool] = WeakKeyDictionary()

    def improve(self, start: Hierarchy) -> Fit:
        """The best hierarchy found from a given one, which may be a bare root."""
        fit = self._pruned(start)
        while True:
            before, fit = fit, self._settled(self._round(fit))
            if fit.llr - before.llr <= CONVERGED * abs(fit.llr):
                return self._annealed(fit)

    def recombine(self, found: Sequence[Hierarchy]) -> Fit:
        """The best of some hierarchies, with each subtree of the others that raises its LLR, improved once more."""
        fit, *others = sorted(map(self._pruned, found), key=lambda each: -each.llr)
        for other in others:
            for top in range(1, len(other.hierarchy)):
                fit = self._best_of(fit, self.moves.grafts(fit, other.hierarchy, top))
        return self.improve(fit.hierarchy) if others else fit

    def _round(self, fit: Fit) -> Fit:
        """Try every move at the root, then at the other nodes in random order, for as long as it pays."""
        tree = fit.hierarchy
        # Edits renumber the nodes, so a node is found again by one of its sequences and its depth.
        places = [(self.rng.choice(tree.within(node)), tree.depths[node]) for node in range(1, len(tree))]
        for row, depth in [(0, 0), *self.rng.permutation(places).tolist()]:
            for edits in (self.moves.regroupings, self.moves.growths):
                while True:
                    before, fit = fit, self._best_of(fit, edits(fit, fit.hierarchy.ancestor(row, depth)))
                    if fit is before or fit.hierarchy.parents == before.hierarchy.parents:
                        break
        return fit

    def _best_of(self, fit: Fit, edits: Iterable[Hierarchy]) -> Fit:
        """The best of some edits, once settled, if it beats `fit`."""
        trials = (self._pruned(edit) for edit in edits if self.limits.allow(edit))
        best = max((trial for trial in trials if abs(trial.llr - fit.llr) > 1e-6), key=lambda t: t.llr, default=fit)
        if best is fit:
            return fit
        rows = _disturbed(fit, best)
        if best.llr < fit.llr - SLACK * self.scorer.weights[rows].sum():
            return fit
        best = self._settled(best, rows, TRIAL_STEPS)
        return best if best.llr > fit.llr + 1e-6 else fit

    def _pruned(self, hierarchy: Hierarchy) -> Fit:
        """The fit without its failing nodes. The worst goes first, since that may save the others."""
        fit = self.scorer.fit(hierarchy)
        while failing := self._failing(fit):
            fit = self.scorer.fit(fit.hierarchy.without(min(failing, key=fit.llrs.__getitem__)))
        return fit

    def _failing(self, fit: Fit) -> list[int]:
        for node, contrast in enumerate(fit.contrasts):
            if node != ROOT and contrast not in self._is_full:
                rows = fit.hierarchy.within(node)
                self._is_full[contrast] = self.limits.suffice(rows[contrast.preferences(self.scorer.codes, rows) > 0])
        weak = self.limits.are_too_weak(fit).tolist()
        return [node for node in range(1, len(weak)) if weak[node] or not self._is_full[fit.contrasts[node]]]

    def _settled(self, fit: Fit, rows: Indices | None = None, steps: int = 100) -> Fit:
        return climb(fit, partial(self._movers, rows=rows), self._pruned, steps)

    def _annealed(self, fit: Fit) -> Fit:
        shaken = fit
        for temperature in TEMPERATURES:
            shaken = self._pruned(shaken.hierarchy.with_sequences(*self._movers(shaken, temperature=temperature)))
        return max(fit, self._settled(shaken), key=lambda each: each.llr)

    def _movers(self, fit: Fit, rows: Indices | None = None, temperature: float = 0) -> tuple[Indices, Indices]:
        """As `best_nodes`, but a leaf keeps the movers of least gain, if it would otherwise be too small."""
        rows, nodes = best_nodes(self.scorer, fit, rows, self.rng if temperature else None, temperature)
        tree, is_free = fit.hierarchy, np.ones(len(rows), bool)
        sources = tree.nodes[rows]
        for leaf in set(sources.tolist()).intersection(tree.leaves):
            leavers = np.flatnonzero(sources == leaf)[::-1]
            if self.limits.phyla or tree.sizes[leaf] - len(leavers) < self.limits.members:
                stayers = np.setdiff1d(tree.own(leaf), rows[leavers], assume_unique=True)
                lacking = self.limits.needed(np.append(stayers, rows[leavers])) - len(stayers)
                is_free[leavers[: max(lacking, 0)]] = False
        return rows[is_free], nodes[is_free]


def _disturbed(before: Fit, after: Fit) -> Indices:
    """The sequences of the nodes whose contrasts an edit changed, of their parents and of the root; and rejects."""
    tree, old = after.hierarchy, set(map(id, before.contrasts))
    changed = [node for node, contrast in enumerate(after.contrasts) if id(contrast) not in old]
    is_disturbed = np.zeros(len(tree) + 1, bool)
    is_disturbed[[ROOT, -1, *changed, *(tree.parents[node] for node in changed)]] = True
    return np.flatnonzero(is_disturbed[tree.nodes])


@dataclass(frozen=True)
class Restarts:
    """Independent searches: all that they depend on."""

    codes: Codes
    weights: Floats
    priors: Priors
    limits: Limits
    start: Hierarchy
    seed: int

    def search(self, restart: int) -> Hierarchy:
        """What the search with this number finds, counting from 1."""
        return self._searcher(restart).improve(self.start).hierarchy

    def combine(self, found: Sequence[Hierarchy]) -> tuple[Fit, Floats]:
        """The searches' best subtrees recombined, and for each node the share of them that found its subtree."""
        search = self._searcher(0)
        best = search.recombine(found).hierarchy.largest_first()
        support = np.mean([best.overlaps(each).max(axis=1) >= CORRESPONDING for each in found], axis=0)
        return search.scorer.fit(best), support

    def _searcher(self, restart: int) -> Search:
        scorer = Scorer(self.codes, self.weights, self.priors)
        return Search(scorer, self.limits, np.random.default_rng([self.seed, restart]))


def name_nodes(found: Hierarchy, given: Hierarchy, given_names: Sequence[str]) -> list[str]:
    """A node keeps the name of a given node that it roughly corresponds to. The others are N1, N2 and so on."""
    overlaps, names = found.overlaps(given), {0: given_names[0]}
    for node, old in sorted(np.argwhere(overlaps > ROUGHLY).tolist(), key=lambda pair: -overlaps[tuple(pair)]):
        if node not in names and given_names[old] not in names.values():
            names[node] = given_names[old]
    numbered = (f"N{number:0{len(str(len(found) - 1))}}" for number in count(1))
    fresh = (name for name in numbered if name not in given_names)
    return [names.get(node) or next(fresh) for node in range(len(found))]
