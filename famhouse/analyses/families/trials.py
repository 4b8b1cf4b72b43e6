"""Runs a library's leave-one-out test, and learns from its trials."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from famhouse.analyses.families.auto import FEATURES
from famhouse.analyses.families.calibration import Calibration, calibrate
from famhouse.analyses.families.leave_one_out import leave_one_out, lot
from famhouse.analyses.families.pieces import in_shards
from famhouse.analyses.families.superfamily import CANDIDATES, Evidence, Flags
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql

FOLDS = 5
# With fewer superfamilies than this, folds are of members.
LEAST_SUPERFAMILIES = 2 * FOLDS


def run_trials(work: Work, hierarchy: str, methods: Sequence[str], weighting: float, sample: int) -> pa.Table:
    """Withhold about `sample` members of the library that is upstream."""
    session, library, is_slow = work.session, work.upstream[0], set(methods) != {"auto"}
    session.keep("wanted_models", "select name from store.family_models where run = $run", run=library)
    superfamilies = Sql.beside(__file__, "superfamilies", library=library, loaded=hierarchy, with_models=is_slow)
    rows = session.arrow(
        superfamilies.within(
            "select *, unnest(range(parts)) as part from (select *, len(members) // $most + 1 as parts from {}) "
            "order by superfamily, part",
            most=250 if is_slow else 1_000_000,
        )
    )
    sizes = pc.list_value_length(rows["members"]).to_numpy() / rows["parts"].to_numpy()
    share = sample / sizes.sum()
    test = partial(leave_one_out, tuple(methods), weighting, share, work.step.seed)
    trials = in_shards(work, "Withholding members", test, rows, sizes * min(share, 1) * (1e-2 if is_slow else 1e-4))
    return session.arrow(trials.within("select * from {} order by method, member, level, is_natural"))


class Trials:
    """One method's rows of `leave_one_out`. A child is numbered by its place among the trial's candidates."""

    def __init__(self, rows: pa.Table, method: str) -> None:
        self.method, self.rows = method, rows.filter(pc.field("method") == method)
        self.columns = {name: self.rows[name].to_numpy() for name in ("family", "has_mate", "is_natural", "weight")}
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
        """What some of the trials, or all, teach."""
        chosen = np.ones(len(self.rows), np.bool_) if chosen is None else chosen
        has_mate, is_natural, weights = (self.columns[name][chosen] for name in ("has_mate", "is_natural", "weight"))
        evidence, truth = self._evidence(chosen), self.truth[chosen]
        return calibrate(evidence, truth, ~has_mate, is_natural, weights, is_hybrid=self.method == "hybrid")

    def tested(self, seed: int) -> pa.Table:
        """The rows of `family_tests`. Each call is made by a calibration that saw nothing of its fold."""
        strengths = self.evidence.strengths[:, 0]
        results = {"child": np.zeros(len(self.rows), np.intp), "score": strengths.copy(), "novelty": -strengths}
        if self.method in ("auto", "hybrid"):
            results |= {name: np.zeros(len(self.rows)) for name in ("confidence", "evalue", "is_novel")}
            many = len(self.rows["superfamily"].unique()) >= LEAST_SUPERFAMILIES
            groups = self.rows["superfamily" if many else "member"].to_pylist()
            folds = np.array([int(FOLDS * lot(f"fold {group}", seed)) for group in groups])
            for fold in range(FOLDS):
                calls = self.calibration(folds != fold).calls(self._evidence(folds == fold))
                for name, values in vars(calls).items():
                    results[name][folds == fold] = values
        if self.method == "hybrid":
            results["novelty"] = -results["score"]
        assigned = pa.array(self.candidates[np.arange(len(self.rows)), results.pop("child")], pa.string())
        known = {name: self.rows[name] for name in self.rows.column_names}
        return pa.table(known | results | {"assigned": assigned}).filter(self.columns["is_natural"])
