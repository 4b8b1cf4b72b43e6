"""Picks a panel of enzymes to test: whole, unlike one another, and unlike those that are already known."""

import numpy as np
from numpy.typing import NDArray

from famhouse.analyses.subgroups.representatives import members_by_label, self_scores
from famhouse.analyses.subgroups.similarity import Codes, Floats, Indices, identities, nearest, pack
from famhouse.methods.residues import GAP, UNKNOWN

Flags = NDArray[np.bool_]
# A full-length member fills this share of its subgroup's columns, and is at most this much longer than usual.
LEAST_COVERAGE, MOST_LENGTH = 0.9, 1.3
# What a distance counts for in a subgroup that has a characterised member.
KNOWN_SUBGROUP = 0.5


def is_full_length(codes: Codes, labels: Indices, lengths: Indices) -> Flags:
    """Whether each member is neither a fragment nor a fusion, and has no unknown residue.

    Members are held to their subgroup, and, since that may be all fragments, loosely to the family.
    """
    whole: Flags = ~(codes == UNKNOWN).any(axis=1) & (lengths >= np.median(lengths) / 2)
    for rows in members_by_label(labels):
        has_residue = codes[rows] != GAP
        covered = has_residue[:, has_residue.mean(axis=0) >= 0.5].sum(axis=1)
        whole[rows] &= covered >= LEAST_COVERAGE * np.median(covered)
        whole[rows] &= lengths[rows] <= MOST_LENGTH * np.median(lengths[rows])
    return whole


def pick_panel(
    codes: Codes, labels: Indices, is_dropout: Flags, is_eligible: Flags, is_known: Flags, count: int
) -> list[int]:
    """Up to `count` eligible rows, best first. A row that repeats a pick is never picked.

    Each subgroup first gives its most typical member: those with no characterised member first, then the
    larger. Every further pick is the member least like the picks and the characterised members. These, and
    their copies, are picked only when nothing else is left.
    """
    packed, picks = pack(codes), list[int]()
    to_known, to_picks = np.ones(len(codes)), np.ones(len(codes))
    if is_known.any():
        to_known = 1 - nearest(packed, packed[is_known])[1]
    worth = np.where(np.isin(labels, labels[is_known]), KNOWN_SUBGROUP, 1.0)
    groups = [rows for rows in members_by_label(labels) if not is_dropout[rows[0]]]
    groups.sort(key=lambda rows: (-worth[rows[0]], -len(rows), rows[0]))
    typicality = np.zeros(len(codes))

    def pick(merit: Floats) -> None:
        picks.append(row := int(merit.argmax()))
        np.minimum(to_picks, 1 - identities(packed, packed[row : row + 1])[:, 0], out=to_picks)

    for is_open, novelty in ((is_eligible & (to_known > 0), to_known), (is_eligible, np.ones(len(codes)))):
        for rows in groups:
            is_candidate = is_open & (labels == labels[rows[0]]) & (to_picks > 0)
            if len(picks) < count and is_candidate.any() and labels[rows[0]] not in labels[picks]:
                typicality[rows] = self_scores(codes[rows])
                pick(np.where(is_candidate, typicality, -np.inf))
        while len(picks) < count and (merit := np.where(is_open, worth * np.minimum(to_picks, novelty), 0.0)).any():
            pick(merit)
    return picks
