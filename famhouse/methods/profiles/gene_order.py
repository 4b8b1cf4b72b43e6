"""What the order of genes says: which are likely orthologues, and which pairs have stayed neighbours."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from famhouse.methods.arrays import Flags, Floats, Indices
from famhouse.methods.profiles.best_hits import BestHits

# Genes are neighbours if they are no more than so many apart.
REACH = 2
# The surprise, in nats, that is added to a pair's total, so that a pair needs more than one close genome.
PRIOR_SURPRISE = 2.0
_STEPS = [step for step in range(-REACH, REACH + 1) if step]


@dataclass(frozen=True)
class GeneOrder:
    """A genome's genes along its contigs: the digest of each, and the number of its contig."""

    digests: Indices
    contigs: Indices

    def find(self, digests: Indices) -> Indices:
        """The gene of each sequence; -1 for one that has none, or several."""
        order = np.argsort(self.digests)
        first, stop = (np.searchsorted(self.digests[order], digests, side) for side in ("left", "right"))
        return np.where(stop - first == 1, order.take(first, mode="clip"), -1)

    def beside(self, genes: Indices, step: int) -> Indices:
        """The gene so many further along the same contig as each; -1 if there is none."""
        others = (genes + step).clip(0, len(self.digests) - 1)
        return np.where(
            (genes >= 0) & (others == genes + step) & (self.contigs[others] == self.contigs[genes]), others, -1
        )


@dataclass(frozen=True)
class Synteny:
    """The order of a focus's genes, whose distinct sequences are `items`; and by place, that of other genomes."""

    items: Indices
    own: GeneOrder
    others: dict[int, GeneOrder]

    def likely_orthologues(self, best: BestHits, is_certain: Flags) -> Indices:
        """Rows of (item, place, subject): neighbours of two certain orthologues, not yet paired at that locus."""
        found = [np.zeros((0, 3), np.int64)]
        for place, other in self.others.items():
            matched = self._matched(best, is_certain, place)
            (ours,) = np.nonzero(matched >= 0)
            owners = np.full(len(other.digests), -len(matched) - 2 * REACH)
            owners[matched[ours]] = ours
            for our_step, their_step in product(_STEPS, repeat=2):
                mine, theirs = self.own.beside(ours, our_step), other.beside(matched[ours], their_step)
                is_new = (mine >= 0) & (theirs >= 0) & (matched[mine] < 0) & (np.abs(owners[theirs] - mine) > 2 * REACH)
                items = np.searchsorted(self.items, self.own.digests[mine[is_new]])
                found.append(np.column_stack([items, np.full(len(items), place), other.digests[theirs[is_new]]]))
        return np.unique(np.concatenate(found), axis=0)

    def conserved_neighbours(self, best: BestHits, is_present: Flags) -> tuple[Indices, Floats]:
        """Rows of two items that are neighbours in the focus, and from 0 to 1 how well they have stayed so.

        That is sum s_g k_g / (sum s_g + PRIOR_SURPRISE) over the genomes g that have both, where k_g is 1 if they are
        neighbours there, and s_g is -ln of the share of such pairs that are. A close strain thus says nothing.
        """
        genes = np.arange(len(self.own.digests))
        pairs = np.vstack([np.column_stack([genes, self.own.beside(genes, step)]) for step in range(1, REACH + 1)])
        pairs = pairs[pairs[:, 1] >= 0]
        kept, total = np.zeros(len(pairs)), np.full(len(pairs), PRIOR_SURPRISE)
        for place, other in self.others.items():
            one, another = self._matched(best, is_present, place)[pairs.T]
            has_both = (one >= 0) & (another >= 0) & (one != another)
            is_kept = has_both & (np.abs(one - another) <= REACH) & (other.contigs[one] == other.contigs[another])
            surprise = np.log((has_both.sum() + 1) / (is_kept.sum() + 1))
            kept, total = kept + surprise * is_kept, total + surprise * has_both
        return np.searchsorted(self.items, self.own.digests[pairs[kept > 0]]), (kept / total)[kept > 0]

    def _matched(self, best: BestHits, is_counted: Flags, place: int) -> Indices:
        """For each gene of the focus, the gene of its best hit in a genome; -1 for none."""
        (cells,) = np.nonzero(is_counted & (best.cells.places == place))
        of_item = np.full(len(self.items), -1)
        of_item[best.cells.items[cells]] = self.others[place].find(best.subjects[cells])
        return np.asarray(of_item[np.searchsorted(self.items, self.own.digests)])
