"""The leave-one-out test of Gough (2006): each member in turn is classified by a library that lacks it.

Its own model goes, and the models that it was part of are rebuilt without it. At each fork on its way down, the
node above is given. One member of each child is also tried with all of that child withheld, as a new family.
"""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyopal
from pyhmmer.plan7 import HMM, Pipeline

from famhouse.analyses.common.hmms import AMINO, digital, from_bytes
from famhouse.analyses.common.residues import AMINO_ACIDS, encode
from famhouse.analyses.families.auto import Neighbourhood
from famhouse.analyses.families.hybrid import HybridScorer
from famhouse.analyses.families.models import UNCALIBRATED, model_of
from famhouse.analyses.families.paths import paths_through, row_of
from famhouse.analyses.families.screen import profile_of
from famhouse.analyses.families.superfamily import HIDDEN, Evidence, Flags, Floats, Fork, Superfamily

# As in a scan, only the likeliest models are run: so many overall, and the likeliest of another family.
SHORTLIST = 3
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
        tester = _Tester(Superfamily(row), weighting)
        lots = np.array([lot(member, seed) for member in row["members"]])
        is_tried = (lots < share) & (np.arange(len(lots)) % row["parts"] == row["part"])
        for fork in tester.superfamily.forks.values():
            trials += tester.trials(fork, methods, lots[fork.span], is_tried[fork.span])
    return pa.Table.from_pylist(trials, SCHEMA)


class _Tester:
    def __init__(self, superfamily: Superfamily, weighting: float) -> None:
        self.superfamily, self.scorer = superfamily, HybridScorer(superfamily, weighting)
        self.seeds = {name: superfamily.members.index(model["seed"]) for name, model in superfamily.models.items()}
        self.pipeline = Pipeline(AMINO, F1=1, F2=1, F3=1, bias_filter=False, T=-100, domT=-100)
        self.known: dict[tuple[str, int, bytes], Floats] = {}

    def trials(self, fork: Fork, methods: Sequence[str], lots: Floats, is_tried: Flags) -> Iterator[dict[str, Any]]:
        sizes = np.bincount(fork.labels)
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
                evidence = Neighbourhood(self.superfamily, fork).evidence_without(withheld, hidden)
            else:
                scores = [self._scores(method, fork, *each) for each in zip(withheld, hidden, strict=True)]
                evidence = Evidence.of(fork.best(np.where(hidden, HIDDEN, scores)), [])
            for row, (query, label) in enumerate(zip(withheld, labels, strict=True)):
                yield {
                    "method": method,
                    "member": self.superfamily.members[fork.span.start + query],
                    "superfamily": self.superfamily.name,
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

    def _scores(self, method: str, fork: Fork, place: int, hidden: Flags) -> Floats:
        """A withheld member's scores against the fork's references."""
        query, gone = fork.span.start + place, np.zeros(len(self.superfamily.members), np.bool_)
        gone[fork.span] = hidden
        key = (query, np.packbits(gone).tobytes())
        if (method, *key) not in self.known:
            scores = {method: self._by_pairs(query)} if method == "best-hit" else self._by_models(query, gone)
            self.known |= {(name, *key): values for name, values in scores.items()}
        return self.known[method, *key][fork.span]

    def _by_pairs(self, query: int) -> Floats:
        """-ln E of Smith-Waterman alignments, with BLAST's default scores."""
        letters = np.frombuffer(f"{AMINO_ACIDS}X".encode(), np.uint8)
        sequences = [letters[encode(each)].tobytes().decode() for each in self.superfamily.sequences]
        results = pyopal.Aligner("BLOSUM62", 12, 1).align(sequences[query], pyopal.Database(sequences), algorithm="sw")
        scores: Floats = 0.267 * np.array([result.score for result in results])
        return scores - np.log([0.041 * len(each) * len(sequences[query]) for each in sequences])

    def _by_models(self, query: int, gone: Flags) -> dict[str, Floats]:
        """The hybrid method's strengths, and the bit score of each model that was run at the place of its seed."""
        superfamily, sequence = self.superfamily, self.superfamily.sequences[query]
        family = {name: superfamily.lineages[seed][:1] for name, seed in self.seeds.items()}

        def best_and_rival(ranked: list[str], count: int) -> list[str]:
            rivals = [name for name in ranked if family[name] not in (family[ranked[0]], ())]
            return list(dict.fromkeys(ranked[:count] + rivals[:1]))

        left = [name for name, seed in self.seeds.items() if not gone[seed]]
        left.sort(key=lambda name: -superfamily.scores[query, self.seeds[name]])
        hmms = {name: self._rebuilt(superfamily.models[name], gone) for name in best_and_rival(left, SHORTLIST)}
        bits, by_seed = {}, np.full(len(gone), HIDDEN)
        for name, hmm in hmms.items():
            bits[name] = max((hit.score for hit in self.pipeline.search_hmm(hmm, digital([sequence]))), default=-100.0)
            by_seed[self.seeds[name]] = max(by_seed[self.seeds[name]], bits[name])
            self.pipeline.clear()
        chosen = best_and_rival(sorted(hmms, key=lambda name: -bits[name]), 1)
        alignments = [
            (name, profile_of(hmms[name]), *paths_through(hmms[name], [sequence]), sequence) for name in chosen
        ]
        return {"hybrid": self.scorer.strengths(alignments), "best-hmm": by_seed}

    def _rebuilt(self, model: dict[str, Any], gone: Flags) -> HMM:
        if model["loaded"]:
            return from_bytes(model["loaded"])
        parts = [part for part in model["parts"] if not gone[part]]
        rows = [row_of(model["paths"][part], self.superfamily.sequences[part]) for part in parts]
        return model_of("rebuilt", rows, UNCALIBRATED)
