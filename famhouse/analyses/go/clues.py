"""Gathers the evidence that `auto` weighs: for each kind, the sources that every sequence is linked to."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from famhouse.analyses.go.analogues import analogues
from famhouse.analyses.go.clusters import Graph
from famhouse.analyses.go.composition import Floats, traits_of
from famhouse.analyses.go.corpus import Corpus, Links
from famhouse.analyses.go.matrices import keep_rows, sparse, strongest
from famhouse.core.sql import Sql

MOST_HITS = 50
# The kinds of evidence that come of a protein's features, which a bare FASTA file lacks.
FEATURE_KINDS = ("entry", "keyword", "mapped_from", "analogue")


@dataclass(frozen=True)
class Kind:
    """A kind of evidence. Its sources are annotated sequences, groups of sequences, or things that imply terms.

    For the last, `implied` has the terms of each source in each aspect.
    """

    sources: Literal["sequences", "groups", "mappings"]
    names: NDArray[Any]
    implied: dict[str, csr_array] = field(default_factory=dict)


@dataclass(frozen=True)
class Clues:
    """Of some sequences: their links by kind of evidence, among which is the `identity` of hits, and their traits."""

    links: dict[str, csr_array]
    traits: Floats

    def __len__(self) -> int:
        return len(self.traits)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Clues":
        return Clues({kind: links[rows] for kind, links in self.links.items()}, self.traits[rows])

    def without(self, kinds: tuple[str, ...], rows: NDArray[np.bool_]) -> "Clues":
        """The clues with some kinds withheld from some sequences."""
        withheld = {kind: keep_rows(self.links[kind], ~rows) for kind in kinds if kind in self.links}
        return replace(self, links=self.links | withheld)


@dataclass(frozen=True)
class Evidence:
    """All that is known of a corpus' sequences but their GO terms."""

    kinds: dict[str, Kind]
    clues: Clues
    bitscores: csr_array


def gather(corpus: Corpus) -> Evidence:
    """Read every kind of evidence. Hits apart, one that no sequence has is left out."""
    step, session, square = corpus.step, corpus.session, (corpus.size, corpus.size)
    hits = session.arrays(corpus.hits().within(Sql.beside(__file__, "best_hits").text), most_hits=MOST_HITS)
    bitscores, similarity, identity = (
        sparse(hits["query"], hits["subject"], square, hits[name]) for name in ("bitscore", "similarity", "identity")
    )
    clusters = Graph(corpus, corpus.is_annotated, corpus.hits()).clusters(step.inflation)
    features, traits = corpus.features(step.kinds("auto")), _traits(corpus)
    implied, neighbours = _implied(corpus, features.names), {"hit": similarity}
    groups = {
        # A sequence joins the cluster of annotated sequences that has most of the weight of its hits.
        "cluster": Links(strongest(bitscores @ clusters.matrix), clusters.names),
        "entry": corpus.features([kind for kind in step.kinds("auto") if kind == "interpro"]),
        "keyword": corpus.features([kind for kind in step.kinds("auto") if kind != "interpro"]),
    }
    if step.runs_used:
        families = Sql.beside(__file__, "families", runs=step.runs_used)
        groups["family"] = corpus.links(families.within("from {} where name is not null"))
        partners = session.arrays(Sql.beside(__file__, "partners", runs=step.runs_used))
        neighbours["partner"] = sparse(partners["number"], partners["partner"], square, partners["strength"])
    kinds, links = {}, {name: each.matrix for name, each in groups.items()}
    if any(terms.nnz for terms in implied.values()):
        kinds["mapped_from"], links["mapped_from"] = Kind("mappings", features.names, implied), features.matrix
    described = hstack([features.matrix, *(features.matrix @ its for its in implied.values())], format="csr")
    neighbours["analogue"] = analogues(described.sign(), traits, corpus.is_annotated)
    kinds |= {name: Kind("sequences", corpus.digests) for name in neighbours}
    kinds |= {name: Kind("groups", each.names) for name, each in groups.items()}
    links |= neighbours
    kinds = {name: kind for name, kind in kinds.items() if links[name].nnz or name == "hit"}
    links = {name: links[name] for name in kinds} | {"identity": identity}
    return Evidence(kinds, Clues(links, traits), bitscores)


def _implied(corpus: Corpus, names: NDArray[Any]) -> dict[str, csr_array]:
    corpus.session.register("go_features", {"name": names.astype(str), "feature": np.arange(len(names))})
    mapped = corpus.session.arrays(
        "select distinct feature, aspect, number from go_features "
        "join term_mappings as mappings on mappings.term = name join go_terms on go_terms.term = go_term"
    )
    implied = {}
    for aspect in corpus.aspects:
        its, shape = mapped["aspect"] == aspect.name, (len(names), len(aspect.terms))
        implied[aspect.name] = aspect.with_ancestors(sparse(mapped["feature"][its], mapped["number"][its], shape))
    return implied


def _traits(corpus: Corpus) -> Floats:
    rows = corpus.session.arrow("select number, sequence from store.sequences join go_sequences using (digest)")
    traits = np.vstack([traits_of(batch["sequence"].to_pylist()) for batch in rows.to_batches(10_000)])
    return traits[np.argsort(rows["number"].to_numpy())]
