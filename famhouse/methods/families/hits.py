"""HMMER's domain hits, and the joining of those that are pieces of one discontinuous domain."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from pyhmmer.plan7 import Pipeline

from famhouse.methods.arrays import Indices
from famhouse.methods.families.paths import by_column, path_of
from famhouse.methods.families.screen import GAP_EXTEND, GAP_OPEN, read_profile
from famhouse.methods.hmms import AMINO, digital, from_bytes
from famhouse.methods.residues import GAP

# Z is 1, so that what is reported does not depend on what else is searched: E-values are derived later.
REPORTED_P = 1e-3
# HMMER's own --F3. Its filter's null model differs from that of the final score, seldom by over so many bits.
FORWARD_P, NULL_SLACK = 1e-5, 2.0
# An insertion of this many residues splits a domain into segments, as in SUPERFAMILY.
LONG_INSERTION = 25
# Two hits to successive parts of a model are one domain if they are no further apart than this, are each this
# unlikely by chance, and lose no more than this much of the lesser score once no column is used twice. Set by hand.
MAX_INSERTION, PIECE_P, PIECE_LOSS = 1_000, 1e-3, 1 / 3

_SEGMENT = re.compile(rf"M+(?:I{{1,{LONG_INSERTION - 1}}}M+)*")
_BITS = str.maketrans("MI", "10")
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["digest", "model"], pa.int64()),
        **dict.fromkeys(["start", "model_start"], pa.int32()),
        "path": pa.string(),
        **dict.fromkeys(["bits", "sequence_bits"], pa.float32()),
    }
)


@dataclass(frozen=True)
class Model:
    """A profile HMM. `tau` and `slope` fit its chance scores, and `siblings` counts its superfamily's models.

    If it has a `clan`, its hits compete only within that. If it `is_once`, a sequence has one domain of it at most.
    """

    name: str
    superfamily: str | None
    family: str | None
    length: int
    tau: float
    slope: float
    profile: bytes
    sequence_cutoff: float | None = None
    domain_cutoff: float | None = None
    siblings: int = 1
    clan: str | None = None
    is_once: bool = False


@dataclass(frozen=True)
class Hit:
    """An alignment of part of a sequence to a model. Coordinates are from 1, and inclusive."""

    model: Model
    start: int
    model_start: int
    path: str
    residues: str
    bits: float
    sequence_bits: float = 0.0
    # How many of its superfamily's models the screen saw here, before any of another.
    agreeing: int = 1

    @property
    def stop(self) -> int:
        return self.start + len(self.residues) - 1

    @property
    def model_stop(self) -> int:
        return self.model_start + len(self.path) - self.path.count("I") - 1

    @property
    def model_coverage(self) -> float:
        return (self.model_stop - self.model_start + 1) / self.model.length

    @property
    def log_p(self) -> float:
        return min(0.0, -self.model.slope * (self.bits - self.model.tau))

    @cached_property
    def matched(self) -> int:
        """A bit for each residue that is in a match state."""
        return int(self.path.replace("D", "").translate(_BITS)[::-1], 2) << self.start

    @property
    def segments(self) -> list[tuple[int, int]]:
        runs = _SEGMENT.finditer(self.path.replace("D", ""))
        return [(self.start + run.start(), self.start + run.end() - 1) for run in runs]

    @property
    def whole_path(self) -> str:
        """The path from the model's first column to its last."""
        return "D" * (self.model_start - 1) + self.path + "D" * (self.model.length - self.model_stop)


def join_pieces(hits: Sequence[Hit]) -> Iterator[Hit]:
    """The hits, with the pieces of a discontinuous domain as one. HMMER reports them apart."""
    chains: dict[str, list[Hit]] = {}
    for hit in sorted(hits, key=lambda hit: hit.start):
        earlier = chains.setdefault(hit.model.name, [])
        for place in reversed(range(len(earlier))):
            if joined := _joined(earlier[place], hit):
                earlier[place] = joined
                break
        else:
            earlier.append(hit)
    return (hit for chain in chains.values() for hit in chain)


def _joined(first: Hit, second: Hit) -> Hit | None:
    """Either piece may have run on into the insertion, so both are cut back to where they score best together."""
    if (
        not 0 < second.start - first.stop <= MAX_INSERTION + 1
        or first.model_start >= second.model_start
        or first.model_stop >= second.model_stop
        or max(first.log_p, second.log_p) > math.log(PIECE_P)
    ):
        return None
    heads, tails = np.cumsum(_column_scores(first)), np.cumsum(_column_scores(second)[::-1])[::-1]
    together = np.maximum.accumulate(heads)[:-1] + tails[1:]
    resumes = int(together.argmax()) + 1
    ends = int(heads[:resumes].argmax())
    loss = heads.max() + tails.max() - together.max()
    if loss >= PIECE_LOSS * min(heads.max(), tails.max()):
        return None
    head = _without_columns(first.whole_path[::-1], first.model.length - 1 - ends)[::-1].lstrip("D")
    tail = _without_columns(second.whole_path, resumes).rstrip("D")
    kept = len(head.replace("D", "")), len(tail.replace("D", ""))
    inserted = second.stop - first.start + 1 - sum(kept)
    deleted = second.model_stop - first.model_start + 1 - len((head + tail).replace("I", ""))
    return replace(
        first,
        path=head + "I" * inserted + "D" * deleted + tail,
        residues=first.residues[: kept[0]] + "X" * inserted + second.residues[-kept[1] :],
        bits=(first.bits + second.bits) * float(together.max() / (together.max() + loss)),
    )


def _column_scores(hit: Hit) -> Indices:
    """What each column of the model adds to a hit's score, as the screen counts it."""
    (codes,), (inserts,) = by_column([hit.whole_path], [hit.residues])
    columns = np.arange(hit.model.length)
    is_deleted = (codes == GAP) & (columns >= hit.model_start) & (columns < hit.model_stop)
    opened = (inserts > 0) | (is_deleted & ~np.roll(is_deleted, 1))
    matches = read_profile(hit.model.profile)[codes % GAP, columns] * (codes != GAP)
    return np.asarray(matches - GAP_EXTEND * (inserts + is_deleted) - (GAP_OPEN - GAP_EXTEND) * opened)


def _without_columns(path: str, count: int) -> str:
    return re.sub(rf"^(?:I*[MD]){{{count}}}[ID]*", "", path)


def hmmer_hits(models: pa.Table) -> pa.Table:
    """The domain hits of some models (model, hmm, cutoff, digests, sequences). A pair with none has a row with start 0.

    A sequence whose Forward score is under its model's cutoff is not parsed into domains, which is most of the work.
    """
    pipeline = Pipeline(AMINO, Z=1, domZ=1, E=REPORTED_P)
    rows = []
    for each in models.to_pylist():
        pairs = [{"digest": digest, "model": each["model"], "start": 0} for digest in each["digests"]]
        hmm = from_bytes(each["hmm"])
        chance = hmm.evalue_parameters
        needed = math.exp(-chance.f_lambda * max(0, (each["cutoff"] or 0) - NULL_SLACK - chance.f_tau))
        pipeline.F3 = min(FORWARD_P, max(needed, 1e-300))
        found = {
            (int(hit.name), domain.alignment.target_from): {
                "start": domain.alignment.target_from,
                "model_start": domain.alignment.hmm_from,
                "path": path_of(domain.alignment.target_sequence),
                "bits": domain.score,
                "sequence_bits": hit.score,
            }
            for hit in pipeline.search_hmm(hmm, digital(each["sequences"])).reported
            for domain in hit.domains.reported
        }
        with_hits = {place for place, _ in found}
        rows += [pairs[place] | hit for (place, _), hit in found.items()]
        rows += [pair for place, pair in enumerate(pairs) if place not in with_hits]
        pipeline.clear()
    return pa.Table.from_pylist(rows, SCHEMA)
