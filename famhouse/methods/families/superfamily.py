"""A superfamily's references and models in memory, and the choices on the way down from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from famhouse.methods.arrays import Floats, Indices
from famhouse.methods.families.pair_scores import odds_from_bytes, odds_of, profile_scores

# No more children than this are weighed against each other: those with the best scores.
CANDIDATES = 8
# The score of a reference that a test has withheld.
MASKED = -1e6


@dataclass(frozen=True)
class Fork:
    """The choice among a node's children.

    `span` is where the references under those children lie. Within it, `labels` gives each reference's child, and
    `starts` each child's first reference.
    """

    lineage: tuple[str, ...]
    children: list[str]
    span: slice
    starts: Indices
    labels: Indices

    def best(self, values: Floats) -> Floats:
        """For each row of values by reference, the largest under each child."""
        return np.maximum.reduceat(values, self.starts, axis=1)

    def total(self, values: NDArray[Any]) -> Floats:
        sums: Floats = np.add.reduceat(values, self.starts, axis=1, dtype=np.float64)
        return sums

    def closest(self, values: Floats) -> Indices:
        """The reference with the largest value under each child."""
        places = np.where(values == self.best(values)[:, self.labels], np.arange(len(self.labels)), len(self.labels))
        return np.minimum.reduceat(places, self.starts, axis=1)


@dataclass(frozen=True)
class Evidence:
    """For each query, its CANDIDATES likeliest children at a fork, best first. `children` is padded with -1.

    `strengths` is each child's best score, and `features` what the calibration weighs.
    """

    children: Indices
    strengths: Floats
    features: Floats

    @classmethod
    def of(cls, strengths: Floats, features: list[Floats]) -> "Evidence":
        """From arrays with a column per child. The first two features follow from the strengths."""
        rows = np.arange(len(strengths))[:, None]
        order = np.zeros((len(strengths), CANDIDATES), np.intp)
        order[:, : strengths.shape[1]] = np.argsort(-strengths, axis=1, kind="stable")[:, :CANDIDATES]
        is_real = (np.arange(CANDIDATES) < strengths.shape[1]) & (strengths[rows, order] > MASKED)
        deficit = np.arcsinh((strengths - strengths.max(axis=1, keepdims=True)) / 3)
        stacked = np.stack([compressed(strengths), deficit, *features], axis=2)
        return cls(np.where(is_real, order, -1), strengths[rows, order], stacked[rows, order] * is_real[:, :, None])


def compressed(scores: Floats) -> Floats:
    """asinh(score / 5): linear around chance, and logarithmic far above it."""
    return np.arcsinh(scores / 5)


class Superfamily:
    """The references in order of lineage, their scores against each other, and the models by name."""

    def __init__(self, row: dict[str, Any]) -> None:
        self.name: str = row["superfamily"]
        self.members: list[str] = row["members"]
        self.lineages = [tuple(lineage) for lineage in row["lineages"]]
        self.sequences: list[str] = row["sequences"]
        self.scores = np.frombuffer(b"".join(row["scores"]), np.float32).reshape(len(self.members), -1)
        # If the library was enriched, each reference has a profile, and a column of `scores` is against that.
        self.odds: list[bytes] | None = row["odds"]
        self.models: dict[str, dict[str, Any]] = {model["name"]: model for model in row["models"] or ()}

    def scores_of(self, domains: Sequence[str]) -> Floats:
        """A row like those of `scores` for each of some domains."""
        profiles = map(odds_from_bytes, self.odds) if self.odds else map(odds_of, self.sequences)
        return profile_scores(domains, list(profiles)).astype(np.float64)

    @cached_property
    def forks(self) -> dict[tuple[str, ...], Fork]:
        """The fork at each node that has references below it, by the node's lineage."""
        return {fork.lineage: fork for fork in self._forks()}

    def _forks(self) -> Iterator[Fork]:
        waiting: list[tuple[tuple[str, ...], int, int]] = [((), 0, len(self.members))]
        while waiting:
            lineage, first, stop = waiting.pop()
            # Members of the node itself come first, and say nothing about its children.
            below = [each[len(lineage)] for each in self.lineages[first:stop] if len(each) > len(lineage)]
            if below:
                first = stop - len(below)
                children, starts, labels = np.unique(np.array(below, object), return_index=True, return_inverse=True)
                yield Fork(lineage, children.tolist(), slice(first, stop), starts, labels)
                stops = [*(first + starts[1:]), stop]
                waiting += [((*lineage, c), first + a, b) for c, a, b in zip(children, starts, stops, strict=True)]
