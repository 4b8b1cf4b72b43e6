"""Joins clades that share their specificity residues, since a function need not be one clade of any tree."""

import numpy as np

from famhouse.methods.arrays import Codes, Flags, Floats, Indices, members_by_label
from famhouse.methods.sample import UNRELATED, Sample
from famhouse.methods.similarity import residue_similarity
from famhouse.methods.subgroups.forks import Genomes
from famhouse.methods.subgroups.specificity import frequencies

KINSHIP = ("constant", "log difference", "margin", "distance", "log rows", "log host's rows")
# The log-odds that two clades share a function are these times `pair_evidence`. benchmarks/fit_subgroups.py gives them.
JOINING = np.array([-2.1, -3.1, -2.3, 0.6, -1.0, -0.2])
# Only so many of the largest clades may join another, and so many may take one in. That bounds the memory.
MAX_CLADES, MAX_HOSTS = 200, 40
# Clades that are nearer than this were parted by a clear gap or by their genomes, which joining ignores. By hand.
YOUNG = 0.5


def joined(codes: Codes, sample: Sample, labels: Indices, genomes: Genomes = (), weights: Floats = JOINING) -> Indices:
    """The labels of a sample, after each clade has joined a larger one that probably has its function.

    Clades that occur together in a genome stay apart.
    """
    if labels.max() < 2:
        return labels
    labels = by_size(labels)
    measures, may_join = pair_evidence(codes, sample, labels)
    odds = np.where(may_join, measures @ weights, -np.inf)
    found_in: list[set[str]] = [set() for _ in range(labels.max() + 1)]
    for label, names in zip(labels[sample.host].tolist(), genomes, strict=False):
        found_in[label].update(names)
    heirs = np.arange(len(found_in))
    for clade in range(1, len(odds)):
        host = int(odds[clade, :clade].argmax())
        if odds[clade, host] > 0 and found_in[clade].isdisjoint(found_in[host]):
            heirs[clade] = heirs[host]
    return np.unique(heirs, return_inverse=True)[1][labels]


def pair_evidence(codes: Codes, sample: Sample, labels: Indices) -> tuple[Floats, Flags]:
    """By clade and host: the measures of KINSHIP, and whether their distance lets them join.

    There are three or more clades, labelled by falling size.

    Specificity residues lie in the columns that the clades conserve, each in its own way. The difference is how far
    two clades' residues differ there, and the margin is its logarithm less that for the clade's next nearest host.
    The distance is the mean between their rows.
    """
    groups = members_by_label(labels)[:MAX_CLADES]
    sizes, hosts = np.bincount(labels)[:MAX_CLADES], slice(MAX_HOSTS)
    shares = frequencies(codes[sample.rows], groups)
    smoothed = shares @ residue_similarity()
    norms = np.sqrt((shares * smoothed).sum(axis=2))
    is_filled = shares.sum(axis=2) > 0.5
    scale = (is_filled / np.maximum(norms, 1e-9))[:, :, None]
    units, smoothed = shares * scale, smoothed * scale
    # A clade of few rows conserves everything, so it says little about the columns.
    trust = np.sqrt(sizes[hosts] - 0.9)
    conservation = np.average(norms[hosts] ** 2, axis=0, weights=trust)
    sums = (np.tensordot(trust, each[hosts], 1) for each in (units, smoothed))
    likeness = np.einsum("jr,jr->j", *sums) / np.maximum(trust @ is_filled[hosts], 1e-9) ** 2
    importance = conservation**2 * (1 - likeness).clip(0)
    alike = np.tensordot(units * importance[:, None], smoothed[hosts], ((1, 2), (1, 2)))
    difference = np.log(1.01 - alike / ((is_filled * importance) @ is_filled[hosts].T + 1e-9))
    others = np.where(np.eye(*difference.shape, dtype=np.bool_), np.inf, difference)
    margin = difference - np.sort(others, axis=1)[:, 1:2]

    members = (labels[:, None] == np.arange(len(groups))) / sizes
    distance = members.T @ (sample.distances @ members[:, hosts])
    measures = 1, difference, margin, distance, np.log(sizes)[:, None], np.log(sizes[hosts])
    return np.stack(np.broadcast_arrays(*measures), axis=2), (distance > YOUNG) & (distance <= UNRELATED)


def by_size(labels: Indices) -> Indices:
    """The labels renumbered, the commonest first."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
