"""The leave-one-out test of Gough (2006): each member in turn is classified by a library that lacks it.

Its own model goes, and the models that it was part of are rebuilt without it. At each fork on its way down, the
node above is given. One member of each child is also tried with all of that child withheld, as a new family.
"""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from famhouse.analyses.families.auto import Neighbourhood
from famhouse.analyses.families.superfamily import HIDDEN, Evidence, Flags, Floats, Fork, Superfamily
from famhouse.analyses.families.withheld import WithheldScorer

# A big superfamily's members repeat each other, so past this many each counts for less in a calibration.
FULL_WEIGHT_SIZE = 30

SCHEMA = pa.schema(
    {
        **dict.fromkeys(["method", "member", "superfamily", "family"], pa.string()),
        **dict.fromkeys(["has_mate", "has_rival", "is_natural"], pa.bool_()),
        "level": pa.int32(),
        "weight": pa.float64(),
        "candidates": pa.list_(pa.string()),
        **dict.fromkeys(["strengths", "features"], pa.list_(pa.float64())),
    }
)


def lot(name: str, seed: int) -> float:
    """A number from 0 to 1 that a name draws."""
    return zlib.crc32(f"{name} {seed}".encode()) / 2**32


def leave_one_out(methods: Sequence[str], weighting: float, share: float, seed: int, rows: pa.Table) -> pa.Table:
    """Trials of a share of the members in some rows of `superfamilies.sql`; a row has `parts` and is one `part`."""
    trials: list[dict[str, Any]] = []
    for row in rows.to_pylist():
        scorer = WithheldScorer(Superfamily(row), weighting)
        lots = np.array([lot(member, seed) for member in row["members"]])
        is_tried = (lots < share) & (np.arange(len(lots)) % row["parts"] == row["part"])
        for fork in scorer.superfamily.forks.values():
            trials += _trials(scorer, fork, methods, lots[fork.span], is_tried[fork.span])
    return pa.Table.from_pylist(trials, SCHEMA)


def _trials(
    scorer: WithheldScorer, fork: Fork, methods: Sequence[str], lots: Floats, is_tried: Flags
) -> Iterator[dict[str, Any]]:
    superfamily, sizes = scorer.superfamily, np.bincount(fork.labels)
    natural = np.flatnonzero(is_tried & (len(fork.labels) > 1))
    founders = fork.closest(-lots[None])[0][(sizes > 1) & (len(sizes) > 1)]
    withheld = np.concatenate([natural, founders[is_tried[founders]]])
    if not len(withheld):
        return
    is_natural = np.arange(len(withheld)) < len(natural)
    alone, labels = withheld[:, None] == np.arange(len(fork.labels)), fork.labels[withheld]
    hidden = np.where(is_natural[:, None], alone, labels[:, None] == fork.labels)
    for method in methods:
        if method == "auto":
            evidence = Neighbourhood(superfamily, fork).evidence_without(withheld, hidden)
        else:
            scores = [scorer.scores(method, fork, *each) for each in zip(withheld, hidden, strict=True)]
            evidence = Evidence.of(fork.best(np.where(hidden, HIDDEN, scores)), [])
        for row, (query, label) in enumerate(zip(withheld, labels, strict=True)):
            yield {
                "method": method,
                "member": superfamily.members[fork.span.start + query],
                "superfamily": superfamily.name,
                "family": fork.children[label],
                "has_mate": bool(is_natural[row] and sizes[label] > 1),
                "has_rival": len(sizes) > 1,
                "is_natural": bool(is_natural[row]),
                "level": len(fork.lineage) + 1,
                "weight": min(1, (FULL_WEIGHT_SIZE / len(fork.labels)) ** 0.5),
                "candidates": [fork.children[child] if child >= 0 else None for child in evidence.children[row]],
                "strengths": evidence.strengths[row],
                "features": evidence.features[row].ravel(),
            }
