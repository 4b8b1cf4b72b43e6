"""Scores a member against a library that lacks it: by the hybrid method, by the models alone, or pair by pair."""

import math
from functools import cached_property

import numpy as np
from pyhmmer.plan7 import Pipeline

from famhouse.methods.arrays import Flags, Floats
from famhouse.methods.families.hits import REPORTED_P
from famhouse.methods.families.hybrid import Guide, strengths
from famhouse.methods.families.models import UNCALIBRATED, model_of
from famhouse.methods.families.paths import paths_through, row_of
from famhouse.methods.families.screen import profile_of
from famhouse.methods.families.superfamily import MASKED, Fork, Superfamily
from famhouse.methods.hmms import AMINO, Hmm, digital, from_bytes
from famhouse.methods.search.scores import smith_waterman
from famhouse.methods.search.significance import LAMBDA, K

# As in a scan, only the likeliest models are run: so many overall, and the likeliest of another family.
SHORTLIST = 3


class WithheldScorer:
    """For one superfamily. The models that a withheld member seeded go; those that it is part of are rebuilt."""

    def __init__(self, superfamily: Superfamily, weighting: float) -> None:
        self.superfamily, self.weighting = superfamily, weighting
        self._seeds = {name: superfamily.members.index(model["seed"]) for name, model in superfamily.models.items()}
        self._known: dict[tuple[str, int, bytes], Floats] = {}
        self._whole: dict[str, Hmm] = {}

    def scores(self, method: str, fork: Fork, place: int, hidden: Flags) -> Floats:
        """The scores of one of a fork's references against them all, with those that are `hidden` taken out."""
        query, gone = int(fork.span.start + place), np.zeros(len(self.superfamily.members), np.bool_)
        gone[fork.span] = hidden
        key = (query, np.packbits(gone).tobytes())
        if (method, *key) not in self._known:
            scores = {method: self._by_pairs(query)} if method == "best-hit" else self._by_models(query, gone)
            self._known |= {(name, *key): values for name, values in scores.items()}
        return self._known[method, *key][fork.span]

    @cached_property
    def _pipeline(self) -> Pipeline:  # type: ignore[type-arg]
        return Pipeline(AMINO, F1=1, F2=1, F3=1, bias_filter=False, T=-100, domT=-100)

    def _by_pairs(self, query: int) -> Floats:
        """-ln E of Smith-Waterman alignments, with BLAST's default scores."""
        sequences = self.superfamily.sequences
        lengths = np.fromiter(map(len, sequences), np.float64)
        return np.asarray(LAMBDA * smith_waterman(sequences[query], sequences) - np.log(K * lengths * lengths[query]))

    def _by_models(self, query: int, gone: Flags) -> dict[str, Floats]:
        """The hybrid method's strengths, and the bit score of each model that was run at the place of its seed."""
        superfamily, sequence = self.superfamily, self.superfamily.sequences[query]
        left = [name for name, seed in self._seeds.items() if not gone[seed]]
        left.sort(key=lambda name: -superfamily.scores[query, self._seeds[name]])
        hmms = {name: self._model_without(name, gone) for name in self._best_and_rival(left, SHORTLIST)}
        bits, by_seed = {}, np.full(len(gone), MASKED)
        for name, hmm in hmms.items():
            bits[name] = max((hit.score for hit in self._pipeline.search_hmm(hmm, digital([sequence]))), default=-100.0)
            by_seed[self._seeds[name]] = max(by_seed[self._seeds[name]], bits[name])
            self._pipeline.clear()
        scores: list[Floats] = []
        for name in self._best_and_rival(sorted(hmms, key=lambda name: -bits[name]), 1):
            model, hmm = superfamily.models[name], hmms[name]
            # The superfamily is given, so its best model counts in any case. A rival must hit, as in a scan.
            if scores and model["slope"] * (model["tau"] - bits[name]) > math.log(REPORTED_P):
                break
            paths = model["paths"] if hmm is self._whole.get(name) else paths_through(hmm, superfamily.sequences)
            guide = Guide.of(profile_of(hmm), self.weighting, paths, superfamily.sequences)
            scores.append(guide.scores(paths_through(hmm, [sequence])[0], sequence))
        return {"hybrid": strengths(scores, superfamily.sequences), "best-hmm": by_seed}

    def _best_and_rival(self, ranked: list[str], count: int) -> list[str]:
        """The first few models, and the first that another family seeded."""
        families = [self.superfamily.lineages[self._seeds[name]][:1] for name in ranked]
        rivals = [name for name, family in zip(ranked, families, strict=True) if family not in (families[0], ())]
        return list(dict.fromkeys(ranked[:count] + rivals[:1]))

    def _model_without(self, name: str, gone: Flags) -> Hmm:
        model, sequences = self.superfamily.models[name], self.superfamily.sequences
        parts = [(place, path) for place, path in enumerate(model["parts"]) if path]
        is_whole = not any(gone[place] for place, _ in parts)
        if is_whole and name in self._whole:
            return self._whole[name]
        rows = [row_of(path, sequences[place]) for place, path in parts if not gone[place]]
        rows += model["homologues"] or ()
        hmm = from_bytes(model["hmm"]) if model["hmm"] else model_of(name, rows, UNCALIBRATED)
        if is_whole:
            self._whole[name] = hmm
        return hmm
