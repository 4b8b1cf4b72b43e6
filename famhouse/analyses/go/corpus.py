"""Reads what the methods need out of the warehouse, as matrices with a row per distinct sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.go.learns_go import LearnsGo
from famhouse.analyses.go.matrices import sparse
from famhouse.analyses.go.ontology import Aspect
from famhouse.core.sql import Sql
from famhouse.store.session import Session

ASPECTS = ("MF", "BP", "CC")


@dataclass(frozen=True)
class Links:
    """Sequences against named things, such as InterPro entries."""

    matrix: csr_array
    names: NDArray[Any]


class Corpus:
    """The sequences in the order of their digests, and the terms in play.

    It leaves the step's `selections` in the session as temporary tables.
    """

    def __init__(self, step: LearnsGo, session: Session, further_terms: Sequence[str] = ()) -> None:
        self.step, self.session = step, session
        for name, query in step.selections().items():
            session.keep(name, query, further_terms=further_terms)
        sequences = session.arrays("select digest, is_query, is_subject from go_sequences order by number")
        self.digests, self.size = sequences["digest"], len(sequences["digest"])
        self.is_query, self.is_annotated = sequences["is_query"], sequences["is_subject"]
        self.aspects = [self._aspect(name) for name in ASPECTS]

    def _aspect(self, name: str) -> Aspect:
        terms = self.session.arrays(
            "select term, not_in_prokaryotes, not_in_eukaryotes from go_terms where aspect = $name order by number",
            name=name,
        )
        size = len(terms["term"])
        above = self.session.arrays(
            "select own.number, above.number as ancestor, list_contains(own.parents, above.term) as is_parent "
            "from (select *, unnest(ancestors) as ancestor from go_terms where aspect = $name) as own "
            "join go_terms as above on above.term = own.ancestor and above.aspect = own.aspect",
            name=name,
        )
        term, ancestor, is_parent = above["number"], above["ancestor"], above["is_parent"]
        return Aspect(
            name,
            terms["term"],
            sparse(term[is_parent], ancestor[is_parent], (size, size)),
            sparse(term, ancestor, (size, size)),
            np.array([terms["not_in_prokaryotes"], terms["not_in_eukaryotes"]], bool),
        )

    def terms(self, query: str = "go_known") -> list[csr_array]:
        """For each aspect, the terms that a table or subquery of (digest, term) gives, without their ancestors."""
        found = self.session.arrays(
            "select distinct sequences.number as row, go_terms.number as term, "
            "list_position($aspects, go_terms.aspect) as aspect "
            f"from {query} join go_sequences as sequences using (digest) join go_terms using (term)",
            aspects=ASPECTS,
        )
        return [
            sparse(found["row"][chosen], found["term"][chosen], (self.size, len(aspect.terms)))
            for i, aspect in enumerate(self.aspects, 1)
            for chosen in [found["aspect"] == i]
        ]

    def labels(self, terms: list[csr_array]) -> list[csr_array]:
        """The terms of each aspect with their ancestors."""
        return [aspect.with_ancestors(its) for aspect, its in zip(self.aspects, terms, strict=True)]

    def links(self, query: Sql) -> Links:
        """The rows (digest, name) of a query, with the names in order."""
        found = self.session.arrow(
            query.within("select distinct number, name from {} join go_sequences using (digest)")
        )
        names = pc.unique(found["name"]).sort()
        columns = pc.index_in(found["name"], names).to_numpy()
        return Links(sparse(found["number"], columns, (self.size, len(names))), names.to_numpy(zero_copy_only=False))

    def features(self, kinds: list[str]) -> Links:
        """The sequences' annotations of some kinds."""
        return self.links(
            Sql(
                "select digest, term as name from go_described where list_contains($kinds::varchar[], kind)",
                kinds=kinds,
            )
        )

    def rows(self, query: str | Sql, **parameters: Any) -> NDArray[np.bool_]:
        """Which sequences are among the digests that a query gives."""
        return np.isin(self.digests, self.session.arrays(query, **parameters)["digest"])

    def hits(self) -> Sql:
        """The hits of the queries against the annotated sequences."""
        text = Sql.beside(__file__, "pairs").text
        return self.step.hit_rows().within(text, is_imported=self.step.reads_imported_hits)
