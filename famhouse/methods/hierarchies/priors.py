"""The priors of the model. The defaults are those of Neuwald's program, bpps 1.0.8."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import lgamma, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from famhouse.methods.arrays import Counts, Floats, Indices
from famhouse.methods.residues import AMINO_ACIDS, BACKGROUND

STANDARD_SETS = (
    "A C D E F G H I K L M N P Q R S T V W Y "
    "AC AE AG AP AS AT AV CS CV DE DG DN EK EQ FI FL FM FW FY GN GS HN HQ HR HY IL IM IT IV KN KQ KR LM LV LY MQ MV "
    "NQ NS NT PQ PS QR ST TV WY "
    "ACS ACV AGS AIV ALV APS AST ATV DEN DEQ DGN FHY FIL FIV FLM FLY FWY HNQ ILM ILV IMV ITV KQR LMV NST "
    "AILV FILV ILMV FILMV"
)
ROOT_SETS = f"{STANDARD_SETS} ENQ FMY GNS KNQ NQS DENQ EKQR FHWY FILM DEKNQ DEKQR ACILMV FILMVY"


@dataclass(frozen=True)
class ContrastPrior:
    """Beta(a0, b0) on alpha, and the residue sets that a pattern may be: each further residue costs about -ln rho."""

    a0: float
    b0: float
    rho: float
    sets: str = STANDARD_SETS


@dataclass(frozen=True)
class Priors:
    """`root_share` is pi at the root. The other nodes divide `subgroup_share` between them."""

    root: ContrastPrior = ContrastPrior(6.0, 4.0, 1e-3, ROOT_SETS)
    internal: ContrastPrior = ContrastPrior(4.0, 1.0, 2e-4)
    leaf: ContrastPrior = ContrastPrior(5.0, 1.0, 1e-4)
    root_share: float = 0.25
    subgroup_share: float = 0.05
    max_patterns: int = 25

    def foreground_odds(self, nodes: int) -> Floats:
        """ln(pi / (1 - pi)) for each node of a tree, where pi is the chance that a sequence is in the foreground."""
        shares = np.full(nodes, self.subgroup_share / max(nodes - 1, 1))
        shares[0] = self.root_share
        return np.asarray(np.log(shares / (1 - shares)))


def tree_prior(nodes: int) -> float:
    """-ln Catalan(nodes + 1)."""
    return lgamma(nodes + 2) + lgamma(nodes + 3) - lgamma(2 * nodes + 3)


def node_cost(weights: Floats) -> float:
    """About what one more node takes from the priors of a tree whose nodes below the root have these weights."""
    return log(4) + float(weights.sum()) / max(len(weights), 1)


class SetTables(NamedTuple):
    """A prior as kernels take it. The sets whose consensus is residue r are `starts[r]:starts[r + 1]`."""

    a0: float
    b0: float
    starts: Indices
    # Each set's codes, the consensus first, then -1.
    residues: Indices
    # q(A): how often a random residue matches.
    chances: Floats
    # ln(P(A) / P(empty)).
    odds: Floats


@dataclass(frozen=True)
class ResidueSets:
    """The allowed sets, listed once for each residue as the consensus."""

    # The letters, the consensus first.
    names: tuple[str, ...]
    # For each set and code: 0 if it matches, 1 if it does not, and 2 for a gap.
    outcomes: NDArray[np.uint8]
    # For each set, a bit for each code that matches.
    masks: Counts
    tables: SetTables


@cache
def residue_sets(prior: ContrastPrior) -> ResidueSets:
    """P(A) = rho^|A| / (N_|A| Z), where N_s allowed sets of size s hold the consensus, and Z = 2 rho + sum rho^s."""
    starts, names, odds, rho = [0], [], [], prior.rho
    for consensus in AMINO_ACIDS:
        allowed = [consensus + each.replace(consensus, "") for each in prior.sets.split() if consensus in each]
        of_size = Counter(map(len, allowed))
        total = 2 * rho + sum(rho**size for size in of_size)
        chance = {size: rho**size / (number * total) for size, number in of_size.items()}
        odds += [log(chance[len(name)] / (1 - sum(chance.values()))) for name in allowed]
        names += allowed
        starts.append(len(names))
    residues = np.full((len(names), max(map(len, names)) + 1), -1)
    outcomes = np.tile(np.array([1] * 20 + [2], np.uint8), (len(names), 1))
    for row, name in enumerate(names):
        codes = residues[row, : len(name)] = [AMINO_ACIDS.index(letter) for letter in name]
        outcomes[row, codes] = 0
    chances = (outcomes[:, :20] == 0) @ BACKGROUND
    tables = SetTables(float(prior.a0), float(prior.b0), np.array(starts), residues, chances, np.array(odds))
    masks = ((outcomes == 0) @ (1 << np.arange(21))).astype(np.int32)
    return ResidueSets(tuple(names), outcomes, masks, tables)
