"""Searches for the hierarchy with the greatest LLR, and recombines the results of independent searches.

The search climbs. It tries the edits at a node, lets the sequences around the best one settle, and keeps it if
the exact LLR is then higher.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from famhouse.analyses.hierarchies.assign import best_nodes
from famhouse.analyses.hierarchies.contrast import Contrast
from famhouse.analyses.hierarchies.hierarchy import ROOT, Hierarchy
from famhouse.analyses.hierarchies.limits import Limits
from famhouse.analyses.hierarchies.moves import Moves
from famhouse.analyses.hierarchies.optimize import climb
from famhouse.analyses.hierarchies.profiles import Indices
from famhouse.analyses.hierarchies.scorer import Fit, Scorer

# Rounds end when one gains less than this share of the LLR.
CONVERGED = 0.002
# An edit is worth settling if it loses less than this many nats for each unit of the weight that it disturbs.
SLACK, TRIAL_STEPS = 4.0, 4
# The last passes draw the sequences' nodes in proportion to exp(LLR / heat).
HEATS = (2, 1, 1 / 2, 1 / 6)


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
        for heat in HEATS:
            shaken = self._pruned(shaken.hierarchy.with_sequences(*self._movers(shaken, heat=heat)))
        return max(fit, self._settled(shaken), key=lambda each: each.llr)

    def _movers(self, fit: Fit, rows: Indices | None = None, heat: float = 0) -> tuple[Indices, Indices]:
        """As `best_nodes`, but a leaf holds back the least keen leavers without which it would be too small."""
        rows, nodes = best_nodes(self.scorer, fit, rows, self.rng if heat else None, heat)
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
