"""Reads what the methods need out of the warehouse, as matrices with a row per distinct sequence."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.common.hit_graph import similarity_graph
from famhouse.analyses.go.learns_go import NONE, LearnsGo
from famhouse.analyses.go.reads_go import MAX_EXAMPLES
from famhouse.core.sql import Sql
from famhouse.errors import unknown
from famhouse.methods.arrays import Flags, Singles
from famhouse.methods.go import taxa
from famhouse.methods.go.auto import Learner, Setting
from famhouse.methods.go.composition import descriptors_of
from famhouse.methods.go.evidence import Evidence, EvidenceKind, Links, annotated_clusters, combine
from famhouse.methods.go.ontology import Aspect
from famhouse.methods.graph import Matrix
from famhouse.methods.matrices import has_entries, sparse
from famhouse.store.session import Session

ASPECTS = ("MF", "BP", "CC")
# The bound on the E-value of an edge, from the consensus method's paper.
EVALUE = 0.01
# Set by hand: how many hits vote, and how many annotated sequences an organism needs to be a lineage.
MAX_HITS, MIN_ANNOTATED = 50, 20
DOMAINS = ("interpro", "model")
# Eukaryotic markers: the endomembrane system, the nucleoplasm, and the cytoskeletons of microtubules and of actin.
MARKERS = ("GO:0012505", "GO:0005654", "GO:0015630", "GO:0015629")
# What only cells with a compartment have: the photosystems; and lipid A's LpxB, LpxC (under two terms) and LpxK.
WITNESSES = {"thylakoid": ("GO:0009521",), "outer membrane": ("GO:0008915", "GO:0008759", "GO:0103117", "GO:0009029")}


class Corpus:
    """The sequences in the order of their digests, and the terms in play. `tables` holds the step's `selections`."""

    def __init__(self, step: LearnsGo, session: Session, further_terms: Sequence[str] = ()) -> None:
        self.step, self.session = step, session
        self.tables: dict[str, pa.Table] = {}
        for name, query in step.selections().items():
            self.tables[name] = session.arrow(
                self.reading(query) if self.tables else query, further_terms=further_terms
            )
        sequences = self._arrays("select digest, is_query, is_subject, is_sampled from corpus order by number")
        self.digests, self.size = sequences["digest"], len(sequences["digest"])
        self.is_query, self.is_annotated = sequences["is_query"], sequences["is_subject"]
        self.is_sampled = sequences["is_sampled"]
        self.aspects = [self._aspect(name) for name in ASPECTS]
        self.hits = self.reading(
            Sql.beside(__file__, "pairs", is_imported=step.reads_imported_hits), hits=step.hit_rows()
        )

    def reading(self, query: str | Sql, **more: Any) -> Sql:
        """A query that may read `tables`, and some more."""
        return (query if isinstance(query, Sql) else Sql(query)).using(**self.tables, **more)

    def _arrays(self, query: str | Sql, **parameters: Any) -> dict[str, NDArray[Any]]:
        return self.session.arrays(self.reading(query), **parameters)

    def _aspect(self, name: str) -> Aspect:
        terms = self._arrays("select term from vocabulary where aspect = $name order by number", name=name)
        above = self._arrays(
            "select own.number, above.number as ancestor, list_contains(own.parents, above.term) as is_parent "
            "from (select *, unnest(ancestors) as ancestor from vocabulary where aspect = $name) as own "
            "join vocabulary as above on above.term = own.ancestor and above.aspect = own.aspect",
            name=name,
        )
        term, ancestor, is_parent = above["number"], above["ancestor"], above["is_parent"]
        square = (len(terms["term"]),) * 2
        parents, ancestors = sparse(term[is_parent], ancestor[is_parent], square), sparse(term, ancestor, square)
        needed = self.session.rows(
            self.reading(
                "select need, list(number) from (select *, unnest(needs) as need from vocabulary) "
                "where aspect = $name group by 1 order by 1"
            ),
            name=name,
        )
        return Aspect(name, terms["term"], parents, ancestors, {need: np.sort(numbers) for need, numbers in needed})

    def terms(self, annotations: pa.Table | None = None) -> list[csr_array]:
        """For each aspect, the terms without their ancestors: the known ones, or those of a table of (digest, term)."""
        query = self.reading(
            "select distinct corpus.number as row, vocabulary.number as term, "
            "list_position($aspects, vocabulary.aspect) as aspect "
            "from given join corpus using (digest) join vocabulary using (term)",
            given=self.tables["known"] if annotations is None else annotations,
        )
        found = self.session.arrays(query, aspects=ASPECTS)
        return [
            sparse(found["row"][chosen], found["term"][chosen], (self.size, len(aspect.terms)))
            for i, aspect in enumerate(self.aspects, 1)
            for chosen in [found["aspect"] == i]
        ]

    def labels(self, terms: list[csr_array]) -> list[csr_array]:
        """The terms of each aspect with their ancestors."""
        return [aspect.with_ancestors(its) for aspect, its in zip(self.aspects, terms, strict=True)]

    def _links(self, query: Sql) -> Links:
        """The rows (digest, name) of a query, with the names in order."""
        numbered = query.within(
            "select distinct number, name from {} join corpus using (digest) where name is not null"
        )
        found = self.session.arrow(self.reading(numbered))
        names = pc.unique(found["name"]).sort()
        columns = pc.index_in(found["name"], names).to_numpy()
        return Links(sparse(found["number"], columns, (self.size, len(names))), names.to_numpy(zero_copy_only=False))

    def features(self, kinds: list[str]) -> Links:
        """The sequences' annotations of some kinds."""
        query = "select digest, term as name from features where list_contains($kinds::varchar[], kind)"
        return self._links(Sql(query, kinds=kinds))

    def rows(self, query: str | Sql, **parameters: Any) -> Flags:
        """Which sequences are among the digests that a query gives."""
        return np.isin(self.digests, self._arrays(query, **parameters)["digest"])

    def of_genomes(self, names: Sequence[str]) -> Flags:
        return self.rows("select digest from store.proteins where list_contains($names, genome)", names=names)

    def graph(self, nodes: Flags, hits: Sql) -> Matrix:
        return similarity_graph(self.session, self.digests[nodes], hits, EVALUE)

    def clusters(self, graph: Matrix, nodes: Flags, inflation: float) -> Links:
        return annotated_clusters(graph, nodes, self.is_annotated, inflation, self.session.resources.threads)

    def evidence(self, is_wanted: Flags, is_described: Flags) -> tuple[dict[str, EvidenceKind], Evidence, csr_array]:
        """The kinds of evidence, the evidence of some of the queries, and the bit scores of their best hits.

        Descriptors are worked out for the sequences that are `described`, and for any that can be analogues.
        """
        step, square, kinds = self.step, (self.size, self.size), [*self.step.kinds("auto"), "model"]
        pairs = Sql("from every semi join wanted using (query)").using(
            every=self.hits, wanted={"query": self.digests[is_wanted]}
        )
        hits = self.session.arrow(Sql.beside(__file__, "best_hits", max_hits=MAX_HITS).using(pairs=pairs))
        best, remote = hits.filter(hits["is_best"]), hits.filter(hits["is_remote"])
        bitscores, similarity, identity, remote_similarity = (
            sparse(some["query_number"], some["subject_number"], square, some[name])
            for some, name in ((best, "bitscore"), (best, "similarity"), (best, "identity"), (remote, "similarity"))
        )
        features = self.features(kinds)
        neighbours = {"hit": similarity, "identity": identity, "remote": remote_similarity}
        groups = {
            "entry": self.features([kind for kind in kinds if kind in DOMAINS]),
            "keyword": self.features([kind for kind in kinds if kind not in DOMAINS]),
        }
        if step.runs_used:
            groups["family"] = self._links(Sql.beside(__file__, "families", runs=step.runs_used))
            partners = self._arrays(Sql.beside(__file__, "partners", runs=step.runs_used))
            neighbours["partner"] = sparse(partners["number"], partners["partner"], square, partners["strength"])
        can_be_analogue = self.is_annotated & bool(features.matrix.nnz)
        implied, descriptors = self._implied(features.names), self._descriptors(is_described | can_be_analogue)
        found = combine(self.digests, self.is_annotated, is_wanted, descriptors, neighbours, groups, features, implied)
        return *found, bitscores

    def _implied(self, names: NDArray[Any]) -> dict[str, csr_array]:
        """By aspect, the terms that each of some features maps to."""
        query = self.reading(
            "select distinct feature, aspect, number from named "
            "join term_mappings as mappings on mappings.term = name join vocabulary on vocabulary.term = go_term",
            named=pa.table({"name": names.astype(str), "feature": np.arange(len(names))}),
        )
        mapped, implied = self.session.arrays(query), {}
        for aspect in self.aspects:
            its, shape = mapped["aspect"] == aspect.name, (len(names), len(aspect.terms))
            implied[aspect.name] = aspect.with_ancestors(sparse(mapped["feature"][its], mapped["number"][its], shape))
        return implied

    def _descriptors(self, chosen: Flags) -> Singles:
        """Those of the other sequences are 0."""
        wanted = {"digest": self.digests[chosen], "number": np.flatnonzero(chosen)}
        query = Sql("select number, sequence from store.sequences join wanted using (digest)").using(wanted=wanted)
        found = np.zeros((self.size, descriptors_of(["M"]).shape[1]), np.float32)
        for batch in self.session.arrow(query).to_batches(10_000):
            found[batch["number"].to_numpy()] = descriptors_of(batch["sequence"].to_pylist())
        return found


class Lineages:
    """Decides which annotated organism's term frequencies apply to each genome."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._chosen = corpus, corpus.step.lineage
        organisms = pc.unique(corpus.tables["organisms"]["organism"]).to_pylist()
        if self._chosen not in (None, NONE, *organisms):
            raise unknown("annotated organism", str(self._chosen), organisms)
        self._homologues = corpus.session.arrow(corpus.reading(Sql.beside(__file__, "homologues"), pairs=corpus.hits))
        rules = "select distinct rule, taxon from store.term_rules where rule in ('only', 'never')"
        self._constraints = corpus.session.rows(rules)
        self._unions = dict(
            corpus.session.rows("select term, list(taxon) from store.term_rules where rule = 'member' group by 1")
        )

    def settings(self, labels: list[csr_array]) -> dict[str, Setting]:
        """The setting of each genome, given the terms to learn from in each aspect."""
        corpus, is_known = self._corpus, has_entries(*labels)

        def having(terms: Sequence[str]) -> Flags:
            return np.asarray(
                sum(its @ np.isin(each.terms, terms) for each, its in zip(corpus.aspects, labels, strict=True)) > 0
            )

        training = {"digest": corpus.digests[is_known], "is_marker": having(MARKERS)[is_known]}
        witnesses = pa.concat_tables(
            pa.table({"digest": digests, "compartment": pa.repeat(name, len(digests))})
            for name, terms in WITNESSES.items()
            for digests in [corpus.digests[having(terms)]]
        )
        query = corpus.reading(
            Sql.beside(__file__, "settings"), training=training, witnesses=witnesses, homologues=self._homologues
        )
        return {
            genome: self._setting(*rest) for genome, *rest in corpus.session.rows(query, min_annotated=MIN_ANNOTATED)
        }

    def _setting(
        self,
        lineage: str | None,
        is_eukaryote: bool | None,
        domain: str | None,
        within: list[str] | None,
        lacks: list[str],
    ) -> Setting:
        # A eukaryote's periplasm is that within its wall.
        lacks = [each for each in lacks if not (is_eukaryote and each == "outer membrane")]
        lacks += {True: ["prokaryote"], False: ["eukaryote"], None: []}[is_eukaryote]
        known = within or [
            taxa.DOMAINS[name] for name in taxa.DOMAINS if name == domain or (name == "euk" and is_eukaryote)
        ]
        lacks += taxa.broken(self._constraints, self._unions, known, within is not None)
        return Setting(None if self._chosen == NONE else self._chosen or lineage, is_eukaryote, tuple(sorted(lacks)))

    def members(self, settings: dict[str, Setting]) -> dict[Setting, Flags]:
        """Which sequences the genomes of each setting have."""
        return {
            setting: self._corpus.of_genomes([name for name, its in settings.items() if its == setting])
            for setting in dict.fromkeys(settings.values())
        }

    def annotated(self, settings: Iterable[Setting]) -> dict[str, Flags]:
        """The annotated sequences of each lineage among some settings."""
        query = "select digest from organisms where organism = $name"
        names = sorted({setting.lineage for setting in settings if setting.lineage})
        return {name: self._corpus.rows(query, name=name) for name in names}

    def learner(self, kinds: dict[str, EvidenceKind], evidence: Evidence, lineages: dict[str, Flags]) -> Learner:
        corpus = self._corpus
        return Learner(kinds, evidence, corpus.is_sampled, corpus.is_query, lineages, MAX_EXAMPLES, corpus.step.seed)
