"""The four ways from a focus genome's best hits to its profiles."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.profiles import normalisation, orthology
from famhouse.analyses.profiles.cuts import CUTS
from famhouse.analyses.profiles.hit_reader import Focus, HitReader
from famhouse.analyses.profiles.profile import Matrix, ProfileMatrix
from famhouse.errors import DataError

if TYPE_CHECKING:
    from famhouse.analyses.profiles.run_profiles import Profiles

SIGNIFICANT = 1e-3
# The E-value under which a hit can be present. APACE and reciprocal best hits are defined without one.
CUT_OFFS = {"auto": SIGNIFICANT, "procom": 1e-10, "apace": np.inf, "rbh": np.inf}


@dataclass(frozen=True)
class Profiled:
    """A focus genome's profiles, with its conserved set and its distance from each genome."""

    profiles: ProfileMatrix
    is_conserved: NDArray[np.bool_]
    distances: NDArray[np.float64]


def profile_focus(step: "Profiles", reader: HitReader, focus: Focus) -> Profiled:
    """The profiles that the step's method gives."""
    best, cells = focus.best, focus.best.cells
    if step.method == "procom" and np.isnan(best.evalues).any():
        raise DataError(f"procom needs E-values, which the hit set {step.hits!r} lacks: choose another --method")
    bitscores = cells.table(best.bitscores)
    normalised = _normalise(step, focus, bitscores)
    factors, conserved = normalised.factors.astype(np.float32), bitscores[normalised.is_conserved]
    # Written so that a hit with no E-value passes.
    passes = ~(best.evalues >= (CUT_OFFS[step.method] if step.evalue is None else step.evalue))
    certainty: NDArray[Any]
    if step.method == "auto":
        certainty = orthology.certainties(best, passes, factors, normalisation.scatter(conserved * factors))
    elif step.method == "apace":
        certainty = passes & cells.read(CUTS[step.cut](bitscores * factors))
    elif step.method == "rbh":
        certainty = passes & reader.is_reciprocal(focus)
    else:
        certainty = passes
    percent = np.rint(certainty * np.float32(100)).astype(np.int16)
    presence = percent >= 100 * orthology.PRESENT_FROM
    return Profiled(
        ProfileMatrix(focus.name, focus.genomes, normalised.factors, cells, best.bitscores, percent, presence),
        normalised.is_conserved,
        normalisation.distances(conserved, focus.self_scores[normalised.is_conserved]),
    )


def _normalise(step: "Profiles", focus: Focus, bitscores: Matrix) -> normalisation.Normalisation:
    epsilon = round(len(focus.genomes) / 10) if step.epsilon is None else step.epsilon
    if step.iterate or step.cut == "inflection":
        rounds = normalisation.MOST_ROUNDS if step.iterate else 1
        return normalisation.by_cuts(bitscores, CUTS[step.cut], epsilon, rounds)
    return normalisation.by_medians(bitscores, focus.best.cells.sums(~(focus.best.evalues >= SIGNIFICANT)), epsilon)
