"""Takes domains down from their superfamily, level by level, for as long as the evidence holds."""

from typing import Any

import numpy as np
import pyarrow as pa

from famhouse.methods.arrays import Floats
from famhouse.methods.families.auto import ChildFeatures
from famhouse.methods.families.calibration import Calibration
from famhouse.methods.families.hybrid import Guide, strengths
from famhouse.methods.families.screen import read_profile
from famhouse.methods.families.superfamily import Evidence, Superfamily

# Below the first level, a domain goes on down only while it is more likely right than wrong.
MIN_CONFIDENCE = 0.5

SCHEMA = pa.schema(
    {
        "digest": pa.int64(),
        "start": pa.int32(),
        "model": pa.string(),
        "closest_domain": pa.string(),
        "lineage": pa.list_(pa.string()),
        "confidences": pa.list_(pa.float64()),
        "family_evalue": pa.float64(),
        "is_novel": pa.bool_(),
        "novelty": pa.float64(),
        "last_fork": pa.string(),
    }
)


def classify(method: str, weighting: float, calibration: Calibration, superfamilies: pa.Table) -> pa.Table:
    """A row for each domain of some superfamilies, whose rows hold their `domains` and what `Superfamily` takes."""
    calls = []
    for row in superfamilies.to_pylist():
        superfamily, domains = Superfamily(row), row["domains"]
        if method == "auto":
            scores = superfamily.scores_of([domain["residues"] for domain in domains])
        else:
            scores = _hybrid_scores(superfamily, weighting, domains)
        calls += _descend(superfamily, domains, scores, method, calibration)
    return pa.Table.from_pylist(calls, SCHEMA)


def _hybrid_scores(superfamily: Superfamily, weighting: float, domains: list[dict[str, Any]]) -> Floats:
    guides = {
        name: Guide.of(read_profile(model["profile"]), weighting, model["paths"], superfamily.sequences)
        for name, model in superfamily.models.items()
    }
    scores = ([guides[name].scores(*aligned) for name, *aligned in domain["alignments"]] for domain in domains)
    return np.array([strengths(each, superfamily.sequences) for each in scores])


def _descend(
    superfamily: Superfamily, domains: list[dict[str, Any]], scores: Floats, method: str, calibration: Calibration
) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = [
        domain | {"closest_domain": superfamily.members[closest], "lineage": (), "confidences": []}
        for domain, closest in zip(domains, scores.argmax(axis=1), strict=True)
    ]
    waiting: dict[tuple[str, ...], list[int]] = {(): list(range(len(domains)))}
    # A fork comes after the one above it.
    for fork in superfamily.forks.values():
        if not (here := waiting.pop(fork.lineage, None)):
            continue
        among = scores[here, fork.span]
        if method == "auto":
            evidence = ChildFeatures(superfamily, fork).evidence(among, [domains[each]["residues"] for each in here])
        else:
            evidence = Evidence.of(fork.best(among), [])
        calls, closest = calibration.calls(evidence), fork.span.start + fork.closest(among)
        for row, (each, child) in enumerate(zip(here, calls.child.tolist(), strict=True)):
            result = results[each]
            confidence = calls.confidence[row] * (result["confidences"] or [1.0])[-1]
            result["is_novel"], result["novelty"] = bool(calls.is_novel[row]), _rounded(calls.novelty[row])
            result["last_fork"] = (superfamily.name, *fork.lineage)[-1]
            if fork.lineage and (result["is_novel"] or confidence < MIN_CONFIDENCE):
                continue
            evalue = 1 - confidence if method == "auto" else result.get("family_evalue", 0) + calls.evalue[row]
            result["lineage"] = (*fork.lineage, fork.children[child])
            result["confidences"].append(_rounded(confidence))
            result["family_evalue"] = _rounded(evalue)
            result["closest_domain"] = superfamily.members[closest[row, child]]
            if not result["is_novel"]:
                waiting.setdefault(result["lineage"], []).append(each)
    return results


def _rounded(value: float) -> float:
    """Without the last digits, in which a matrix product depends on how many rows it has."""
    return float(f"{value:.4g}" if value < 0.5 else f"{value:.6f}")
