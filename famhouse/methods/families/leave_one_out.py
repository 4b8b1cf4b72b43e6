"""The leave-one-out test of Gough (2006): each member in turn is classified by a library that lacks it.

Its own model goes, and the models that it was part of are rebuilt without it. At each fork on its way down, the
node above is given. One member of each child is also tried with all of that child withheld, as a new family.
"""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from famhouse.methods.arrays import Flags, Floats
from famhouse.methods.families.auto import FEATURES, ChildFeatures
from famhouse.methods.families.calibration import Calibration, calibrate
from famhouse.methods.families.superfamily import CANDIDATES, MASKED, Evidence, Fork, Superfamily
from famhouse.methods.families.withheld import WithheldScorer

# A large superfamily's members are redundant, so each of n has the weight min(1, sqrt(this / n)). Set by hand.
FULL_WEIGHT_SIZE = 30
FOLDS = 5
# With fewer superfamilies than this, folds are of members.
MIN_SUPERFAMILIES = 2 * FOLDS

SCHEMA = pa.schema(
    {
        **dict.fromkeys(["method", "member", "superfamily", "family"], pa.string()),
        **dict.fromkeys(["has_mate", "has_rival", "is_withheld_alone"], pa.bool_()),
        "level": pa.int32(),
        "weight": pa.float64(),
        "candidates": pa.list_(pa.string()),
        **dict.fromkeys(["strengths", "features"], pa.list_(pa.float64())),
    }
)


def uniform_hash(name: str, seed: int) -> float:
    """A seeded hash of a name, uniform from 0 to 1."""
    return zlib.crc32(f"{name} {seed}".encode()) / 2**32


def leave_one_out(methods: Sequence[str], weighting: float, share: float, seed: int, rows: pa.Table) -> pa.Table:
    """Trials of a share of the members of some superfamilies. A row of `rows` is one `part` of `parts` of one."""
    trials: list[dict[str, Any]] = []
    for row in rows.to_pylist():
        scorer = WithheldScorer(Superfamily(row), weighting)
        draws = np.array([uniform_hash(member, seed) for member in row["members"]])
        is_tried = (draws < share) & (np.arange(len(draws)) % row["parts"] == row["part"])
        for fork in scorer.superfamily.forks.values():
            trials += _trials(scorer, fork, methods, draws[fork.span], is_tried[fork.span])
    return pa.Table.from_pylist(trials, SCHEMA)


def _trials(
    scorer: WithheldScorer, fork: Fork, methods: Sequence[str], draws: Floats, is_tried: Flags
) -> Iterator[dict[str, Any]]:
    superfamily, sizes = scorer.superfamily, np.bincount(fork.labels)
    natural = np.flatnonzero(is_tried & (len(fork.labels) > 1))
    founders = fork.closest(-draws[None])[0][(sizes > 1) & (len(sizes) > 1)]
    withheld = np.concatenate([natural, founders[is_tried[founders]]])
    if not len(withheld):
        return
    is_withheld_alone = np.arange(len(withheld)) < len(natural)
    alone, labels = withheld[:, None] == np.arange(len(fork.labels)), fork.labels[withheld]
    hidden = np.where(is_withheld_alone[:, None], alone, labels[:, None] == fork.labels)
    for method in methods:
        if method == "auto":
            evidence = ChildFeatures(superfamily, fork).evidence_without(withheld, hidden)
        else:
            scores = [scorer.scores(method, fork, *each) for each in zip(withheld, hidden, strict=True)]
            evidence = Evidence.of(fork.best(np.where(hidden, MASKED, scores)), [])
        for row, (query, label) in enumerate(zip(withheld, labels, strict=True)):
            yield {
                "method": method,
                "member": superfamily.members[fork.span.start + query],
                "superfamily": superfamily.name,
                "family": fork.children[label],
                "has_mate": bool(is_withheld_alone[row] and sizes[label] > 1),
                "has_rival": len(sizes) > 1,
                "is_withheld_alone": bool(is_withheld_alone[row]),
                "level": len(fork.lineage) + 1,
                "weight": min(1, (FULL_WEIGHT_SIZE / len(fork.labels)) ** 0.5),
                "candidates": [fork.children[child] if child >= 0 else None for child in evidence.children[row]],
                "strengths": evidence.strengths[row],
                "features": evidence.features[row].ravel(),
            }


class Trials:
    """One method's rows of `leave_one_out`. A child is numbered by its place among the trial's candidates."""

    def __init__(self, rows: pa.Table, method: str) -> None:
        self.method, self.rows = method, rows.filter(pc.field("method") == method)
        self.columns = {
            name: self.rows[name].to_numpy() for name in ("family", "has_mate", "is_withheld_alone", "weight")
        }
        self.candidates = self._lists("candidates")
        is_true = self.candidates == self.columns["family"][:, None]
        self.truth = np.where(is_true.any(axis=1), is_true.argmax(axis=1), CANDIDATES)
        self.evidence = Evidence(
            np.where(self.candidates.astype(np.bool_), np.arange(CANDIDATES), -1),
            self._lists("strengths"),
            self._lists("features", FEATURES if method == "auto" else 2),
        )

    def _lists(self, name: str, *inner: int) -> Any:
        return pc.list_flatten(self.rows[name]).to_numpy().reshape(len(self.rows), CANDIDATES, *inner)

    def _evidence(self, chosen: Flags) -> Evidence:
        return Evidence(*(values[chosen] for values in vars(self.evidence).values()))

    def calibration(self, chosen: Flags | None = None) -> Calibration:
        """The calibration fitted to some of the trials, or all."""
        chosen = np.ones(len(self.rows), np.bool_) if chosen is None else chosen
        has_mate, is_withheld_alone, weights = (
            self.columns[name][chosen] for name in ("has_mate", "is_withheld_alone", "weight")
        )
        evidence, truth = self._evidence(chosen), self.truth[chosen]
        return calibrate(evidence, truth, ~has_mate, is_withheld_alone, weights, is_hybrid=self.method == "hybrid")

    def tested(self, seed: int) -> pa.Table:
        """The cross-validated calls: each is made by a calibration fitted to the other folds."""
        strengths = self.evidence.strengths[:, 0]
        results = {"child": np.zeros(len(self.rows), np.intp), "score": strengths.copy(), "novelty": -strengths}
        if self.method in ("auto", "hybrid"):
            results |= {name: np.zeros(len(self.rows)) for name in ("confidence", "evalue", "is_novel")}
            many = len(self.rows["superfamily"].unique()) >= MIN_SUPERFAMILIES
            groups = self.rows["superfamily" if many else "member"].to_pylist()
            folds = np.array([int(FOLDS * uniform_hash(f"fold {group}", seed)) for group in groups])
            for fold in range(FOLDS):
                calls = self.calibration(folds != fold).calls(self._evidence(folds == fold))
                for name, values in vars(calls).items():
                    results[name][folds == fold] = values
        if self.method == "hybrid":
            results["novelty"] = -results["score"]
        assigned = pa.array(self.candidates[np.arange(len(self.rows)), results.pop("child")], pa.string())
        known = {name: self.rows[name] for name in self.rows.column_names}
        return pa.table(known | results | {"assigned": assigned}).filter(self.columns["is_withheld_alone"])
