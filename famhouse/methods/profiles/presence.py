"""Calls each focus protein present or absent in each genome, from its best hit there.

A table of scores has a row per protein, and 0 where there is no hit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from famhouse.methods.arrays import Flags, Floats, Indices, Singles
from famhouse.methods.profiles import normalisation
from famhouse.methods.profiles.best_hits import BestHits
from famhouse.methods.profiles.matrix import ProfileMatrix

SIGNIFICANT = 1e-3
# The E-value under which a hit can be present. APACE and reciprocal best hits are defined without one.
CUT_OFFS = {"auto": SIGNIFICANT, "procom": 1e-10, "apace": np.inf, "rbh": np.inf}

# The constants of `auto` were tuned on the genomes of the benchmarks, with other traits and foci than those reported.
# The bounds on a genome's standard deviation of log scores: from alleles of one species to different phyla.
MIN_SD, MAX_SD = 0.015, 0.15
# Certainty falls by a factor of e over so many standard deviations. A rival meets the very same subject, so its lead
# says more than does a low score.
RIVAL_SCALE, SHORTFALL_SCALE = 1.5, 4.0
# Added to the latter scale for a hit with no rival, so that among strains an allele of half the usual score is present.
ALLELES = 0.45
# What it is worth to be in the protein's orthogroup, or beside the orthologues of its neighbours.
ORTHOGROUP_SUPPORT, SYNTENY_SUPPORT = 0.3, 0.5
# From this certainty up, a hit counts as present.
PRESENT_FROM = 0.25


@dataclass(frozen=True)
class Focus:
    """A focus genome's distinct sequences, and their best hits in the other `genomes` that were searched.

    `hit` are the subjects of all their hits, with repeats.
    """

    name: str
    digests: Indices
    self_scores: Floats
    genomes: list[str]
    best: BestHits
    hit: Indices


@dataclass(frozen=True)
class Profiled:
    """A focus genome's profiles, with its conserved set and its distance from each genome."""

    profiles: ProfileMatrix
    is_conserved: Flags
    distances: Floats


@dataclass(frozen=True)
class Method:
    """`auto`, `apace`, `procom` or `rbh`, with the options of `run profiles` that have these names."""

    name: str
    cut: str
    iterate: bool
    epsilon: int | None
    evalue: float | None


def profile_focus(method: Method, focus: Focus, is_reciprocal: Callable[[Focus], Flags] | None = None) -> Profiled:
    """The profiles that a method gives. Only `rbh` asks which best hits are reciprocal."""
    best, cells = focus.best, focus.best.cells
    bitscores = cells.table(best.bitscores * ~best.is_remote)
    normalised = _normalise(method, focus, bitscores)
    factors, conserved = normalised.factors.astype(np.float32), bitscores[normalised.is_conserved]
    # Written so that a hit with no E-value passes.
    passes = ~(best.evalues >= (CUT_OFFS[method.name] if method.evalue is None else method.evalue))
    if method.evalue is None:
        passes |= best.is_remote
    certainty: NDArray[Any]
    if method.name == "auto":
        certainty = certainties(best, passes, factors, normalisation.log_score_sd(conserved * factors))
    elif method.name == "apace":
        certainty = passes & cells.read(CUTS[method.cut](bitscores * factors))
    elif method.name == "rbh" and is_reciprocal:
        certainty = passes & is_reciprocal(focus)
    else:
        certainty = passes
    percent = np.rint(certainty * np.float32(100)).astype(np.int16)
    presence = percent >= 100 * PRESENT_FROM
    by_cell = best.bitscores, percent, presence
    return Profiled(
        ProfileMatrix(focus.name, focus.genomes, normalised.factors, cells, *by_cell, method.name == "auto"),
        normalised.is_conserved,
        normalisation.distances(conserved, focus.self_scores[normalised.is_conserved]),
    )


def _normalise(method: Method, focus: Focus, bitscores: Singles) -> normalisation.Normalisation:
    epsilon = round(len(focus.genomes) / 10) if method.epsilon is None else method.epsilon
    if method.iterate or method.cut == "inflection":
        rounds = normalisation.MAX_ROUNDS if method.iterate else 1
        return normalisation.by_cuts(bitscores, CUTS[method.cut], epsilon, rounds)
    is_counted = ~(focus.best.evalues >= SIGNIFICANT) & ~focus.best.is_remote
    return normalisation.by_medians(bitscores, focus.best.cells.sums(is_counted), epsilon)


def certainties(best: BestHits, is_significant: Flags, factors: Singles, sd: Floats) -> Singles:
    """From 0 to 1 for each significant best hit: exp(-lead / (1.5 sigma) - shortfall / (4 sigma + a)).

    Two things count against orthology. Another focus protein may fit the subject better: lead = ln(that protein's
    score / this one's). Or the score may be low for this protein: shortfall = ln(typical / normalised score) where
    that is positive, the typical score being the geometric mean of its hits, weighted by the first factor. Both are
    measured in the genome's standard deviation sigma, so a paralogue that scores 5% less is told apart among
    strains, and not between phyla, where orthologues differ by more. a is ALLELES if there is no rival, and else 0.
    Support removes its share of the doubt.
    """
    cells = best.cells
    sigma = np.clip(sd, MIN_SD, MAX_SD).astype(np.float32)[cells.places]
    weight = is_significant * np.exp(np.log(best.reciprocity) / (RIVAL_SCALE * sigma))
    raw = np.log(best.bitscores)
    normalised = raw + np.log(factors)[cells.places]
    typical = (cells.sums(weight * normalised) / np.maximum(cells.sums(weight), 1e-30)).astype(np.float32)
    # A close genome's factor is small, and would make a slowly evolving protein's identical copy seem a poor hit.
    shortfall = np.maximum(typical[cells.items] - np.maximum(raw, normalised), 0)
    alone = weight * np.exp(-shortfall / (np.float32(ALLELES) * (best.reciprocity == 1) + SHORTFALL_SCALE * sigma))
    certainty: Singles = alone + is_significant * best.support * (1 - alone)
    return certainty


def two_means(scores: Singles) -> Flags:
    """Present in the upper group of the exact two-means split of a row's scores and a 0.

    The 0 lets a protein with an even score everywhere be present everywhere.
    """
    ranked = np.sort(scores, axis=1)[:, ::-1]
    above, sizes = ranked.cumsum(axis=1, dtype=np.float64), np.arange(1, scores.shape[1] + 1)
    explained = above**2 / sizes + (above[:, -1:] - above) ** 2 / sizes[::-1]
    return _down_to(scores, ranked, explained.argmax(axis=1))


def inflection(scores: Singles) -> Flags:
    """The paper's cut: present down to the first rank t where the second differences at t, t+1 and t+2 average >= 0.

    That mean is (gap_t - gap_t+3) / 3. With no such rank, every hit is present.
    """
    ranked = np.sort(scores, axis=1)[:, ::-1]
    gaps = ranked[:, :-1] - ranked[:, 1:]
    is_bend = np.zeros(scores.shape, np.bool_)
    is_bend[:, :-4] = gaps[:, :-3] >= gaps[:, 3:]
    is_bend[:, -1] = True
    return _down_to(scores, ranked, is_bend.argmax(axis=1))


def _down_to(scores: Singles, ranked: Singles, ranks: Indices) -> Flags:
    return (scores >= np.take_along_axis(ranked, ranks[:, None], axis=1)) & (scores > 0)


CUTS = {"two-means": two_means, "inflection": inflection}
