"""Places a sequence in the subfamily whose signature residues it has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from famhouse.methods.hmms import build_hmm, hmmalign

# Under this share of a signature's weight, a sequence is not of that subfamily.
MIN_SHARE = 0.5
SHOWN = 8


class Pattern(NamedTuple):
    """The residues that set a subfamily apart at a match column, from 1, and what that adds to its LLR."""

    subfamily: str
    position: int
    residues: str
    llr: float


def place(sequence: str, rows: Sequence[str], patterns: Iterable[Pattern]) -> tuple[str, str] | None:
    """The best subfamily of a family with these aligned rows, and its strongest patterns in the sequence's numbering.

    `K45` is a signature residue, and `R45(K)` one that the sequence lacks.
    """
    (row,) = hmmalign(build_hmm("family", rows), [sequence])
    number, placed = sequence.find(row.replace("-", "").upper()), []
    for piece in re.findall(r"[a-z]*[^a-z]", row):
        number += len(piece.replace("-", ""))
        placed.append((piece[-1], number))
    signatures = defaultdict(list)
    for pattern in sorted(patterns, key=lambda each: (-each.llr, each.position)):
        signatures[pattern.subfamily].append(pattern)

    def share(name: str) -> float:
        kept = sum(each.llr for each in signatures[name] if placed[each.position - 1][0] in each.residues)
        return kept / sum(each.llr for each in signatures[name])

    if not signatures or share(best := max(sorted(signatures), key=share)) < MIN_SHARE:
        return None
    shown = [(*placed[each.position - 1], each.residues) for each in sorted(signatures[best][:SHOWN])]
    return best, " ".join(f"{ours}{at}" + f"({allowed})" * (ours not in allowed) for ours, at, allowed in shown)
