"""Resolves the overlapping hits in a sequence into domains, by the rules of SUPERFAMILY (Gough and others, 2001).

Hits are taken best first. One that shares over 35% of its matched residues with the domains so far supports the
domain that it overlaps most; any other founds a domain. Inserted residues do not count, so a domain that is
nested in another survives.

Libraries with a rule of their own follow that instead. As in pfam_scan, a hit gives way to a better one of its clan
that it overlaps at all, and to no other. As in KofamScan, a sequence has every KO whose threshold it reaches, once.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import pyarrow as pa

from famhouse.methods.families.hits import Hit, Model, join_pieces

MAX_OVERLAP = 0.35
# Enriched models match other folds more often than HMMER's statistics say, and a small part of one may have been
# learned from a neighbouring domain. So their E-values are multiplied, and a hit to under a share of one needs a far
# smaller one. Chosen on a split of SCOPe 2.06 other than the benchmark's, to make no more errors than plain models.
ENRICHED_FACTOR, MIN_COVERAGE, PARTIAL_EVALUE = 10, 0.3, 1e-20
SCHEMA = pa.schema(
    {
        "digest": pa.int64(),
        **dict.fromkeys(["start", "stop", "model_start", "model_stop"], pa.int32()),
        **dict.fromkeys(["segments", "superfamily", "model", "residues"], pa.string()),
        **dict.fromkeys(["evalue", "bitscore", "model_coverage"], pa.float64()),
        "alignments": pa.list_(pa.list_(pa.string())),
    }
)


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
    is_enriched: bool = False

    def domains(self, hits: Sequence[Hit]) -> list[Domain]:
        """The domains of one sequence, in its order."""
        if hits and hits[0].model.clan:
            return self._by_clan(hits)
        found: list[Domain] = []
        taken = 0
        candidates = join_pieces(hits) if self.superfamilies else filter(self._may_found, hits)
        for hit in sorted(candidates, key=lambda hit: (hit.log_p, hit.model.name, hit.start)):
            if (hit.matched & taken).bit_count() > MAX_OVERLAP * hit.matched.bit_count():
                overlaps = [(hit.matched & domain.hit.matched).bit_count() for domain in found]
                found[overlaps.index(max(overlaps))].support.append(hit)
            elif self._may_found(hit):
                found.append(Domain(hit))
                taken |= hit.matched
        kept = [domain for domain in found if not self.superfamilies or self.evalue(domain) <= self.cutoff]
        return sorted(kept, key=lambda domain: domain.hit.start)

    def _by_clan(self, hits: Sequence[Hit]) -> list[Domain]:
        passing = list(filter(self._may_found, hits))
        kept, taken = [], defaultdict[str | None, int](int)
        for hit in sorted(
            join_pieces(passing) if hits[0].model.is_once else passing,
            key=lambda hit: (hit.log_p, hit.model.name, hit.start),
        ):
            if not taken[hit.model.clan] & (-1 if hit.model.is_once else hit.matched):
                taken[hit.model.clan] |= hit.matched
                kept.append(Domain(hit))
        return sorted(kept, key=lambda domain: domain.hit.start)

    def evalue(self, domain: Domain) -> float:
        """E (m/t) F/(M - t + 1): its superfamily has m models, of which t hit before any of another does."""
        model, evalue = domain.hit.model, math.exp(domain.hit.log_p) * self.models
        evalue *= ENRICHED_FACTOR if self.is_enriched else 1
        if not self.superfamilies:
            return evalue
        agreeing = takewhile(lambda hit: hit.model.superfamily == model.superfamily, domain.support)
        t = min(max(1 + len(list(agreeing)), domain.hit.agreeing), model.siblings)
        return evalue * model.siblings / t * self.superfamilies / (self.models - t + 1)

    def _may_found(self, hit: Hit) -> bool:
        model = hit.model
        if not self.superfamilies and model.domain_cutoff is not None and model.sequence_cutoff is not None:
            return hit.bits >= model.domain_cutoff and hit.sequence_bits >= model.sequence_cutoff
        is_partial = self.is_enriched and hit.model_coverage < MIN_COVERAGE
        cutoff = min(self.cutoff, PARTIAL_EVALUE) if is_partial else self.cutoff
        return math.exp(hit.log_p) * (self.superfamilies or self.models) <= cutoff


def residues_of(domain: Domain, domains: Sequence[Domain], sequence: str) -> str:
    """A domain's segments, with as many more residues at each end as its model lacks and no neighbour has."""
    hit = domain.hit
    others = [segment for other in domains if other is not domain for segment in other.hit.segments]
    lowest = max((min(stop + 1, hit.start) for start, stop in others if start < hit.start), default=1)
    highest = min((max(start - 1, hit.stop) for start, stop in others if stop > hit.stop), default=len(sequence))
    before = sequence[max(hit.start - hit.model_start + 1, lowest) - 1 : hit.start - 1]
    after = sequence[hit.stop : min(hit.stop + hit.model.length - hit.model_stop, highest)]
    return before + "".join(sequence[start - 1 : stop] for start, stop in hit.segments) + after


def find_domains(
    library: pa.Table, sequences: Mapping[int, str], hits: pa.Table, cutoff: float, *, is_enriched: bool = False
) -> pa.Table:
    """The domains among some rows of `hmmer_hits`. `library` has `model`, a digest, and the fields of `Model`."""
    siblings = Counter(library["superfamily"].to_pylist())
    rules = Rules(cutoff, len(library), len(siblings.keys() - {None}), is_enriched)
    # Identical models have one digest, and are searched once.
    models: dict[int, list[Model]] = defaultdict(list)
    by_sequence: dict[int, list[Hit]] = defaultdict(list)
    for row in library.to_pylist():
        models[row.pop("model")].append(Model(**row, siblings=siblings[row["superfamily"]]))
    for row in hits.to_pylist():
        digest, alike = row.pop("digest"), models[row.pop("model")]
        residues = sequences[digest][row["start"] - 1 : row["start"] - 1 + len(row["path"].replace("D", ""))]
        by_sequence[digest] += [Hit(model, residues=residues, **row) for model in alike]
    found = {digest: rules.domains(its_hits) for digest, its_hits in by_sequence.items()}
    rows = [
        {
            "digest": digest,
            "start": (hit := domain.hit).start,
            "stop": hit.stop,
            "segments": ",".join(f"{start}-{stop}" for start, stop in hit.segments),
            "superfamily": hit.model.superfamily,
            "model": hit.model.name,
            "evalue": rules.evalue(domain),
            "bitscore": hit.bits,
            "model_start": hit.model_start,
            "model_stop": hit.model_stop,
            "model_coverage": hit.model_coverage,
            "residues": residues_of(domain, domains, sequences[digest]),
            "alignments": [[each.model.name, each.whole_path, each.residues] for each in (hit, domain.rival) if each],
        }
        for digest, domains in found.items()
        for domain in domains
    ]
    return pa.Table.from_pylist(rows, SCHEMA)
