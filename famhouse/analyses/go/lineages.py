"""Decides which annotated organism each genome is like, so that what one lineage teaches is not pressed on another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.go.corpus import ASPECTS, Corpus
from famhouse.analyses.go.learns_go import NONE
from famhouse.analyses.go.matrices import has_entries
from famhouse.core.sql import Sql
from famhouse.errors import unknown

# Fewer annotated sequences than this say too little of an organism's term frequencies.
LEAST_ANNOTATED = 20
# The endomembrane system, the nucleoplasm, and the cytoskeletons of microtubules and of actin.
MARKERS = ("GO:0012505", "GO:0005654", "GO:0015630", "GO:0015629")


class Setting(NamedTuple):
    """All that a sequence's predictions depend on of the genome that it is in."""

    lineage: str | None = None
    is_eukaryote: bool | None = None


class Kinship:
    """How the genomes to predict for relate to the annotated organisms."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        corpus.session.keep("go_reach", corpus.hits().within(Sql.beside(__file__, "reach").text))
        self._chosen = corpus.step.lineage
        organisms = corpus.session.column("select distinct organism from go_organisms")
        if self._chosen not in (None, NONE, *organisms):
            raise unknown("annotated organism", str(self._chosen), organisms)

    def settings(self, labels: list[csr_array]) -> dict[str, Setting]:
        """The setting of each genome, given the terms to learn from in each aspect."""
        corpus, cell = self._corpus, ASPECTS.index("CC")
        is_teacher = has_entries(*labels)
        is_marker = labels[cell] @ np.isin(corpus.aspects[cell].terms, MARKERS) > 0
        corpus.session.register(
            "go_teachers", {"digest": corpus.digests[is_teacher], "is_marker": is_marker[is_teacher]}
        )
        rows = corpus.session.rows(Sql.beside(__file__, "settings"), least_annotated=LEAST_ANNOTATED)
        return {
            genome: Setting(None if self._chosen == NONE else self._chosen or lineage, is_eukaryote)
            for genome, lineage, is_eukaryote in rows
        }

    def members(self, settings: dict[str, Setting]) -> dict[Setting, NDArray[np.bool_]]:
        """Which sequences the genomes of each setting have."""
        query = "select digest from store.proteins where list_contains($names, genome)"
        return {
            setting: self._corpus.rows(query, names=[name for name, its in settings.items() if its == setting])
            for setting in dict.fromkeys(settings.values())
        }

    def lineages(self, settings: dict[str, Setting]) -> dict[str, NDArray[np.bool_]]:
        """Which sequences are the annotated ones of each lineage in use."""
        names = sorted({setting.lineage for setting in settings.values() if setting.lineage})
        query = "select digest from go_organisms where organism = $name"
        return {name: self._corpus.rows(query, name=name) for name in names}
