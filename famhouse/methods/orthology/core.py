"""What a matrix of copies, by group and genome, says of the core and the pangenome."""

from dataclasses import dataclass

import numpy as np

from famhouse.methods.arrays import Counts, Floats, Indices

# The core is measured against the group that is so far down by its number of genomes, not against all genomes, so
# that a collection of partial assemblies has one too.
WIDEST = 20
# The usual bound of a high-quality metagenome-assembled genome.
MIN_COMPLETE = 0.9


def single_copy_core(copies: Counts, share: float) -> Indices:
    """The groups that are single-copy in a share of the genomes, those in the most genomes first.

    A group that over a fifth of its genomes have twice is left out, since its single copies may be paralogues.
    """
    single = (copies == 1).sum(axis=1)
    single *= 5 * single >= 4 * (copies > 0).sum(axis=1)
    order = np.argsort(-single, kind="stable")
    return order[: np.count_nonzero(single >= max(2, share * single[order[:WIDEST]].min(initial=copies.shape[1])))]


@dataclass(frozen=True)
class Completeness:
    """By genome: how many core groups are expected of it, how many of those it has, and how many more than once."""

    expected: Indices
    found: Indices
    duplicated: Indices

    @property
    def partial(self) -> Indices:
        """The genomes that lack a tenth of a core that is large enough to tell."""
        return np.flatnonzero((self.expected >= WIDEST) & (self.found < MIN_COMPLETE * self.expected))


def completeness(copies: Counts) -> Completeness:
    """Each genome against the single-copy core of the others, in nine of ten of them.

    Only what its nearest relative by gene content has is expected, so two archaea among bacteria are both complete.
    """
    presence = (copies[(copies > 0).sum(axis=1) > 1] > 0).astype(np.float32)
    likeness = presence.T @ presence / np.sqrt(presence.sum(axis=0) + 1)
    np.fill_diagonal(likeness, -1)
    wide, counts = copies[single_copy_core(copies, 0.5)], []
    singles = (wide == 1).sum(axis=1)
    for genome, nearest in enumerate(likeness.argmax(axis=1).tolist()):
        others = singles - (wide[:, genome] == 1)
        least = max(2, 0.9 * np.sort(others)[-WIDEST:].min(initial=copies.shape[1]))
        own = wide[(others >= least) & (wide[:, nearest] > 0), genome]
        counts.append((len(own), np.count_nonzero(own), np.count_nonzero(own > 1)))
    return Completeness(*np.array(counts).T)


def accumulation(spectrum: Indices, sizes: Indices) -> tuple[Floats, Floats]:
    """The mean sizes of the pangenome and the core over all sets of so many genomes: exact rarefaction.

    `spectrum[k]` is the number of groups that k genomes have.
    """
    total, having, drawn = len(spectrum) - 1, np.arange(len(spectrum))[:, None], np.arange(sizes.max())
    # The chance that n genomes all have a group is the product over i < n of (k - i) / (total - i).
    in_all = np.cumprod((having - drawn).clip(0) / (total - drawn), axis=1)[:, sizes - 1]
    return spectrum @ (1 - in_all[::-1]), spectrum @ in_all
