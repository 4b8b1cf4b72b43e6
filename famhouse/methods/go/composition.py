"""A prior on the terms of a lineage's proteins, from physicochemical descriptors of the sequence alone.

Signal peptides, membrane helices, charge and low complexity tell where a protein goes and roughly what it does.
A ridge regression per term reads them through random Fourier features (Rahimi and Recht, 2007).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from famhouse.core.jit import kernel
from famhouse.methods.arrays import Codes, Flags, Floats, Indices, Singles
from famhouse.methods.residues import AMINO_ACIDS, encode

# Kyte and Doolittle's hydropathy, in the order of AMINO_ACIDS; 0 for other letters.
HYDROPATHY = np.array([
    1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8, 1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2,
    -0.9, -1.3, 0, 0,
])  # fmt: skip
CLASSES = ("ILVM", "FWY", "KR", "DE", "ST", "NQ", "AG", "P", "CH")
_CLASS = np.array([next(i for i, c in enumerate(CLASSES) if a in c) for a in AMINO_ACIDS] + [6, 6])
# A membrane helix is a window of HELIX residues with a mean hydropathy over 1.6, as in Kyte and Doolittle (1982).
HELIX, ENDS, SUMMARIES = 19, 25, 7

FOURIER_FEATURES, BANDWIDTH, RIDGE = 256, 0.7, 10.0
# A rarer term has only its frequency.
MIN_PROTEINS, MAX_TERMS = 8, 1000


def descriptors_of(sequences: Sequence[str]) -> Singles:
    """A row for each sequence: its log length and the other SUMMARIES, its composition, and counts in stretches."""
    starts = np.cumsum([0, *map(len, sequences)])
    counts, shape = _count(encode("".join(sequences)), starts, HYDROPATHY, _CLASS)
    length = np.diff(starts)[:, None]
    whole, first, last, peaks = counts[:, 0], counts[:, 1], counts[:, 2], counts[:, 3, : len(CLASSES)]
    charge = np.array([(a in "KR") - (a in "DE") for a in AMINO_ACIDS] + [0, 0], np.float32)[:, None]
    classes = np.eye(len(CLASSES), dtype=np.float32)[_CLASS]
    columns = [
        np.log(length), whole @ charge / length, first @ charge, shape[:, :3], np.log1p(shape[:, 3:]),
        np.sqrt(whole[:, :20] / length), np.sqrt(first[:, :20]), np.sqrt(last @ classes), peaks,
    ]  # fmt: skip
    return np.hstack(columns, dtype=np.float32)


@kernel
def _count(codes: Codes, starts: Indices, hydropathy: Floats, classes: Indices) -> tuple[Singles, Singles]:
    """For each sequence, the residues of the whole and of each end, and the most of each class in a window;
    and the greatest hydropathy of a window (anywhere, at the start, at the end) and the number of helices."""
    counts = np.zeros((len(starts) - 1, 4, len(hydropathy)), np.float32)
    shape = np.zeros((len(starts) - 1, 4), np.float32)
    tallies = np.empty((3, len(hydropathy)), np.int32)
    whole, inside, most = tallies[0], tallies[1], tallies[2]
    for i in range(len(counts)):
        sequence = codes[starts[i] : starts[i + 1]]
        tallies[:] = 0
        window = anywhere = first = last = 0.0
        free = helices = 0
        for at in range(len(sequence)):
            code, kind = sequence[at], np.uint64(classes[sequence[at]])
            whole[code] += 1
            window += hydropathy[code]
            if at >= HELIX:
                gone = sequence[np.uint64(at - HELIX)]
                window -= hydropathy[gone]
                inside[np.uint64(classes[gone])] -= 1
            inside[kind] += 1
            most[kind], anywhere = max(most[kind], inside[kind]), max(anywhere, window)
            if at < 2 * HELIX:
                first = anywhere
            if at >= len(sequence) - HELIX:
                last = max(last, window)
            if window > 1.6 * HELIX and at >= free:
                helices, free = helices + 1, at + HELIX
        for code in range(len(hydropathy)):
            counts[i, 0, code], counts[i, 3, code] = whole[code], most[code]
        for at in range(min(ENDS, len(sequence))):
            counts[i, 1, sequence[at]] += 1
            counts[i, 2, sequence[-1 - at]] += 1
        shape[i, 0], shape[i, 1], shape[i, 2], shape[i, 3] = anywhere / HELIX, first / HELIX, last / HELIX, helices
    return counts, shape


@dataclass(frozen=True)
class FourierFeatures:
    """Maps descriptors x to (x, cos(xW + b)), whose inner products are a linear plus a Gaussian kernel."""

    centre: Singles
    scale: Singles
    frequencies: Singles
    phases: Singles

    @classmethod
    def fit(cls, descriptors: Singles, seed: int) -> "FourierFeatures":
        random = np.random.default_rng(seed)
        # The few summaries say more than the composition, and that more than the counts in a short stretch.
        emphasis = np.repeat(np.array([3, 2, 1], np.float32), [SUMMARIES, 20, descriptors.shape[1] - SUMMARIES - 20])
        scale = emphasis / np.linalg.norm(emphasis) / (descriptors.std(0) + np.float32(1e-3))
        frequencies = BANDWIDTH * random.standard_normal((descriptors.shape[1], FOURIER_FEATURES), np.float32)
        return cls(descriptors.mean(0), scale, frequencies, 2 * np.pi * random.random(FOURIER_FEATURES, np.float32))

    def standard(self, descriptors: Singles) -> Singles:
        """Descriptors about their mean, scaled so that a typical row has length 1."""
        return np.clip((descriptors - self.centre) * self.scale, -1, 1)

    def __call__(self, descriptors: Singles) -> Singles:
        standard = self.standard(descriptors)
        fourier = np.cos(standard @ self.frequencies + self.phases) * np.float32(2 * np.sqrt(2 / FOURIER_FEATURES))
        return np.hstack([standard, fourier])


@dataclass(frozen=True)
class LineagePrior:
    """How often a lineage's proteins have each term of an aspect, and how that varies with their sequence.

    `weights` is (ZᵀZ + λI)⁻¹ZᵀY for centred features Z and the `common` terms Y, and `inverse` its first factor.
    """

    proteins: int
    counts: Singles
    common: Indices
    fourier: FourierFeatures
    centre: Singles
    inverse: Singles
    weights: Singles

    @classmethod
    def fit(cls, descriptors: Singles, labels: csr_array, seed: int) -> "LineagePrior":
        counts = labels.sum(0)
        common = np.sort(np.argsort(-counts, kind="stable")[: min(MAX_TERMS, (counts >= MIN_PROTEINS).sum())])
        fourier = FourierFeatures.fit(descriptors, seed)
        centred = fourier(descriptors)
        centred -= (centre := centred.mean(0))
        inverse = np.linalg.inv(centred.T @ centred + RIDGE * np.eye(len(centre))).astype(np.float32)
        return cls(
            len(descriptors), counts, common, fourier, centre, inverse, inverse @ (labels[:, common].T @ centred).T
        )

    def estimate(self, descriptors: Singles, own: Flags) -> Singles:
        """The regression's estimates of the common terms.

        `own` has the terms of the sequences that it was fitted to, and marks those in a last column. Each gets the
        estimate of the fit without it: (ŷ - hy) / (1 - h), where h is its leverage.
        """
        # In double precision, so that an estimate does not depend on the others in its batch.
        centred = self.fourier(descriptors.astype(np.float64)) - self.centre
        fitted = centred @ self.weights
        fitted += self.counts[self.common] / self.proteins
        if own[:, -1].any():
            leverage = own[:, -1:] * (((centred @ self.inverse) * centred).sum(1, keepdims=True) + 1 / self.proteins)
            fitted -= leverage * own[:, self.common]
            fitted /= 1 - leverage
        return np.asarray(fitted, np.float32)

    def of_pairs(self, estimates: Singles, rows: Indices, terms: Indices, others: Singles) -> Singles:
        """The estimates of some pairs of a row and a term, with `others` where the term is not common."""
        place = np.full(len(self.counts), -1)
        place[self.common] = np.arange(len(self.common))
        found, is_common = others.copy(), place[terms] >= 0
        found[is_common] = estimates[rows[is_common], place[terms[is_common]]]
        return found
