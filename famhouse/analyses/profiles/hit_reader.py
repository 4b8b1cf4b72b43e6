"""Reads a hit set one focus genome at a time, and tells which pairs of genomes it covers."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.methods.arrays import Flags, Indices
from famhouse.methods.profiles.best_hits import BestHits, Hits
from famhouse.methods.profiles.matrix import check_size
from famhouse.methods.profiles.presence import Focus
from famhouse.store.session import Session

# A protein's score against itself, where the hits do not give it: BLOSUM62 averages two bits a residue.
BITS_PER_RESIDUE = 2.0


class HitReader:
    """The hits of a step's hit set among its genomes."""

    def __init__(self, session: Session, step: ReadsHits, genomes: list[str]) -> None:
        self._session, self._step, self._genomes = session, step, genomes
        self._places = {"genome": genomes, "place": np.arange(len(genomes), dtype=np.int32)}

    def focus(self, name: str) -> Focus:
        own = Sql("select genome, digest, length from store.proteins where genome = $name", name=name)
        sequences = self._session.arrays(
            self._step.searched(own).within("select distinct digest, length from {} order by 1")
        )
        digests = sequences["digest"]
        check_size("proteins", len(digests), len(self._genomes), self._session.resources.memory)
        hits, is_other = self._hits(name, digests, reverse=False), np.array(self._genomes) != name
        is_searched = is_other & self._is_covered(name, hits, reverse=False)
        self_scores = np.zeros(len(digests))
        is_self = hits.subject == digests[hits.item]
        np.maximum.at(self_scores, hits.item[is_self], hits.bitscore[is_self])
        self_scores = np.where(self_scores > 0, self_scores, BITS_PER_RESIDUE * sequences["length"])
        genomes = [self._genomes[place] for place in np.flatnonzero(is_searched)]
        best = BestHits.among(hits, is_searched, len(digests), self._session.resources.threads)
        return Focus(name, digests, self_scores, genomes, best, hits.subject)

    def is_cut_short(self, focus: Focus) -> Flags:
        """Which of a focus's sequences lack a hit in some genome, perhaps only because their search had a cap."""
        is_everywhere = np.bincount(focus.best.cells.items, minlength=len(focus.digests)) == len(focus.genomes)
        return np.asarray(np.isin(focus.digests, self._capped) & ~is_everywhere)

    @cached_property
    def _capped(self) -> list[int]:
        return self._session.column(self._step.capped_queries()) if self._step.reads_imported_hits else []

    def is_reciprocal(self, focus: Focus) -> Flags:
        """Whether each best hit's own best hit in the focus is the query.

        Where a genome was not searched against the focus, the hits of the focus stand in for those.
        """
        back, best = self._hits(focus.name, focus.digests, reverse=True), focus.best
        was_searched_back = self._is_covered(focus.name, back, reverse=True)[np.isin(self._genomes, focus.genomes)]
        back = back.take(back.reciprocity() == 1)
        _, subjects = np.unique(np.concatenate([best.subjects, back.subject]), return_inverse=True)
        pairs = subjects * len(focus.digests) + np.concatenate([best.cells.items, back.item])
        is_returned = np.isin(pairs[: len(best.subjects)], pairs[len(best.subjects) :])
        return np.where(was_searched_back[best.cells.places], is_returned, best.reciprocity == 1)

    def _hits(self, focus: str, digests: Indices, *, reverse: bool) -> Hits:
        items = {"digest": digests, "item": np.arange(len(digests), dtype=np.int32)}
        file = "imported_hits" if self._step.reads_imported_hits else "searched_hits"
        query = Sql.beside(__file__, file, hit_set=self._step.hits, focus=focus, reverse=reverse)
        rows = self._session.batches(query.using(places=self._places, focus_items=items))
        hits = Hits.read(rows, (len(digests), len(self._genomes)))
        if not (hits.bitscore > 0).all():
            raise DataError(
                f"profiles need bit scores above 0, and the hit set {self._step.hits!r} has hits with none: "
                "load it with a bitscore among its --columns"
            )
        return hits

    def _is_covered(self, focus: str, hits: Hits, *, reverse: bool) -> Flags:
        if not self._step.reads_imported_hits:
            return np.ones(len(self._genomes), np.bool_)
        if self._covered_pairs is None:
            return np.isin(np.arange(len(self._genomes)), pc.unique(hits.place))
        pairs = [(genome, focus) if reverse else (focus, genome) for genome in self._genomes]
        return np.array([pair in self._covered_pairs for pair in pairs])

    @cached_property
    def _covered_pairs(self) -> set[tuple[str, ...]] | None:
        """None if no name in the set fits several proteins, for then any hit shows that its pair was searched."""
        has_shared_names = self._session.value(
            "select (select count(*) from store.links where source = $source) "
            "> (select count(*) from store.mentions where source = $source)",
            source=f"hits:{self._step.hits}",
        )
        return set(self._session.rows(self._step.covered_pairs())) if has_shared_names else None
