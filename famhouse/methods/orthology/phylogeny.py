"""The tree of an alignment, with support, by minimum evolution on gamma distances."""

from collections import Counter

import numpy as np

from famhouse.methods.arrays import Codes, Floats, Singles
from famhouse.methods.residues import GAP, UNKNOWN
from famhouse.methods.similarity import matches_and_overlaps, pack
from famhouse.methods.trees import Tree, minimum_evolution, neighbour_joining

# The shape of the gamma distribution of rates across sites, and the share of sites at which unrelated proteins differ.
SHAPE, SATURATION = 1.0, 0.94
# The bootstrap draws blocks of neighbouring columns. In a supermatrix they are about genes, which have histories of
# their own, so support is not inflated by mere length.
BLOCKS = 64
# More rows are joined by neighbour joining. For 1,000 isolates, that takes 0.2 s a replicate and the other 13 s.
MAX_MINIMUM_EVOLUTION = 200


def tree_with_support(codes: Codes, replicates: int = 100, seed: int = 0) -> tuple[Tree, Floats]:
    """The tree of the rows, rooted at its midpoint; and by node, the percentage of replicates that have its split.

    A branch of no length has no support.
    """
    codes = without_biased_columns(codes)
    blocks = np.array_split(np.arange(codes.shape[1]), max(1, min(BLOCKS if replicates else 1, codes.shape[1])))
    counts = np.empty((len(blocks), 2, len(codes), len(codes)), np.float32)
    for block, columns in enumerate(blocks):
        counts[block] = matches_and_overlaps(pack(codes[:, columns]))
    tree, random = tree_of(_distances(counts.sum(axis=0))).rooted_at_midpoint(), np.random.default_rng(seed)
    seen: Counter[int] = Counter()
    for _ in range(replicates):
        drawn = random.multinomial(len(blocks), [1 / len(blocks)] * len(blocks)).astype(np.float32)
        replicate = tree_of(_distances(np.tensordot(drawn, counts, 1)))
        seen.update(
            {split for split, length in zip(_splits(replicate), replicate.lengths, strict=True) if length > 1e-9}
        )
    return tree, np.array([100 * seen[split] / max(replicates, 1) for split in _splits(tree)])


def tree_of(distances: Floats) -> Tree:
    return minimum_evolution(distances) if len(distances) <= MAX_MINIMUM_EVOLUTION else neighbour_joining(distances)


def without_biased_columns(codes: Codes) -> Codes:
    """The alignment less the columns that make its rows differ in composition, which mimics descent.

    A column's bias is the mean over its residues of ln(observed / expected) for that residue in that row, less the
    same for an average row. The most biased go, a tenth at a time, until chi-squared is within three standard
    deviations of its mean or half are gone. Strains, and most single genes, lose none.
    """
    if not codes.shape[1]:
        return codes
    kept, order, freedom = codes, None, (UNKNOWN - 1) * (len(codes) - 1)
    for tenths in range(9, 4, -1):
        observed, expected = _compositions(kept)
        if ((observed - expected) ** 2 / expected).sum() <= freedom + 3 * np.sqrt(2 * freedom):
            break
        if order is None:
            excess = np.pad(np.log(observed / expected), ((0, 0), (0, GAP + 1 - UNKNOWN)))
            bias = sum(own[row] for own, row in zip(excess - excess.mean(axis=0), codes, strict=True))
            order = np.argsort(bias / np.maximum((codes < UNKNOWN).sum(axis=0), 1), kind="stable")
        kept = codes[:, np.sort(order[: len(order) * tenths // 10])]
    return kept


def _compositions(codes: Codes) -> tuple[Floats, Floats]:
    """By row and residue, plus one: its count, and the count expected from the columns that the row fills."""
    columns = np.stack([np.count_nonzero(codes == residue, axis=0) for residue in range(UNKNOWN)], axis=1)
    shares = columns / np.maximum(columns.sum(axis=1, keepdims=True), 1)
    observed = [np.bincount(row, minlength=UNKNOWN)[:UNKNOWN] for row in codes]
    return np.array(observed, np.float64) + 1, np.array([(row < UNKNOWN) @ shares for row in codes]) + 1


def _distances(counts: Singles) -> Floats:
    """b a ((1 - p / b)^(-1 / a) - 1), for a share p of differing sites. Rows with no common site are the farthest."""
    matches, overlaps = counts.astype(np.float64)
    differing = np.minimum((overlaps - matches) / np.maximum(overlaps, 1) / SATURATION, 0.95)
    distances = SATURATION * SHAPE * ((1 - differing) ** (-1 / SHAPE) - 1)
    distances = np.where(overlaps > 0, distances, distances.max())
    return np.asarray((distances + distances.T) / 2 * (1 - np.eye(len(distances))))


def _splits(tree: Tree) -> list[int]:
    """For each node, the rows on the side of its branch that lacks row 0, as a bit set."""
    below = [1 << row if row >= 0 else 0 for row in tree.rows.tolist()]
    for node in range(len(tree) - 1, 0, -1):
        below[tree.parents[node]] |= below[node]
    return [rows ^ below[0] if rows & 1 else rows for rows in below]
