"""Resolves the overlapping hits in a sequence into domains, by the rules of SUPERFAMILY (Gough and others, 2001).

Hits are taken best first. One that shares over 35% of its matched residues with the domains so far supports the
domain that it overlaps most; any other founds a domain. Inserted residues do not count, so a domain that is
nested in another survives.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

MOST_OVERLAP = 0.35
# An insertion of this many residues parts a domain's segments.
LONG_INSERTION = 25
# Two hits to successive parts of a model are one domain if they are no further apart than this, are each this
# unlikely by chance, and share no more than this much of the shorter one's columns.
LONGEST_INSERTION, PIECE_P, PIECE_OVERLAP = 1_000, 1e-3, 1 / 3

_SEGMENT = re.compile(rf"M+(?:I{{1,{LONG_INSERTION - 1}}}M+)*")
_BITS = str.maketrans("MI", "10")


@dataclass(frozen=True)
class Model:
    """A row of `family_models`, with the number of models that its superfamily has."""

    name: str
    superfamily: str | None
    family: str | None
    length: int
    tau: float
    slope: float
    sequence_cutoff: float | None = None
    domain_cutoff: float | None = None
    siblings: int = 1


@dataclass(frozen=True)
class Hit:
    """An alignment of part of a sequence to a model. Coordinates are from 1, and inclusive."""

    model: Model
    start: int
    model_start: int
    path: str
    bits: float
    sequence_bits: float = 0.0

    @property
    def stop(self) -> int:
        return self.start + len(self.path) - self.path.count("D") - 1

    @property
    def model_stop(self) -> int:
        return self.model_start + len(self.path) - self.path.count("I") - 1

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


@dataclass(frozen=True)
class Domain:
    """The hit that founded a domain, and those that support it, best first."""

    hit: Hit
    support: list[Hit] = field(default_factory=list)

    @property
    def rival(self) -> Hit | None:
        """The best hit of a model that another family of the same superfamily seeded."""
        own = self.hit.model
        others = (hit for hit in self.support if hit.model.family not in (own.family, None))
        return next((hit for hit in others if hit.model.superfamily == own.superfamily), None)


@dataclass(frozen=True)
class Rules:
    """The cut-off c, for a library of M models in F superfamilies. A plain library has no superfamilies."""

    cutoff: float
    models: int
    superfamilies: int

    def domains(self, hits: Sequence[Hit]) -> list[Domain]:
        """The domains of one sequence, in its order."""
        found: list[Domain] = []
        taken = 0
        candidates = join_pieces(hits) if self.superfamilies else filter(self._may_found, hits)
        for hit in sorted(candidates, key=lambda hit: (hit.log_p, hit.model.name, hit.start)):
            if (hit.matched & taken).bit_count() > MOST_OVERLAP * hit.matched.bit_count():
                overlaps = [(hit.matched & domain.hit.matched).bit_count() for domain in found]
                found[overlaps.index(max(overlaps))].support.append(hit)
            elif self._may_found(hit):
                found.append(Domain(hit))
                taken |= hit.matched
        kept = [domain for domain in found if not self.superfamilies or self.evalue(domain) <= self.cutoff]
        return sorted(kept, key=lambda domain: domain.hit.start)

    def evalue(self, domain: Domain) -> float:
        """E (m/t) F/(M - t + 1): its superfamily has m models, of which t hit before any of another does."""
        model, evalue = domain.hit.model, math.exp(domain.hit.log_p) * self.models
        if not self.superfamilies:
            return evalue
        agreeing = takewhile(lambda hit: hit.model.superfamily == model.superfamily, domain.support)
        t = min(1 + len(list(agreeing)), model.siblings)
        return evalue * model.siblings / t * self.superfamilies / (self.models - t + 1)

    def _may_found(self, hit: Hit) -> bool:
        model = hit.model
        if not self.superfamilies and model.domain_cutoff is not None and model.sequence_cutoff is not None:
            return hit.bits >= model.domain_cutoff and hit.sequence_bits >= model.sequence_cutoff
        return math.exp(hit.log_p) * (self.superfamilies or self.models) <= self.cutoff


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
    shared = max(0, first.model_stop - second.model_start + 1)
    shorter = min(hit.model_stop - hit.model_start + 1 for hit in (first, second))
    is_near = 0 < second.start - first.stop <= LONGEST_INSERTION + 1
    if not is_near or shared > PIECE_OVERLAP * shorter or max(first.log_p, second.log_p) > math.log(PIECE_P):
        return None
    # Either piece may have run on into the insertion, so each gives up half of the columns that they share.
    head = _without_columns(first.path[::-1], shared // 2)[::-1]
    tail = _without_columns(second.path, shared - shared // 2)
    residues = second.stop - first.start + 1 - len((head + tail).replace("D", ""))
    columns = second.model_stop - first.model_start + 1 - len((head + tail).replace("I", ""))
    return replace(first, path=head + "I" * residues + "D" * columns + tail, bits=first.bits + second.bits)


def _without_columns(path: str, count: int) -> str:
    return re.sub(rf"^(?:I*[MD]){{{count}}}[ID]*", "", path)


def residues_of(domain: Domain, domains: Sequence[Domain], sequence: str) -> str:
    """A domain's segments, with as many more residues at each end as its model lacks and no neighbour has."""
    hit = domain.hit
    others = [segment for other in domains if other is not domain for segment in other.hit.segments]
    lowest = max((min(stop + 1, hit.start) for start, stop in others if start < hit.start), default=1)
    highest = min((max(start - 1, hit.stop) for start, stop in others if stop > hit.stop), default=len(sequence))
    before = sequence[max(hit.start - hit.model_start + 1, lowest) - 1 : hit.start - 1]
    after = sequence[hit.stop : min(hit.stop + hit.model.length - hit.model_stop, highest)]
    return before + "".join(sequence[start - 1 : stop] for start, stop in hit.segments) + after
