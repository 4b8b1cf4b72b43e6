"""Builds the models of one superfamily, from its members and from their homologues if it was enriched."""

import hashlib
import math
import re
from typing import Any

import numpy as np
import pyarrow as pa
from pyhmmer.plan7 import Background

from famhouse.methods.arrays import Singles
from famhouse.methods.families.pair_scores import mutual_scores, odds_from_bytes, profile_scores
from famhouse.methods.families.paths import path_of, paths_through, projected, row_of
from famhouse.methods.families.screen import profile_of
from famhouse.methods.hmms import AMINO, Hmm, build_hmm, from_bytes, to_bytes

# Models to a superfamily, and members to a model. These and the two thresholds below were set by hand.
MAX_SEEDS, MAX_PARTS = 64, 48
# A member needs no model of its own if it scores this share of its own score against a seed: 70% identity or so.
SEED_SIMILARITY = 0.6
# A member is part of a seed's model only if their score, in nats, is at least this.
MIN_PART_SCORE = 10.0
# HMMER simulates chance scores for E-values and for its filters, which need fewer. Aligning needs none.
CALIBRATED = {"EmN": 20, "EvN": 20, "EfN": 100}
UNCALIBRATED = {"EmN": 4, "EvN": 4, "EfN": 4, "EmL": 25, "EvL": 25, "EfL": 25}

_FLANKS = re.compile(r"^[^A-Z]+|[^A-Z]+$")
_TEXT = pa.string()
MODEL = pa.struct(
    {
        **{"name": _TEXT, "model": pa.int64(), "seed": _TEXT, "family": _TEXT, "length": pa.int32()},
        **dict.fromkeys(["tau", "slope", "sequence_cutoff", "domain_cutoff"], pa.float64()),
        **dict.fromkeys(["profile", "hmm"], pa.binary()),
    }
)
REFERENCE = pa.struct(
    {"member": _TEXT, "ordinal": pa.int32(), "lineage": pa.list_(_TEXT), "sequence": _TEXT, "scores": pa.binary()}
)
ALIGNMENT = pa.struct({"name": _TEXT, "member": _TEXT, "path": _TEXT, "part": _TEXT})
PROFILE = pa.struct({"member": _TEXT, "odds": pa.binary()})
HOMOLOGUE = pa.struct({"name": _TEXT, "ordinal": pa.int32(), "homologue": pa.int64(), "aligned": _TEXT})
# A row holds one of these, named after its table. Rows as small as that let DuckDB keep to its memory limit.
PARTS = {
    "models": MODEL,
    "references": REFERENCE,
    "alignments": ALIGNMENT,
    "profiles": PROFILE,
    "homologues": HOMOLOGUE,
}
SCHEMA = pa.schema({"superfamily": _TEXT, **PARTS})


def build_superfamilies(superfamilies: pa.Table) -> pa.Table:
    """The library's rows for some superfamilies (superfamily, is_aligned, members, loaded, perhaps enrichment)."""
    rows = [
        {"superfamily": each["superfamily"], table: row}
        for each in superfamilies.to_pylist()
        for table, its_rows in _build(
            each["is_aligned"], each["members"], each["loaded"], each.get("enrichment")
        ).items()
        for row in its_rows
    ]
    return pa.Table.from_pylist(rows, SCHEMA)


def align_members(models: pa.Table) -> pa.Table:
    """The path of each member through some models (superfamily, name, hmm, members, sequences)."""
    rows = [
        {"superfamily": each["superfamily"], "name": each["name"], "member": member, "path": path}
        for each in models.to_pylist()
        for member, path in zip(each["members"], paths_through(from_bytes(each["hmm"]), each["sequences"]), strict=True)
    ]
    return pa.Table.from_pylist(rows)


def domain_of(row: str) -> str:
    """A member's residues. What an alignment leaves unaligned at a row's ends is no part of the domain."""
    return _without_flanks(row).replace("-", "").upper()


def _without_flanks(row: str) -> str:
    return _FLANKS.sub(lambda flank: "-" * flank[0].count("-"), row)


def describe_loaded(models: pa.Table) -> pa.Table:
    """The library's rows for the models (name, hmm) of a plain library."""
    rows = [{"models": describe(each["name"], from_bytes(each["hmm"]))} for each in models.to_pylist()]
    return pa.Table.from_pylist(rows, SCHEMA)


def describe(name: str, hmm: Hmm) -> dict[str, Any]:
    """What the scan needs to know of a model. Its digest covers what its scores depend on, and not its name."""
    parameters = [hmm.match_emissions, hmm.transition_probabilities, hmm.evalue_parameters.as_vector()]
    parameters += [hmm.cutoffs.gathering1] if hmm.cutoffs.gathering1 else []
    digest = hashlib.md5(b"".join(np.asarray(each).tobytes() for each in parameters), usedforsecurity=False).digest()
    return {
        "name": name,
        "model": int.from_bytes(digest[:8]) >> 1,
        "length": hmm.M,
        "tau": hmm.evalue_parameters.f_tau,
        "slope": hmm.evalue_parameters.f_lambda,
        "sequence_cutoff": hmm.cutoffs.gathering1,
        "domain_cutoff": hmm.cutoffs.gathering2,
        "profile": profile_of(hmm).tobytes(),
    }


def _build(
    is_aligned: bool,
    members: list[dict[str, Any]],
    loaded: list[dict[str, Any]] | None,
    enrichment: list[dict[str, Any]] | None = None,
) -> dict[str, list[dict[str, Any]]]:
    names = [each["member"] for each in members]
    families = [next(iter(each["lineage"]), None) for each in members]
    sequences = [domain_of(each["row"]) for each in members]
    given = [path_of(_without_flanks(each["row"])) for each in members]
    scores = mutual_scores(sequences)
    built: dict[str, list[dict[str, Any]]] = {part: [] for part in PARTS}
    for each in loaded or ():
        seeded = {"seed": each["seed"], "family": families[names.index(each["seed"])]}
        hmm = from_bytes(each["hmm"])
        # In a hierarchy, the superfamily's E-value decides.
        hmm.cutoffs.gathering = None
        built["models"].append(describe(each["name"], hmm) | seeded)
    for seed in () if loaded else choose_seeds(scores, families):
        name, chosen = names[seed], _choose_parts(seed, scores[seed])
        if is_aligned:
            paths = dict(enumerate(projected(given, given[seed])))
            parts = {part: paths[part] for part in chosen}
        else:
            paths, parts = {}, dict(zip(chosen, _paths_along([sequences[part] for part in chosen]), strict=True))
        homologues = [
            each | {"name": name, "ordinal": place, "aligned": _on_columns(each["aligned"], parts[seed])}
            for place, each in enumerate(enrichment[seed]["homologues"] if enrichment else ())
        ]
        rows = [row_of(path, sequences[part]) for part, path in parts.items()]
        hmm = model_of(name, rows + [each["aligned"] for each in homologues], CALIBRATED)
        built["models"].append(describe(name, hmm) | {"hmm": to_bytes(hmm), "seed": name, "family": families[seed]})
        built["homologues"] += homologues
        built["alignments"] += [
            {"name": name, "member": names[i], "path": paths.get(i), "part": parts.get(i)} for i in paths or parts
        ]
    if enrichment:
        built["profiles"] = [
            {"member": name, "odds": each["odds"]} for name, each in zip(names, enrichment, strict=True)
        ]
        scores = profile_scores(sequences, [odds_from_bytes(each["odds"]) for each in enrichment])
    built["references"] = [
        each | {"ordinal": i, "sequence": sequences[i], "scores": scores[i].tobytes()} for i, each in enumerate(members)
    ]
    return built


def _on_columns(row: str, seed: str) -> str:
    """A row along all of a seed's residues, as a row along those that the seed's path has in match states."""
    if "I" not in seed:
        return row
    return row_of(projected([path_of(row)], seed.replace("I", "D"))[0], row.replace("-", "").upper())


def model_of(name: str, rows: list[str], calibration: dict[str, int]) -> Hmm:
    """A model with about the relative entropy that hmmbuild aims for.

    HMMER's search for the effective number of sequences costs ten times the rest. One trial comes near enough,
    since relative entropy grows about as a power of that number. 0.59 and 45 bits are hmmbuild's --ere and --esigma.
    """
    if len(rows) == 1:
        return build_hmm(name, rows, **calibration)
    trial = build_hmm(name, rows, effective_number=1.0, **UNCALIBRATED)
    target = max(0.59, (45 + math.log2(trial.M * (trial.M + 1) / 2)) / trial.M)
    effective = (target / trial.mean_match_relative_entropy(Background(AMINO))) ** 1.4
    return build_hmm(name, rows, effective_number=float(min(effective, len(rows))), **calibration)


def _paths_along(sequences: list[str]) -> list[str]:
    """Paths along the first sequence alone. They are independent, so a test can withhold one."""
    seed, *others = sequences
    return ["M" * len(seed), *(paths_through(model_of("seed", [seed], UNCALIBRATED), others) if others else [])]


def choose_seeds(scores: Singles, families: list[str | None]) -> list[int]:
    """A greedy facility-location cover of the members. Each family gives one seed before any gives two."""
    own = np.maximum(np.diag(scores), 1)
    similarity = np.clip(scores / np.maximum(own, own[:, None]), 0, SEED_SIMILARITY)
    np.fill_diagonal(similarity, SEED_SIMILARITY)
    labels = np.array(families, object)
    covered, is_due = np.zeros(len(scores), np.float32), np.array([each is not None for each in families])
    seeds: list[int] = []
    while len(seeds) < MAX_SEEDS and (is_due.any() or covered.min() < similarity[0, 0]):
        gains = np.maximum(similarity - covered, 0).sum(axis=1)
        seeds.append(int(np.where(is_due | ~is_due.any(), gains, -1).argmax()))
        covered = np.maximum(covered, similarity[seeds[-1]])
        is_due &= labels != labels[seeds[-1]]
    return seeds


def _choose_parts(seed: int, scores: Singles) -> list[int]:
    """The seed, and members from near to far among those that score MIN_PART_SCORE against it."""
    near = [int(each) for each in np.argsort(-scores, kind="stable") if each != seed and scores[each] >= MIN_PART_SCORE]
    return [seed, *near[:: max(1, -(-len(near) // MAX_PARTS))]]
