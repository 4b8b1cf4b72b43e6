"""Searches for the hierarchy with the greatest LLR, and recombines the results of independent searches.

A search chooses the best nodes among the clades of a random guide tree. The searches' best subtrees are grafted
together. Rounds then grow new leaves, choose again among the present nodes and clades near them, and reassign the
sequences. A change is kept if the exact LLR rises. The constants were chosen by hand.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from famhouse.methods.arrays import Codes, Floats, Indices
from famhouse.methods.hierarchies.clades import Clades
from famhouse.methods.hierarchies.contrast import Contrast
from famhouse.methods.hierarchies.hierarchy import ROOT, Hierarchy
from famhouse.methods.hierarchies.moves import Limits, Moves
from famhouse.methods.hierarchies.optimize import best_nodes, climb
from famhouse.methods.hierarchies.priors import Priors
from famhouse.methods.hierarchies.scorer import MAX_CACHED_CONTRASTS, Fit, Scorer

# Rounds end when one gains less than this share of the LLR.
CONVERGED = 0.002
# How often the sequences are reassigned after each stage.
STEPS = 3
# How often nodes are chosen among the same candidates.
CHOICES = 3
# A graft is tried if it promises so many nats.
MIN_PROMISE = 30
# Two subtrees correspond if they share this much of the larger, and roughly correspond above a half.
CORRESPONDING, ROUGHLY = 0.9, 0.5


class Search:
    """One seeded search. No hierarchy that it returns has a node that falls short of `limits`."""

    def __init__(self, scorer: Scorer, limits: Limits, rng: np.random.Generator) -> None:
        self.scorer, self.limits, self.rng = scorer, limits, rng
        self.moves, self.clades = Moves(scorer, limits, rng), Clades(scorer, limits, rng)
        # The contrasts that enough members are known to fit.
        self._full: set[Contrast] = set()

    def outline(self, start: Hierarchy) -> Fit:
        """A first hierarchy from a given one, which may be a bare root. A given tree's inner nodes may be remade."""
        fit = self._pruned(start)
        tree = fit.hierarchy
        flat = [tree.flattened()] if max(tree.depths) > 1 else []
        return max([fit, *map(self._rearranged, (tree, *flat))], key=_llr)

    def improve(self, start: Hierarchy) -> Fit:
        """The best hierarchy found from a given one, which may be a bare root."""
        return self._polished(self.outline(start))

    def recombine(self, found: Sequence[Hierarchy]) -> Fit:
        """The best of some hierarchies, with each subtree of the others that raises its LLR, and then improved."""
        fit, *others = sorted(map(self._pruned, found), key=_llr, reverse=True)
        for other in others:
            fit = self._grafted(fit, other)
        return self._polished(fit)

    def _grafted(self, fit: Fit, donor: Fit) -> Fit:
        """With the donor's subtrees that pay. The most promising that has not been tried is always next."""
        is_tried, gains = np.arange(len(donor.hierarchy)) == ROOT, self.moves.graft_gains(fit, donor)
        while (promise := np.where(is_tried, 0, gains)).max() > MIN_PROMISE:
            is_tried[top := int(promise.argmax())] = True
            before, fit = fit, self._best_of(fit, self.moves.grafts(fit, donor.hierarchy, top))
            gains = gains if fit is before else self.moves.graft_gains(fit, donor)
        return fit

    def _polished(self, fit: Fit) -> Fit:
        while True:
            before, fit = fit, self._settled(self._grown(fit), steps=STEPS)
            fit = max(fit, self._rearranged(fit.hierarchy), key=_llr)
            if fit.llr - before.llr <= CONVERGED * abs(fit.llr):
                return self._settled(fit)

    def _rearranged(self, hierarchy: Hierarchy) -> Fit:
        """The best choice of nodes among the clades in and near a hierarchy. One that few members fit is replaced."""
        candidates = self.clades.candidates(hierarchy)
        for _ in range(CHOICES):
            chosen = self.clades.best_among(candidates)
            if not (failing := self._failing(self.scorer.fit(chosen))):
                break
            self.clades.forbid(chosen, failing)
        return self._settled(self._pruned(chosen), steps=STEPS)

    def _grown(self, fit: Fit) -> Fit:
        """With new leaves at the root, then at the other nodes in random order, for as long as they pay."""
        tree = fit.hierarchy
        # Edits renumber the nodes, so a node is found again by one of its sequences and its depth.
        places = [(self.rng.choice(tree.within(node)), tree.depths[node]) for node in range(1, len(tree))]
        for row, depth in [(0, 0), *self.rng.permutation(places).tolist()]:
            while True:
                before, fit = fit, self._best_of(fit, self.moves.growths(fit, fit.hierarchy.ancestor(row, depth)))
                if fit.hierarchy.parents == before.hierarchy.parents:
                    break
        return fit

    def _best_of(self, fit: Fit, edits: Iterable[Hierarchy]) -> Fit:
        """The best of some edits, if it beats `fit`."""
        best = max((self._pruned(edit) for edit in edits if self.limits.allow(edit)), key=_llr, default=fit)
        return best if best.llr > fit.llr + 1e-6 else fit

    def _pruned(self, hierarchy: Hierarchy) -> Fit:
        """The fit without its failing nodes. The worst goes first, since that may save the others."""
        is_large = hierarchy.subtree_sizes >= self.limits.members
        fit = self.scorer.fit(hierarchy if is_large.all() else hierarchy.keeping(is_large))
        while failing := self._failing(fit):
            fit = self.scorer.fit(fit.hierarchy.without(min(failing, key=fit.llrs.__getitem__)))
        return fit

    def _failing(self, fit: Fit) -> list[int]:
        if new := set(fit.contrasts[1:]) - self._full:
            if len(self._full) > MAX_CACHED_CONTRASTS:
                self._full = self._full.intersection(fit.contrasts)
            for contrast in new:
                rows = fit.hierarchy.within(fit.contrasts.index(contrast))
                if self.limits.suffice(rows[contrast.preferences(self.scorer.codes, rows) > 0]):
                    self._full.add(contrast)
        weak = self.limits.are_too_weak(fit).tolist()
        return [node for node in range(1, len(weak)) if weak[node] or fit.contrasts[node] not in self._full]

    def _settled(self, fit: Fit, steps: int = 100) -> Fit:
        return climb(fit, self._movers, self._pruned, steps)

    def _movers(self, fit: Fit) -> tuple[Indices, Indices]:
        """As `best_nodes`, but a leaf keeps the movers of least gain, if it would otherwise be too small."""
        rows, nodes = best_nodes(self.scorer, fit)
        tree, is_free = fit.hierarchy, np.ones(len(rows), bool)
        sources = tree.nodes[rows]
        for leaf in set(sources.tolist()).intersection(tree.leaves):
            leavers = np.flatnonzero(sources == leaf)[::-1]
            if self.limits.phyla or tree.sizes[leaf] - len(leavers) < self.limits.members:
                stayers = np.setdiff1d(tree.own(leaf), rows[leavers], assume_unique=True)
                lacking = self.limits.needed(np.append(stayers, rows[leavers])) - len(stayers)
                is_free[leavers[: max(lacking, 0)]] = False
        return rows[is_free], nodes[is_free]


def _llr(fit: Fit) -> float:
    return fit.llr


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
        return self._searcher(restart).outline(self.start).hierarchy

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
